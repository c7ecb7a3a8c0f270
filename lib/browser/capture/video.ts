// Records the screen while steps run, for `record: true`.
import { deadlineAt, remainingMs } from "../../contract/deadline.ts";
import type { Box } from "../../contract/values.ts";
import type { EncodedImage } from "../../contract/workers/work.ts";
import { union } from "../../vision/boxes.ts";
import { LATE, within } from "../cdp/commands.ts";
import { fromFrame, reread, topFrame } from "../page/frames.ts";
import { boxesOf } from "../page/locate.ts";
import type { Visit } from "../page/visit.ts";
import { addFrame, encodeAnimation, type Frame } from "./animation.ts";
import { paintOver, pngImage } from "./pixels.ts";
import { watchScreencast } from "./screencast.ts";

export interface VideoRecorder extends Disposable {
  /** Stops recording. Without a video, the call has a warning that says why. */
  end(last: EncodedImage): Promise<EncodedImage | undefined>;
}

interface CapturedFrame extends Frame {
  /** Where the masked elements were, in widths of the screen. Undefined if that could not be determined. */
  masked?: Promise<Box[] | undefined>;
}

const FOLLOW_TAB_MS = 100;
/** Reserved from the call's time: a video must never cost the answer. */
const FOR_THE_ANSWER_MS = 1500;

/** `first` and `last` are the screen before and after, with `mask` painted already. */
export function startVideo(visit: Visit, first: EncodedImage, mask: string[]): VideoRecorder {
  const opening: CapturedFrame = { image: first, at: Date.now() };
  const captured = [opening];
  const findMasked = mask.length > 0 ? maskFinder(visit, mask) : undefined;
  let latest: string | undefined;
  const screencast = watchScreencast(visit.page, (data) => {
    if (data === latest) return;
    latest = data;
    addFrame(captured, { image: pngImage(Buffer.from(data, "base64")), at: Date.now(), masked: findMasked?.() });
  });
  const following = setInterval(screencast.follow, FOLLOW_TAB_MS);

  function stop(): void {
    clearInterval(following);
    screencast[Symbol.dispose]();
  }

  async function encodeVideo(signal: AbortSignal): Promise<EncodedImage> {
    const frames: [Frame, ...Frame[]] = [opening];
    for (const { image, at, masked = [] } of captured.slice(1)) {
      signal.throwIfAborted();
      const boxes = (await masked)?.map((box) => fromFrame({ x: 0, y: 0, scale: image.width }, box));
      if (boxes) frames.push({ image: await paintOver(image, boxes), at });
    }
    return encodeAnimation(frames, signal);
  }

  return {
    [Symbol.dispose]: stop,
    async end(last) {
      stop();
      addFrame(captured, { image: last, at: Date.now() });
      const ends = deadlineAt(visit.deadline.at - FOR_THE_ANSWER_MS);
      const video = await within(remainingMs(ends), encodeVideo(ends.signal)).catch((error: unknown) => {
        if (ends.signal.aborted) return LATE;
        throw error;
      });
      if (typeof video !== "symbol") return video;
      visit.page.journal.warn("not_recorded", "There was no time left to make the video. Raise totalTimeoutSec.");
      return undefined;
    },
  };
}

/** A frame was painted between two measurings. Where they differ, all that lies between them is painted over too. */
function maskFinder(visit: Visit, mask: string[]): () => Promise<Box[] | undefined> {
  async function measure(): Promise<Box[][]> {
    const { viewWidth } = await (await topFrame(visit)).call("extent");
    const found = await Promise.all(mask.map((selector) => boxesOf(visit, [selector])));
    return found.map((boxes) => boxes.map((box) => fromFrame({ x: 0, y: 0, scale: 1 / viewWidth }, box)));
  }
  // If the page breaks, the steps report it. Here it only means that the frame is left out.
  const tryToMeasure = () => reread(visit, measure).catch(() => undefined);

  let previous = tryToMeasure();
  let waiting: Promise<Box[] | undefined> | undefined;
  return () => {
    // Frames that come while a measuring runs share the next one.
    waiting ??= previous.then(async (earlier) => {
      waiting = undefined;
      previous = tryToMeasure();
      const later = await previous;
      return earlier && later?.flatMap((boxes, index) => swept(earlier[index] ?? [], boxes));
    });
    return waiting;
  };
}

const swept = (from: Box[], to: Box[]): Box[] =>
  from.length === to.length ? from.map((box, index) => union(box, to[index] ?? box)) : [...from, ...to];
