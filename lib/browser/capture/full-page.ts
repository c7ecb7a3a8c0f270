// Scrolls through the page as a reader would, so that lazy content loads, and leaves it laid out for one screenshot.

import { remainingMs } from "../../contract/deadline.ts";
import { LIMITS } from "../../contract/limits.ts";
import { shortUrl } from "../../text/short-url.ts";
import type { Frame } from "../page/frame.ts";
import { placedFrames, topFrame } from "../page/frames.ts";
import type { Visit } from "../page/visit.ts";
import { settle } from "../settle/settle.ts";

export interface Layout {
  /** False skips the scrolling. */
  fullPageScroll?: boolean;
  /** Nothing below this is needed, in CSS pixels. */
  lowest?: number;
  forPaper?: boolean;
}

const LONGEST_TOUR_MS = 15_000;
/** A feed that has grown this often at its end has no end. */
const MOST_GROWTHS = 10;
const AT_THE_END_MS = 3000;
const AT_EACH_STOP_MS = 1000;
const IMAGES_ARRIVE_WITHIN_MS = 5000;

/** Returns whether the page only draws what is in view, and so must be captured a screen at a time. */
export async function layOutWhole(visit: Visit, layout: Layout): Promise<boolean> {
  const { journal } = visit.page;
  const top = await topFrame(visit);
  const owner = await top.call("beginTour");
  const inner =
    owner === undefined
      ? undefined
      : (await placedFrames(visit)).find(({ holder }) => holder?.owner === owner && !holder.placed.holder);
  await inner?.frame.call("beginTour");
  const frame = inner?.frame ?? top;

  const scrolled = await tour(visit, frame, layout);
  const below = await frame.call("endTour", layout.forPaper === true);
  if (inner?.holder && below > 0) await top.call("growFrame", inner.holder.owner, below);
  if (scrolled) await settle(visit, Date.now() + AT_THE_END_MS, true);
  if (layout.fullPageScroll !== false) await awaitImages(visit, frame, layout);

  const { dropsRows, inPane, paneCutShort } = await frame.call("tourGaps");
  const canBeStitched = !inPane && !inner && !layout.forPaper;
  if (paneCutShort && !layout.forPaper) journal.warn("truncated", "The scrolling pane could not be fully expanded.");
  else if (dropsRows && !canBeStitched)
    journal.warn("truncated", "The page only draws the rows that are in view, so lower rows may be blank.");
  return dropsRows && canBeStitched;
}

const lowestOf = (visit: Visit, { lowest = LIMITS.imageSide }: Layout): number =>
  Math.min(lowest, LIMITS.imageSide / visit.page.screen.scale);

/** Returns whether there was anything to scroll. */
async function tour(visit: Visit, frame: Frame, layout: Layout): Promise<boolean> {
  const until = Date.now() + Math.min(LONGEST_TOUR_MS, remainingMs(visit.deadline) / 2);
  const lowest = layout.fullPageScroll === false ? 0 : lowestOf(visit, layout);
  let { spare, screen } = await frame.call("tourTo", 0);
  for (let [at, growths] = [0, 0]; at + 1 < spare && at + screen < lowest; ) {
    if (Date.now() > until || growths >= MOST_GROWTHS) {
      const message = "The page kept growing or loading as it was scrolled, so lower content may be missing.";
      visit.page.journal.warn("truncated", message);
      break;
    }
    // Stops overlap, since content often appears only once it is well inside the screen.
    at = Math.min(at + Math.max(screen * 0.8, 200), spare);
    const atEnd = at >= spare;
    await frame.call("tourTo", at);
    await pauseAtStop(visit, frame);
    if (atEnd) await settle(visit, Date.now() + AT_THE_END_MS);
    ({ spare, screen } = await frame.call("noteStop"));
    if (atEnd && spare > at + 1) growths++;
  }
  await frame.call("returnToTop");
  if (spare > 0) await settle(visit, Date.now() + AT_THE_END_MS);
  return spare > 0;
}

/** Scroll handlers are often throttled by a short timer, which must run while its content is in view. */
async function pauseAtStop(visit: Visit, frame: Frame): Promise<void> {
  for (const until = Date.now() + AT_EACH_STOP_MS; Date.now() < until; visit.deadline.signal.throwIfAborted()) {
    const { timers } = await frame.call("activity", true);
    if (!timers.some((dueInMs) => dueInMs < 150)) return;
  }
}

async function awaitImages(visit: Visit, frame: Frame, layout: Layout): Promise<void> {
  const { journal, tab } = visit.page;
  const until = Date.now() + Math.min(IMAGES_ARRIVE_WITHIN_MS, remainingMs(visit.deadline) / 2);
  for (; ; await journal.news(50)) {
    const awaited = await frame.call("awaitedImages", lowestOf(visit, layout));
    if (awaited.length === 0) return;
    if (Date.now() < until) continue;
    const names = awaited.map((url) => shortUrl(url, tab.url)).join(", ");
    return journal.warn("not_settled", `The screenshot lacks images that did not load: ${names}.`);
  }
}
