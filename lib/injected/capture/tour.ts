// A scroll from top to bottom, as a reader would make it, that keeps what the page showed on the way.
import { unobserved } from "../changes/changes.ts";
import { targetOf } from "../changes/motion.ts";
import { ask } from "../channel.ts";
import { idOf } from "../dom/handles.ts";
import { inViewport } from "../dom/rect.ts";
import { mainFrame, mainScroller, pageScroller, spare } from "../dom/scrolling.ts";
import { addStyles } from "../dom/styles.ts";
import { allRoots, contains, lineage, queryAll, topmostAt } from "../dom/tree.ts";
import { undoOnRelease } from "./stillness.ts";
import { forceUntilRelease, isPinned, unroll, unrollForPaper } from "./unroll.ts";

export interface Stop {
  /** How far there is to scroll. */
  spare: number;
  /** How much one screen shows. */
  screen: number;
}

interface Tour {
  scroller: Element;
  observer: MutationObserver;
  restyled: Set<HTMLElement>;
  /** How each restyled element looked while it was in view. */
  looks: Map<HTMLElement, { classes: string; style: string }>;
  /** Some of what each stop showed, and how far down it lay. */
  samples: { element: Element; depth: number }[];
}

const FREE_SCROLLING = "* { overflow-anchor: none !important; scroll-snap-type: none !important }";

let tour: Tour;

/** Releasing the page puts the scroll position back. Answers with the frame to tour instead, if that holds the content. */
export function beginTour(): number | undefined {
  const scroller = mainScroller();
  const { scrollLeft: left, scrollTop: top } = scroller;
  undoOnRelease(() => scroller.scrollTo({ left, top, behavior: "instant" }));
  undoOnRelease(addStyles(FREE_SCROLLING));
  ask("beginDescent");
  undoOnRelease(() => ask("letHide"));
  const restyled = new Set<HTMLElement>();
  const observer = new MutationObserver((records) => {
    for (const { target } of records) restyled.add(target as HTMLElement);
  });
  observer.observe(document, { subtree: true, attributeFilter: ["class", "style"] });
  undoOnRelease(() => observer.disconnect());
  tour = { scroller, observer, restyled, looks: new Map(), samples: [] };
  const frame = mainFrame();
  return frame && idOf(frame);
}

export function tourTo(top: number): Stop {
  const { scroller } = tour;
  scroller.scrollTo({ left: 0, top, behavior: "instant" });
  return { spare: spare(scroller), screen: Math.min(scroller.clientHeight, innerHeight) };
}

/** Notes what is in view now that the page has drawn it. */
export function noteStop(): Stop {
  const { scroller, restyled, looks, samples } = tour;
  const atEnd = scroller.scrollTop >= spare(scroller) - 1;
  for (const element of restyled) {
    const edges = element.getBoundingClientRect();
    // What has only just entered may not have been revealed yet.
    const wellInside = edges.top < innerHeight * 0.85 || atEnd;
    if (inViewport(edges) && (wellInside || !looks.has(element)))
      looks.set(element, { classes: element.classList.value, style: element.style.cssText });
  }
  const { left, width } = scroller.getBoundingClientRect();
  const element = topmostAt(Math.max(left, 0) + Math.min(width, innerWidth) / 2, innerHeight / 2);
  if (element && scroller.scrollTop > 0 && scrollsWith(scroller, element))
    samples.push({ element, depth: depthOf(element) });
  return { spare: spare(scroller), screen: Math.min(scroller.clientHeight, innerHeight) };
}

function scrollsWith(scroller: Element, element: Element): boolean {
  const between = [...lineage(element)].filter((at) => !contains(at, scroller));
  return between.length > 0 && contains(scroller, element) && !between.some(isPinned);
}

const depthOf = (element: Element): number => element.getBoundingClientRect().top + tour.scroller.scrollTop;

export function returnToTop(): void {
  ask("endDescent");
  tourTo(0);
}

/** Lays the page out for one screenshot, with its top in view. Answers with how much of it lies below this frame's edge. */
export function endTour(forPaper: boolean): number {
  const { scroller, observer } = tour;
  observer.disconnect();
  if (!dropsRows()) unobserved(restoreLooks);
  for (const element of queryAll("*").filter((each) => getComputedStyle(each).contentVisibility === "auto"))
    forceUntilRelease(element, { "content-visibility": "visible" });
  for (const animation of allRoots().flatMap((root) => root.getAnimations())) holdAsInView(animation);
  if (scroller !== pageScroller()) (forPaper ? unrollForPaper : unroll)(scroller);
  return spare(pageScroller());
}

/** For pages that reveal content from a scroll handler. */
function restoreLooks(): void {
  for (const [element, { classes, style }] of tour.looks) {
    if (element.getBoundingClientRect().top < innerHeight) continue;
    if (element.classList.value !== classes) element.classList.value = classes;
    if (element.style.cssText !== style) element.style.cssText = style;
  }
}

function holdAsInView(animation: Animation): void {
  const target = targetOf(animation);
  if (animation.timeline instanceof DocumentTimeline || !animation.timeline || !target) return;
  if (target.getBoundingClientRect().top < innerHeight) return;
  animation.pause();
  undoOnRelease(() => animation.play());
  // Most end fully shown; one that also fades out is so halfway.
  animation.currentTime = CSS.percent(100);
  if (getComputedStyle(target).opacity !== "1") animation.currentTime = CSS.percent(50);
}

/** A virtual list takes rows out, or moves them, once they are off screen. */
function dropsRows(): boolean {
  const lost = tour.samples.filter(
    ({ element, depth }) => !element.isConnected || Math.abs(depthOf(element) - depth) > innerHeight,
  );
  return lost.some(({ depth }) => depth > innerHeight) && lost.length * 2 >= tour.samples.length;
}

/** What one screenshot of the page in its current state would miss. */
export function tourGaps(): { dropsRows: boolean; inPane: boolean; paneCutShort: boolean } {
  const inPane = tour.scroller !== pageScroller();
  return { dropsRows: dropsRows(), inPane, paneCutShort: inPane && spare(tour.scroller) > 2 };
}

/** Starts the images above `lowest` that are still putting it off, and names those that have not arrived. */
export function awaitedImages(lowest: number): string[] {
  const awaited = queryAll<HTMLImageElement>("img").filter((image) => {
    if (image.complete || !image.checkVisibility()) return false;
    const { top, left, right, width, height } = image.getBoundingClientRect();
    const isBeacon = width === 1 && height === 1;
    return !isBeacon && top + scrollY < lowest && right >= 0 && left < innerWidth;
  });
  unobserved(() => {
    for (const image of awaited) if (image.loading === "lazy") image.loading = "eager";
  });
  return awaited.slice(0, 3).map((image) => image.currentSrc || image.src);
}
