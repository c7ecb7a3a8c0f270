// Waits for the screen to change, to stand still, or to show a text. Painted frames drive it, and no sleep is guessed.

import type { StepOf } from "../../contract/browsing/steps.ts";
import type { Watched } from "../../contract/browsing/wait-for-change.ts";
import type { Passage } from "../../contract/evidence.ts";
import { spansInScope } from "../../evidence/passages.ts";
import { textMatcher } from "../../text/match.ts";
import { PaintedFrames } from "../capture/painted-frames.ts";
import { grabViewport } from "../capture/pixels.ts";
import { type ScreenWatch, watchScreen } from "../capture/screen-watch.ts";
import { placedFrames, reread } from "../page/frames.ts";
import { findAll, waitForElement } from "../page/locate.ts";
import { isNavigating } from "../page/tab.ts";
import { interestOf } from "../read/interest.ts";
import { lookAt } from "../read/look.ts";
import { warnOfMotion } from "../read/moving.ts";
import { stopIfStuck } from "../settle/settle.ts";
import { bytesOf, type Call, type Made } from "./call.ts";

type Step = StepOf<"wait_for_change">;
/** Whether the wait is over. `caughtUp` says that no painted frame is left to look at. */
type Condition = (caughtUp: boolean) => boolean | Promise<boolean>;

const IDLE_MS = 50;

const MODES: Record<
  Step["mode"],
  { outcome: Watched["outcome"]; until(step: Step, call: Call, watch: ScreenWatch): Condition }
> = {
  change: { outcome: "changed", until: (_step, _call, watch) => () => watch.regions().length > 0 },
  settle: { outcome: "settled", until: stillness },
  text: { outcome: "matched", until: text },
};

export async function waitForChange(step: Step, call: Call): Promise<Made> {
  const { selector, mask, since, mode } = step;
  const action = call.baseline?.isAction ? call.baseline : undefined;
  if (selector && !action && mode !== "text") await bringIntoView(call, selector, step.timeout);
  const startedAt = Date.now();
  const until = startedAt + (step.timeout ?? step.timeoutSec * 1000);

  // The frames since the action go to the first wait after it.
  const handed = action?.frames;
  if (action) action.frames = undefined;
  const first = handed ? action.screen : await reread(call, () => grabViewport(call));
  using frames = handed ?? new PaintedFrames(call, first);
  const reference = since ? await bytesOf(call, since) : handed ? undefined : action?.screen.bytes;
  const watch = await watchScreen(call, {
    frames,
    first,
    reference,
    selector,
    mask,
    skipAmbient: !!action && !selector,
  });

  const isDone = MODES[mode].until(step, call, watch);
  let done = await isDone(false);
  while (!done && Date.now() < until) {
    call.deadline.signal.throwIfAborted();
    const drawn = await watch.advance();
    done = await isDone(!drawn);
    if (!done && !drawn) await call.page.journal.news(Math.min(IDLE_MS, until - Date.now()));
  }
  const elapsedSec = (Date.now() - startedAt) / 1000;
  if (!done && isNavigating(call.page.tab)) await stopIfStuck(call);
  if (!done || mode === "text") await watch.catchUp();
  done ||= await isDone(true);
  if (selector && !done) await warnIfAbsent(call, selector);

  if (!done && mode === "settle" && watch.changedAt() !== undefined) await warnOfMotion(call);

  const outcome = done ? MODES[mode].outcome : "timeout";
  const image = call.workspace.putImage(await watch.screenshot());
  const changedWhileWaiting = watch.changedAt() !== undefined;
  return {
    product: {
      kind: "watched",
      watched: { outcome, elapsedSec, regions: watch.regions(), changedWhileWaiting, image },
    },
  };
}

function stillness({ settleSec }: Step, { page }: Call, watch: ScreenWatch): Condition {
  const startedAt = Date.now();
  const isStill = () => !isNavigating(page.tab) && Date.now() - (watch.changedAt() ?? startedAt) >= settleSec * 1000;
  return async (caughtUp) => {
    if (!caughtUp || !isStill()) return false;
    // A busy Chromium drops frames, and the last one of a change may be among them.
    await watch.catchUp();
    return isStill();
  };
}

function text({ text: wanted = "", gone = false, selector }: Step, call: Call): Condition {
  const { journal } = call.page;
  const match = textMatcher(wanted);
  const says = (passage: Passage) => !passage.doubtful && spansInScope(passage, match, selector).length > 0;
  const older = new Set(journal.sightings.filter(({ step }) => step !== call.baseline?.step));
  let lookedAt = 0;
  return async (caughtUp) => {
    if (!gone && journal.sightings.some((sighting) => !older.has(sighting) && says(sighting))) return true;
    if (isNavigating(call.page.tab) || (!caughtUp && Date.now() - lookedAt < IDLE_MS)) return false;
    const { look } = await lookAt(call, interestOf([], selector ? [selector] : []), { watch: true });
    lookedAt = Date.now();
    return look.passages.some(says) !== gone;
  };
}

function bringIntoView(call: Call, selector: string, timeout?: number): Promise<unknown> {
  return waitForElement(call, { selector, timeout }, 0, ({ placed, id }) =>
    placed.frame.call("scrollToElement", id, true),
  );
}

/** An element may be watched before it exists, so a wrong selector shows only at the end. */
async function warnIfAbsent(call: Call, selector: string): Promise<void> {
  const matches = await reread(call, async () => findAll(await placedFrames(call), selector));
  if (matches.length === 0)
    call.page.journal.warn("selector_not_found", `Nothing matched ${selector} when the wait ended.`);
}
