// Content that did not arrive: an image that failed, and a value that did not compute.
import { area } from "../dom/rect.ts";
import { isShown } from "../dom/sight.ts";
import { closest } from "../dom/tree.ts";
import { excerpt, type Found, isReadable, type Survey } from "./survey.ts";

const BROKEN_VALUE =
  /(?<![\p{L}_./-])(?:NaN|undefined)(?![\p{L}_-]{3}|[_-]\p{L})|\[object [A-Z]\w+\]|\bInvalid Date\b/u;
const CODE = "code, pre, kbd, samp, var, tt, [class*=code], [class*=hljs], [class*=token], [contenteditable]";
/** Prose that speaks of these values. */
const SPOKEN_OF =
  /\b(?:is|was|are|be|an?|or|and|returns?|yields?|means) (?:NaN|undefined)\b(?! ?[%$€£])|\b(?:NaN|undefined) (?:is|or|and|values?|behaviou?r|variables?|references?)\b/;
const SHORTEST_PROSE = 60;

export function findBrokenImages({ elements, appearanceOf }: Survey): Found[] {
  return elements
    .filter((each) => each instanceof HTMLImageElement)
    .filter((image) => image.complete && image.naturalWidth === 0 && image.currentSrc !== "")
    .filter((image) => area(image.getBoundingClientRect()) > 4 && isShown(image, appearanceOf))
    .map((image) => {
      const address = image.currentSrc.replace(location.origin, "").replace(/\?.*/s, "");
      return { kind: "broken_image", element: image, text: image.alt, detail: `${excerpt(address)} did not load.` };
    });
}

export function findBrokenValues({ elements, lines, appearanceOf }: Survey): Found[] {
  const texts = lines.filter(isReadable).map(({ element, node }) => ({ element, text: node.data }));
  const fields = elements
    .filter((each) => each instanceof HTMLInputElement)
    .filter((field) => /^(?:text|submit|button|email|tel|url)$/.test(field.type) && isShown(field, appearanceOf))
    .map((element) => ({ element, text: element.value }));
  return [...texts, ...fields].flatMap(({ element, text }): Found[] => {
    const match = BROKEN_VALUE.exec(text);
    if (!match || closest(element, CODE)) return [];
    if (SPOKEN_OF.test(text) && (element.textContent ?? "").length > SHORTEST_PROSE) return [];
    const around =
      element.children.length === 0 && element.childNodes.length > 1
        ? element.textContent
        : text.slice(Math.max(0, match.index - 40));
    return [{ kind: "broken_value", element, text: excerpt(around), detail: `It shows ${match[0]}.` }];
  });
}
