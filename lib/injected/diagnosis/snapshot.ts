// The page's elements and their styles. These are computed values, not used ones: an element that is only pushed
// aside or stretched still has `top: auto` and `width: auto`, so it reads as unchanged.
import type { Snapshot } from "../../contract/diagnosis/layout.ts";
import { childrenOf, squeeze } from "../dom/tree.ts";
import { describer } from "../selectors/describe.ts";
import { boxInDocument } from "./faults.ts";

const MOST_ELEMENTS = 4000;
const LONGEST = 300;
const sides = (name: string) => ["top", "right", "bottom", "left"].map((side) => name.replace("*", side));

const PROPERTIES = [
  ...sides("margin-*"),
  ...sides("padding-*"),
  ...sides("*"),
  ...`display position float z-index box-sizing width height min-width min-height max-width max-height aspect-ratio
  overflow-x overflow-y visibility opacity transform translate rotate scale filter backdrop-filter clip-path object-fit
  flex-direction flex-wrap flex-grow flex-shrink flex-basis order justify-content align-items align-self row-gap
  column-gap column-count grid-template-columns grid-template-rows grid-column-start grid-column-end
  color background-color background-image background-size box-shadow border-top-left-radius border-bottom-right-radius
  font-family font-size font-weight font-style line-height letter-spacing text-align text-transform text-indent
  text-decoration-line text-shadow text-overflow white-space-collapse text-wrap-mode overflow-wrap word-break
  vertical-align list-style-type border-collapse direction pointer-events`.split(/\s+/),
];
const OF_SHAPES = ["display", "fill", "stroke", "stroke-width", "opacity"];
const OF_PSEUDOS = ["content", "color", "background-color", "background-image", "font-size"];
const UNSEEN = "script, style, link, meta, template, noscript, nextjs-portal, vite-error-overlay, next-route-announcer";

let taken: Element[] = [];

export function snapshot(): Snapshot {
  const styles = new Map<string, number>();
  const elements: Snapshot["elements"] = [];
  let truncated = false;
  taken = [];
  function visit(element: Element, parent: number): void {
    if (element.matches(UNSEEN) || element.matches("head, input[type=hidden]")) return;
    truncated ||= elements.length >= MOST_ELEMENTS;
    if (truncated) return;
    const own = stylesOf(element);
    const key = JSON.stringify(own);
    if (!styles.has(key)) styles.set(key, styles.size);
    const children = own.display === "none" ? [] : [...childrenOf(element)];
    const text = children.map((node) => (node instanceof Text ? node.data : "")).join("");
    const index = elements.length;
    taken.push(element);
    elements.push({
      parent,
      tag: element.localName,
      id: element.getAttribute("id") ?? undefined,
      classes: element.getAttribute("class")?.slice(0, LONGEST),
      text: squeeze(text || labelOf(element)).slice(0, 4 * LONGEST) || undefined,
      style: styles.get(key) ?? 0,
      box: boxInDocument(element),
    });
    for (const child of children) if (child instanceof Element) visit(child, index);
  }
  visit(document.documentElement, -1);
  return { styles: [...styles.keys()].map((key) => JSON.parse(key)), elements, truncated };
}

/** What a field shows before anybody types. */
const labelOf = (element: Element): string | null =>
  element.matches("input:is([type=submit], [type=button])")
    ? element.getAttribute("value")
    : element.getAttribute("placeholder");

function stylesOf(element: Element): Record<string, string> {
  const computed = element.computedStyleMap();
  const read = (name: string): [string, string] => [name, String(computed.get(name) ?? "")];
  if (read("display")[1] === "none") return { display: "none" };
  const isShape = element instanceof SVGElement && element.localName !== "svg";
  const entries = (isShape ? OF_SHAPES : PROPERTIES).map(read);
  const style = getComputedStyle(element);
  for (const name of sides("border-*"))
    entries.push([name, style.getPropertyValue(`${name}-style`) === "none" ? "none" : style.getPropertyValue(name)]);
  for (const pseudo of isShape ? [] : ["::before", "::after"]) {
    const drawn = getComputedStyle(element, pseudo);
    if (drawn.content !== "none")
      for (const name of OF_PSEUDOS) entries.push([`${pseudo} ${name}`, drawn.getPropertyValue(name)]);
  }
  if (element instanceof HTMLImageElement) entries.push(["src", element.currentSrc.replace(/^blob:.*|\?.*/s, "")]);
  if (isShape && element.closest("svg")?.childElementCount === 1) entries.push(["d", element.getAttribute("d") ?? ""]);
  return Object.fromEntries(
    entries.map(([name, value]) => [name, value.replaceAll(location.origin, "").slice(0, LONGEST)]),
  );
}

/** Lasting selectors for elements of the last snapshot, by their places in it. */
export function selectorsOf(indexes: number[]): string[] {
  const describe = describer();
  return indexes.map((index) => describe(taken[index] ?? document.documentElement));
}
