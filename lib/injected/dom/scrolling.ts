// How large the page is, what scrolls it, and scrolling to things.
import { elementOf } from "./handles.ts";
import { type Edges, shareOfViewport } from "./rect.ts";
import { queryAll } from "./tree.ts";

/** In CSS pixels from the top left of a full-page screenshot. */
export interface Extent {
  scrollX: number;
  scrollY: number;
  viewWidth: number;
  viewHeight: number;
  width: number;
  height: number;
  /** What a right-to-left page hides to the left of the screenshot. Chromium's clips count from there. */
  hiddenLeft: number;
}

/** The body's margins alone make a 100vh app's page scroll a little. */
const MARGINS_PX = 64;
const SMALLEST_MAIN_PANE = 0.35;

export const pageScroller = (): Element => document.scrollingElement ?? document.documentElement;
export const spare = (element: Element): number => element.scrollHeight - element.clientHeight;

/** What is on screen. On a phone that may be only part of the viewport that boxes are measured in. */
export function screenEdges(): Edges {
  const { offsetLeft: left = 0, offsetTop: top = 0, width = innerWidth, height = innerHeight } = visualViewport ?? {};
  return { left, top, right: left + width, bottom: top + height };
}

export function extent(): Extent {
  const { scrollWidth = 0, scrollHeight = 0 } = pageScroller() ?? {};
  const { left, top, right, bottom } = screenEdges();
  const styles = [document.documentElement, document.body].flatMap((root) => (root ? [getComputedStyle(root)] : []));
  const overflowLeft = styles.at(-1)?.direction === "rtl" ? Math.max(0, scrollWidth - innerWidth) : 0;
  const fromLeftEdge = overflowLeft + (visualViewport?.pageLeft ?? scrollX);
  const cutSideways = styles.some(({ overflowX }) => /hidden|clip/.test(overflowX));
  // A zoomed screen's width has a fraction, which the page's width rounds up.
  const overflows = scrollWidth > right - left + 1.5;
  const hiddenLeft = cutSideways && overflowLeft > 0 ? fromLeftEdge : 0;
  return {
    scrollX: fromLeftEdge - hiddenLeft,
    scrollY: visualViewport?.pageTop ?? scrollY,
    viewWidth: right - left,
    viewHeight: bottom - top,
    width: overflows && !cutSideways ? scrollWidth : right - left,
    height: Math.max(scrollHeight, bottom - top),
    hiddenLeft,
  };
}

export const isPane = (element: Element): boolean =>
  element !== pageScroller() &&
  spare(element) > 1 &&
  /auto|scroll/.test(getComputedStyle(element).overflowY) &&
  !element.matches("textarea, select");

/** The element that a person would scroll: the page, or the main pane of an app that scrolls inside itself. */
export function mainScroller(): Element {
  if (spare(pageScroller()) > MARGINS_PX) return pageScroller();
  return largest(queryAll("*").filter(isPane)) ?? pageScroller();
}

/** The frame that an app shows its content in, if nothing else scrolls. */
export function mainFrame(): Element | undefined {
  const scrolls = mainScroller() !== pageScroller() || spare(pageScroller()) > MARGINS_PX;
  return scrolls ? undefined : largest(queryAll("iframe"));
}

function largest(elements: Element[]): Element | undefined {
  const shares = elements.map((element) => ({ element, share: shareOfViewport(element.getBoundingClientRect()) }));
  return shares.filter(({ share }) => share > SMALLEST_MAIN_PANE).sort((a, b) => b.share - a.share)[0]?.element;
}

export function scrollToPoint(left: number | undefined, top: number | undefined, id?: number): void {
  const given = id === undefined ? undefined : elementOf(id);
  const scroller = !given || (given.matches("html, body") && !isPane(given)) ? mainScroller() : given;
  scroller.scrollTo({ left, top, behavior: "instant" });
}

/** Answers with whether anything moved. */
export function scrollToElement(id: number, onlyIfNeeded: boolean): boolean {
  const element = elementOf(id);
  const { top, bottom, left, right } = element.getBoundingClientRect();
  const screen = screenEdges();
  const showing = top >= screen.top && left >= screen.left && bottom <= screen.bottom && right <= screen.right;
  const block = onlyIfNeeded && showing ? "nearest" : "center";
  element.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
  const moved = element.getBoundingClientRect();
  return moved.top !== top || moved.left !== left;
}
