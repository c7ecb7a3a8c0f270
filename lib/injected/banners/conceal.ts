// Takes a banner out of sight, with its backdrop and its hold on the page, without answering it.
import { unobserved } from "../changes/changes.ts";
import { readAppearances } from "../dom/appearance.ts";
import { rgba } from "../dom/colour.ts";
import { shareOfViewport } from "../dom/rect.ts";
import { keepStyles } from "../dom/styles.ts";
import { allRoots, rootOf } from "../dom/tree.ts";
import { openDialogs } from "../look/landmarks.ts";

const MARK = "data-afterimage";
const OVERRIDES = {
  hidden: "display: none !important",
  unlocked: "overflow: visible !important; position: static !important; pointer-events: auto !important",
  unveiled: "filter: none !important; pointer-events: auto !important",
};
// The ids only add weight, to win over the page's own important rules.
const RULES = Object.entries(OVERRIDES)
  .map(([name, style]) => `[${MARK}=${name}]:is(*, #a#a#a) { ${style} }`)
  .join("\n");

const marked = new Set<Element>();

function mark(element: Element, as: keyof typeof OVERRIDES): void {
  keepStyles(RULES, rootOf(element));
  element.setAttribute(MARK, as);
  marked.add(element);
}

export function conceal(banner: Element): void {
  unobserved(() => {
    mark(banner, "hidden");
    // A modal dialog leaves the page inert for as long as it is open, seen or not.
    for (const dialog of [banner, ...banner.querySelectorAll("dialog")])
      if (dialog instanceof HTMLDialogElement && dialog.matches(":modal")) dialog.close();
    // A backdrop and a scroll lock may just as well be another dialog's.
    if (openDialogs(allRoots(), readAppearances()).length === 0) freePage();
  });
}

/** Shows everything again, as the page has it. */
export function reveal(): void {
  unobserved(() => {
    for (const element of marked) element.removeAttribute(MARK);
  });
  marked.clear();
}

function freePage(): void {
  for (const layer of document.elementsFromPoint(innerWidth / 2, innerHeight / 2)) {
    if (!isBackdrop(layer)) break;
    mark(layer, "hidden");
  }
  for (const root of [document.documentElement, document.body]) if (isLocked(root)) mark(root, "unlocked");
  for (const part of document.body.querySelectorAll<HTMLElement>(`:scope > :not([${MARK}])`)) {
    const { filter, position } = getComputedStyle(part);
    if (position === "fixed" || !part.checkVisibility()) continue;
    if (filter.includes("blur")) mark(part, "unveiled");
    part.inert = false;
  }
}

function isBackdrop(element: Element): boolean {
  const { position, backgroundColor, backdropFilter, opacity, zIndex } = getComputedStyle(element);
  const paint = rgba(backgroundColor)[3] * Number(opacity);
  const isEmpty = element.childElementCount === 0 && !element.textContent?.trim() && element.matches("div, span");
  const inFront = /fixed|absolute/.test(position) && !zIndex.startsWith("-");
  const seeThrough = paint < 1 || backdropFilter !== "none";
  const isOwnLayer = position === "fixed" || element.parentElement === document.body;
  return isEmpty && inFront && seeThrough && isOwnLayer && shareOfViewport(element.getBoundingClientRect()) > 0.9;
}

function isLocked(root: HTMLElement): boolean {
  const { overflowY, position, pointerEvents } = getComputedStyle(root);
  const holdsBack = /hidden|clip/.test(overflowY) || position === "fixed";
  return pointerEvents === "none" || (holdsBack && root.scrollHeight > innerHeight + 1);
}
