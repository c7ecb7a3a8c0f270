// Finds consent banners by what they say and how they lie on the page.
import { BUTTON_INPUTS } from "../dom/roles.ts";
import { isLaidOut } from "../dom/sight.ts";
import { allRoots, childrenOf, lineage, parentOf, squeeze } from "../dom/tree.ts";
import { asksForConsent, MENTIONS_COOKIES } from "./wording.ts";

const CONTROLS = `button, a, [role=button], [onclick], [class*=btn i], [class*=close i], ${BUTTON_INPUTS}`;
/** What makes a dialog a form, or a bar the site's own. */
const OTHER_BUSINESS =
  "main, nav, textarea, input:not([type=checkbox], [type=radio], [type=hidden], [type=button], [type=submit])";
const BANNER_NAME = /(?:cookies?|consent|gdpr)[\w-]*?(?:banner|bar|notice|consent|popup|law|wall)/i;
const LONGEST_TEXT = 4000;
const MOST_MENTIONS = 200;

const isNamed = (element: Element): boolean => BANNER_NAME.test(`${element.id} ${element.getAttribute("class")}`);
const isPage = (element: Element): boolean => element.matches("html, body");

function floats(element: Element): boolean {
  const { position } = getComputedStyle(element);
  const overThePage = position === "absolute" && element.parentElement === document.body;
  return overThePage || /fixed|sticky/.test(position) || element.matches("dialog, [role$=dialog]");
}

/** Everything drawn inside an element, through shadow roots and slots. */
function* drawnIn(element: Element): Generator<Node> {
  for (const child of childrenOf(element)) {
    if (child instanceof Element && getComputedStyle(child).display === "none") continue;
    yield child;
    if (child instanceof Element) yield* drawnIn(child);
  }
}

function textOf(element: Element): string {
  let text = "";
  for (const node of drawnIn(element)) {
    if (node instanceof Text) text += ` ${node.data.trim()}`;
    if (text.length > 2 * LONGEST_TEXT) break;
  }
  return squeeze(text);
}

const partsOf = (element: Element, css: string): HTMLElement[] =>
  [...drawnIn(element)].filter((node): node is HTMLElement => node instanceof HTMLElement && node.matches(css));

export const controlsOf = (banner: Element): { control: HTMLElement; label: string }[] =>
  partsOf(banner, CONTROLS).map((control) => ({
    control,
    label: textOf(control) || squeeze(control.ariaLabel ?? control.getAttribute("value")),
  }));

export function isBanner(element: Element): boolean {
  const text = textOf(element);
  if (text.length > LONGEST_TEXT || partsOf(element, OTHER_BUSINESS).some(isLaidOut)) return false;
  const labels = controlsOf(element).map(({ label }) => label);
  return asksForConsent(text, labels, isNamed(element));
}

/** The panels round an element that lie over the page or are named as banners, innermost first. */
export const panelsAround = (element: Element): Element[] =>
  [...lineage(element)].filter((at) => !isPage(at) && (isNamed(at) || floats(at)));

/** Takes in the veils and frames that hold nothing else. */
export function withWrappers(panel: Element): Element {
  const text = textOf(panel);
  return panelsAround(panel).findLast((wrapper) => textOf(wrapper) === text) ?? panel;
}

/** A fade is still hidden at its first moment, and a screenshot would take it to its end. */
const isFadingIn = (element: Element): boolean =>
  lineage(element)
    .flatMap((at) => at.getAnimations())
    .some(({ effect }) => (effect as KeyframeEffect).getKeyframes().at(-1)?.visibility === "visible");

function mentions(): Element[] {
  const found = new Set<Element>();
  for (const root of allRoots()) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      if (node.parentElement?.matches("script, style") || !MENTIONS_COOKIES.test((node as Text).data)) continue;
      const holder = lineage(parentOf(node)).find((at) => getComputedStyle(at).display !== "contents");
      if (holder && (isLaidOut(holder) || isFadingIn(holder))) found.add(holder);
    }
  }
  // Banners are put first or last in a document.
  return [...found].filter((_, index) => index < MOST_MENTIONS / 2 || index >= found.size - MOST_MENTIONS / 2);
}

/** Every panel that mentions cookies. Few of them need be banners. */
export const suspects = (): Element[] => [...new Set(mentions().flatMap(panelsAround))];
