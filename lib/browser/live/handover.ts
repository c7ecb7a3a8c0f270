// What one call on a live page leaves for the next: a clean journal, and the page's last state.

import { deadlineAt } from "../../contract/deadline.ts";
import type { BrowserResult, BrowserTask } from "../../contract/workers/browser-task.ts";
import type { EncodedImage, StoredImage } from "../../contract/workers/work.ts";
import { shoot } from "../capture/shoot.ts";
import { inBackground, LATE, within } from "../cdp/commands.ts";
import { memoryOf } from "../expect/memory.ts";
import { inEveryFrame } from "../page/frames.ts";
import type { Journal } from "../page/journal.ts";
import { isHeldUp } from "../page/tab.ts";
import type { Visit } from "../page/visit.ts";
import { interestOf } from "../read/interest.ts";
import { lookAndWatch, watchNewDocuments } from "../record/recorder.ts";
import type { Mark } from "../record/since-mark.ts";
import type { Call } from "../steps/call.ts";
import { forgetReportedWrites } from "./late-writes.ts";

const MOST_CONSOLE_LINES = 100;
const LAST_SCREENSHOT = "the session's last screenshot";
/** Both fit into the time that a reply is waited for after the deadline. */
const STOPS_WITHIN_MS = 1000;
const MARKED_WITHIN_MS = 2000;

interface Marking {
  make?(visit: Visit, result: BrowserResult): Promise<Mark | undefined>;
  timeoutMs?: number;
}

/** One for each live page, whoever owns it. */
export class Handover {
  /** The page as the last call left it. */
  mark: Mark | undefined;
  #lastScreenshot: Buffer | undefined;

  /** For a call that takes the page in its current state. */
  continuing(task: BrowserTask): BrowserTask {
    return withLastScreenshot(task, this.#lastScreenshot);
  }

  /** Steps that are still under way would run into the next call, so a page on which they do not stop is given up. */
  async stopSteps({ page, deadline, stopped = Promise.resolve() }: Call, why: string): Promise<void> {
    if (deadline.signal.aborted && (await within(STOPS_WITHIN_MS, stopped)) === LATE) page.break(why);
  }

  /** For a call that leaves the mark and the journal as they are. A later wait still compares with what this one saw. */
  async endWait(call: Call): Promise<void> {
    const { page } = call;
    page.acceptsDialogs = false;
    page.promptText = undefined;
    page.journal.warnings = [];
    const visit = { ...call, deadline: deadlineAt(Date.now() + MARKED_WITHIN_MS, page.broken) };
    const shot = await within(MARKED_WITHIN_MS, shoot(visit, { undisturbed: true })).catch(() => undefined);
    if (shot && shot !== LATE) this.#lastScreenshot = shot.image.bytes;
  }

  /** The steps' results must get out whatever becomes of this. Without a mark, the next call cannot judge the interval. */
  async endCall(call: Call, result: BrowserResult, { make = markPage, timeoutMs = MARKED_WITHIN_MS }: Marking = {}) {
    const { page } = call;
    // The call's answer to dialogs is no consent to one that comes later.
    page.acceptsDialogs = false;
    page.promptText = undefined;
    const withMemory = memoryOf(call, result);
    if (result.gathered) forgetReportedWrites(page, result.gathered.evidence);
    beginInterval(page.journal, result.gathered?.evidence.endedAt);
    const visit = { ...call, deadline: deadlineAt(Date.now() + timeoutMs, page.broken) };
    const made = await within(timeoutMs, make(visit, result)).catch(() => undefined);
    const lastLook = result.gathered && { look: result.gathered.evidence.after };
    this.mark = withMemory(made && made !== LATE ? made : lastLook);
    this.#lastScreenshot = screenshotReturned(result, this.mark?.screen) ?? this.#lastScreenshot;
  }
}

/** What the page does by itself is kept, as its load. What steps made it do must exempt nothing that later steps do. */
export function resetJournal(journal: Journal): void {
  const isPagesOwn = ({ step, ambient }: { step: number; ambient?: boolean }) => step < 0 || ambient === true;
  const arrival = journal.requests.findLast(({ topLevel, redirectedTo }) => topLevel && !redirectedTo);
  const lines = journal.console.slice(-MOST_CONSOLE_LINES);
  journal.requests = journal.requests.filter((request) => isPagesOwn(request) || request === arrival);
  journal.exceptions = journal.exceptions.filter(isPagesOwn);
  journal.restart();
  journal.console = lines;
}

/** From here to the next call, all that happens is attributed to one step, with the requests that had no answer at `since`. */
function beginInterval(journal: Journal, since = Date.now()): void {
  const { actionAt = Date.now() } = journal;
  const unanswered = [...new Set([...journal.requests, ...journal.inFlight])].filter(
    (request) => request.step >= 0 && !request.ambient && (request.endedAt ?? Number.POSITIVE_INFINITY) > since,
  );
  resetJournal(journal);
  Object.assign(journal, { step: 0, actionAt });
  for (const request of unanswered) {
    Object.assign(request, { step: 0, carries: undefined });
    if (!journal.requests.includes(request)) journal.add("requests", request);
  }
}

/** A verification has just looked, and has taken a screenshot unless it was to go without. */
export async function markPage(visit: Visit, { gathered }: BrowserResult): Promise<Mark | undefined> {
  if (isHeldUp(visit.page.tab)) return undefined;
  // Chromium keeps every object that was ever logged.
  if (visit.page.owner.mayInterrupt) inBackground(visit.page.tab.session.send("Runtime.discardConsoleEntries"));
  await inEveryFrame(visit, (frame) => frame.call("mark"));
  const screenshots = gathered?.screenshots;
  const screen = async () =>
    screenshots?.masked.length === 0 ? decoded(screenshots.after) : (await shoot(visit, { undisturbed: true })).image;
  if (gathered) return { look: gathered.evidence.after, screen: screenshots && (await screen()) };
  const interest = interestOf([]);
  const [look] = await Promise.all([lookAndWatch(visit, interest), watchNewDocuments(visit, interest)]);
  return { look, screen: await screen() };
}

const decoded = ({ contentType, width, height, data = "" }: StoredImage): EncodedImage => ({
  bytes: Buffer.from(data, "base64"),
  contentType,
  width,
  height,
});

/** The viewport when the call last gave out a screenshot, if it gave any. One in another form cannot be compared itself. */
function screenshotReturned({ outcomes, gathered }: BrowserResult, screen?: EncodedImage): Buffer | undefined {
  const last = outcomes.findLast(({ product }) => product?.kind === "screenshot" || product?.kind === "watched");
  if (gathered?.screenshots || last?.product?.kind !== "screenshot")
    return (gathered?.screenshots ?? last) && screen?.bytes;
  const { image, masked } = last.product;
  const isViewport = image.width === screen?.width && image.height === screen.height && masked.length === 0;
  return isViewport && image.contentType === "image/png" ? decoded(image).bytes : screen?.bytes;
}

/** A wait that no input comes before compares with the last screenshot, so that a change between two calls is not missed. */
function withLastScreenshot(task: BrowserTask, screenshot: Buffer | undefined): BrowserTask {
  const [first, ...rest] = task.steps;
  if (!screenshot || first?.action !== "wait_for_change" || first.since) return task;
  const images = { ...task.images, [LAST_SCREENSHOT]: { data: screenshot.toString("base64") } };
  return { ...task, images, steps: [{ ...first, since: LAST_SCREENSHOT }, ...rest] };
}
