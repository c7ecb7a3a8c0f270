// What this document is still doing. Node decides what is worth waiting for.

import { ask, type TimerReport } from "../channel.ts";
import { readAppearances } from "../dom/appearance.ts";
import { inViewport } from "../dom/rect.ts";
import { isShown } from "../dom/sight.ts";
import { allRoots, queryAll, type Root } from "../dom/tree.ts";
import { sketch } from "../selectors/describe.ts";
import { changes } from "./changes.ts";
import { finiteAnimations, isAmbientAnimation, isEndless, runningAnimations, targetOf } from "./motion.ts";
import { nextFrame } from "./next-frame.ts";

export interface Activity extends TimerReport {
  /** An action has begun in this document; otherwise all this is its load. */
  acting: boolean;
  readyState: DocumentReadyState;
  /** The DOM changed while we waited for a frame. */
  changing: boolean;
  /** It changed after that frame had begun, so the page's observers may not have seen it yet. */
  changedInFrame: boolean;
  domChanged: boolean;
  sinceChangeMs: number;
  sinceLoopChangeMs: number;
  sinceResultMs: number;
  sinceProgressMs: number;
  hasCanvas: boolean;
  fontsLoading: boolean;
  imagesLoading: number;
  /** Time left, for each finite animation in view. */
  animationsMs: number[];
  busy: string[];
}

const DECLARED_BUSY = "[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow])";
const BUSY_NAME = /spin|load|skeleton|shimmer|progress|busy|pending/i;
const BUSY_TEXT =
  /^\s*(?:loading|saving|sending|processing|submitting|uploading|deleting|updating|signing in|logging in|please wait)\b[^.…]{0,24}(?:…|\.\.\.)\s*$/i;
const SPINNER_FILE = /(?:spin|load(?:ing|er)|throbber)[^/]*\.gif/i;

/** What turns more slowly is a logo. */
const SLOWEST_SPINNER_MS = 4000;

/** A redirect that is this late is not coming. */
const REDIRECT_LATE_MS = 1000;

let busyBefore = new Set<Element>();

export function noteEarlierBusyness(): void {
  busyBefore = new Set(busyIndicators(allRoots()));
}

export async function activity(afterFrame: boolean): Promise<Activity> {
  const askedAt = performance.now();
  let frameAt = askedAt;
  if (afterFrame) {
    const request = requestAnimationFrame(() => {
      frameAt = performance.now();
    });
    await nextFrame();
    cancelAnimationFrame(request);
  }
  const roots = allRoots();
  const now = performance.now();
  const showing = (element: Element | null) =>
    !!element?.checkVisibility() && inViewport(element.getBoundingClientRect());
  // An image with no size yet has an empty box, so its place decides.
  const due = (image: HTMLImageElement) =>
    !image.complete &&
    image.checkVisibility() &&
    image.getBoundingClientRect().top < innerHeight &&
    image.width + image.height !== 2;
  const { timers = [], loops = [], awaitsWorker = false } = ask("timers") ?? {};
  return {
    timers: [...timers, ...redirectTimers()],
    loops,
    awaitsWorker,
    acting: changes.acting,
    readyState: document.readyState,
    changing: changes.lastAt > askedAt,
    changedInFrame: changes.lastAt > frameAt,
    domChanged: changes.domChanged,
    sinceChangeMs: Math.min(now - changes.lastAt, 1e6),
    sinceLoopChangeMs: Math.min(now - changes.lastLoopAt, 1e6),
    sinceResultMs: Math.min(now - changes.lastResultAt, 1e6),
    sinceProgressMs: Math.min(now - changes.lastProgressAt, 1e6),
    hasCanvas: queryAll("canvas", roots).some(showing),
    busy: busyIndicators(roots)
      .filter((element) => !busyBefore.has(element))
      .slice(0, 3)
      .map((element) => (BUSY_TEXT.test(element.textContent) ? `"${element.textContent.trim()}"` : sketch(element))),
    imagesLoading: queryAll<HTMLImageElement>("img", roots).filter(
      (image) => due(image) && (image.loading !== "lazy" || showing(image)),
    ).length,
    animationsMs: finiteAnimations(roots).map(
      (each) => (Number(each.effect?.getComputedTiming().endTime) - Number(each.currentTime)) / each.playbackRate,
    ),
    // Read last: the layout above is what starts a font's download.
    fontsLoading: document.fonts.status === "loading",
  };
}

/** `<meta http-equiv="refresh">` is a timer too, which starts when the page has loaded. */
function redirectTimers(): TimerReport["timers"] {
  const content = document.head?.querySelector("meta[http-equiv=refresh i]")?.getAttribute("content") ?? "";
  const seconds = /^\s*(\d+)\s*[;,]\s*\S/.exec(content)?.[1];
  if (seconds === undefined) return [];
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const dueInMs = (navigation?.loadEventEnd ?? 0) + Number(seconds) * 1000 - performance.now();
  return dueInMs > -REDIRECT_LATE_MS ? [dueInMs] : [];
}

function busyIndicators(roots: Root[]): Element[] {
  const spinning = runningAnimations(roots).filter((each) => isEndless(each) && !isAmbientAnimation(each));
  const spinners = spinning.flatMap((each) => {
    const target = targetOf(each);
    const names = `${target?.id} ${target?.getAttribute("class")} ${target?.parentElement?.getAttribute("class")} ${(each as CSSAnimation).animationName}`;
    const isQuick = Number(each.effect?.getComputedTiming().duration) <= SLOWEST_SPINNER_MS;
    return target && isQuick && BUSY_NAME.test(names) ? [target] : [];
  });
  const candidates = [...queryAll(DECLARED_BUSY, roots), ...spinners, ...gifSpinners(), ...sayingSo()].slice(0, 50);
  const appearanceOf = readAppearances();
  return candidates.filter((element) => isShown(element, appearanceOf) && inViewport(element.getBoundingClientRect()));
}

/** No API says that a GIF is moving, so its name decides. Only one that the action has put up counts. */
function gifSpinners(): Element[] {
  const fileOf = (element: Element) =>
    element instanceof HTMLImageElement ? element.src : getComputedStyle(element).backgroundImage;
  return changes.touched
    .values()
    .flatMap((element) => [element, ...element.querySelectorAll("img")])
    .take(200)
    .filter((element) => SPINNER_FILE.test(fileOf(element)))
    .toArray();
}

function sayingSo(): Element[] {
  if (!document.body) return [];
  const path = ".//text()[contains(., '…') or contains(., '...')]";
  const result = document.evaluate(path, document.body, null, XPathResult.UNORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from(
    { length: Math.min(result.snapshotLength, 500) },
    (_, index) => result.snapshotItem(index) as Text,
  );
  return nodes.flatMap((node) => (BUSY_TEXT.test(node.data) && node.parentElement ? [node.parentElement] : []));
}
