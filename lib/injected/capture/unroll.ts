// Opens out what scrolls inside the page, and clears away what floats over it, so that one screenshot can hold it all.
import { unobserved } from "../changes/changes.ts";
import { elementOf } from "../dom/handles.ts";
import { area, intersect, shareOfViewport } from "../dom/rect.ts";
import { isPane, pageScroller, spare } from "../dom/scrolling.ts";
import { forceStyle } from "../dom/styles.ts";
import { childrenOf, contains, lineage, parentOf, queryAll } from "../dom/tree.ts";
import { undoOnRelease } from "./stillness.ts";

export function forceUntilRelease(element: Element, properties: Record<string, string>): void {
  undoOnRelease(unobserved(() => forceStyle(element as HTMLElement, properties)));
}

const heightOf = (element: Element): number => element.getBoundingClientRect().height;

function fixHeight(element: Element, height: number): void {
  const size = { height: `${height}px`, "min-height": `${height}px`, "max-height": "none" };
  forceUntilRelease(element, { ...size, "box-sizing": "border-box", transition: "none" });
}

/** Grows an element, and everything round it. The viewport keeps its size, so `100vh` does too. */
function grow(element: Element, by: number): void {
  const boxes = [...lineage(element)].map((at) => ({ at, height: heightOf(at), rows: rowsAround(at, by) }));
  for (const { at, height, rows } of boxes) {
    fixHeight(at, height + by);
    if (getComputedStyle(at).position === "fixed") forceUntilRelease(at, { position: "absolute" });
    if (at.matches("html, body")) forceUntilRelease(at, { overflow: "visible" });
    if (rows) forceUntilRelease(parentOf(at) as Element, { "grid-template-rows": rows });
  }
}

/** The rows of the grid that an item lies in, with the item's own row made taller. */
function rowsAround(item: Element, by: number): string | undefined {
  const grid = parentOf(item);
  if (!grid || !getComputedStyle(grid).display.endsWith("grid")) return undefined;
  const { gridTemplateRows, rowGap, paddingTop } = getComputedStyle(grid);
  const middle = item.getBoundingClientRect().top + heightOf(item) / 2;
  let edge = grid.getBoundingClientRect().top + Number.parseFloat(paddingTop);
  return gridTemplateRows.replace(/[\d.]+(?=px)/g, (size) => {
    const start = edge;
    edge += Number(size) + (Number.parseFloat(rowGap) || 0);
    return middle >= start && middle < edge ? String(Number(size) + by) : size;
  });
}

export function unroll(pane: Element): void {
  const children = [...childrenOf(pane)].filter((child) => child instanceof Element);
  const heights = children.map(heightOf);
  grow(pane, spare(pane));
  // Sections that are as tall as the pane would grow with it, for ever.
  const stretched = children.map((child, index) => heightOf(child) > (heights[index] as number) + 1);
  for (const [index, child] of children.entries()) if (stretched[index]) fixHeight(child, heights[index] as number);
}

/** Paper has another width than the screen, so there the boxes take whatever height they need. */
export function unrollForPaper(pane: Element): void {
  for (const at of lineage(pane)) {
    forceUntilRelease(at, { height: "auto", "max-height": "none", overflow: "visible" });
    if (/fixed|absolute/.test(getComputedStyle(at).position)) forceUntilRelease(at, { position: "static" });
  }
}

export const growFrame = (owner: number, by: number): void => grow(elementOf(owner), by);

/** Unrolls the panes that cut an element short. Answers with how much taller this frame must be to show it whole. */
export function unrollAround(id: number): number {
  const element = elementOf(id);
  for (const at of lineage(element).drop(1)) if (isPane(at) && at.clientHeight < heightOf(element)) unroll(at);
  return heightOf(element) > innerHeight ? spare(pageScroller()) : 0;
}

export const isPinned = (element: Element): boolean => /fixed|sticky/.test(getComputedStyle(element).position);

/** Hides the bars that lie over an element only because of where the page is scrolled to. A dialog's veil stays. */
export function clearBarsFrom(id: number): void {
  const element = elementOf(id);
  const own = element.getBoundingClientRect();
  const isBarOverIt = (other: Element) => {
    const edges = other.getBoundingClientRect();
    const spansScreen = edges.width > innerWidth * 0.6 && shareOfViewport(edges) < 0.4;
    return spansScreen && area(intersect(edges, own)) > 0 && !contains(element, other) && !contains(other, element);
  };
  if (lineage(element).some(isPinned)) return;
  for (const bar of queryAll("*").filter(isPinned).filter(isBarOverIt)) hide(bar);
}

/** For every screen of a stitched screenshot but the first. */
export function clearPinned(): void {
  for (const pinned of queryAll("*").filter(isPinned)) {
    const isBackground = getComputedStyle(pinned).zIndex.startsWith("-");
    // Some lists draw their rows in a sticky window.
    if (!isBackground && shareOfViewport(pinned.getBoundingClientRect()) < 0.5) hide(pinned);
  }
}

const hide = (element: Element): void => forceUntilRelease(element, { opacity: "0", transition: "none" });
