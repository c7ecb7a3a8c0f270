// The browser's half of /verify: open, set up, look, act, wait, look again. It judges nothing.

import type { Step } from "../../contract/browsing/steps.ts";
import { remainingMs } from "../../contract/deadline.ts";
import type { Look } from "../../contract/evidence.ts";
import type { Gathered, StepOutcome, Verification } from "../../contract/workers/browser-task.ts";
import type { EncodedImage, StoredImage } from "../../contract/workers/work.ts";
import { highlight } from "../../vision/highlight.ts";
import { awaitUnlessHeldUp } from "../borrow/held-up.ts";
import { keepInline } from "../capture/keep.ts";
import { type Shot, shoot } from "../capture/shoot.ts";
import { awaitExpectations } from "../expect/await-expectations.ts";
import { openAfterSteps, openBeforeSteps, type Recheck } from "../expect/fresh-page.ts";
import { outlineOf } from "../outline/outline.ts";
import { placedFrames, reread } from "../page/frames.ts";
import { findAll } from "../page/locate.ts";
import { inspect } from "../read/inspect.ts";
import { interestOf } from "../read/interest.ts";
import { beginRecording, keepAnswers, lookAndWatch, type Recording, watchNewDocuments } from "../record/recorder.ts";
import { judgesInterval, recordingSince } from "../record/since-mark.ts";
import { beginAction, settle, stopIfStuck } from "../settle/settle.ts";
import { bytesOf, type Call } from "../steps/call.ts";
import { rest } from "../steps/rest.ts";
import { runSteps } from "../steps/run.ts";
import { filmSteps } from "./filming.ts";
import { openSource } from "./prepare.ts";

/** Kept back from the call's time for the last look, the diff and the report. */
const FOR_THE_ANSWER_MS = 2500;
const AFTER_FAILURE_MS = 1000;
const AFTER_SCROLLING_MS = 2000;
const LISTED_ELEMENTS = 30;
const ACTS_ON_ELEMENT = /^(?:click|dblclick|hover|check|uncheck|fill|type|select|select_text|press_key|drag)$/;

export async function gatherEvidence(
  call: Call,
  verification: Verification,
  outcomes: StepOutcome[],
): Promise<Gathered> {
  const { setupSteps, expect, mask, recheck, sparesPictures } = verification;
  const { steps } = call.task;
  const interest = interestOf(expect, mask);
  await keepAnswers(call);
  // Without steps the load itself is judged.
  if (steps.length === 0) await watchNewDocuments(call, interest);
  await openSource(call);
  if (steps.length > 0) await watchNewDocuments(call, interest);

  // An action begins before the look that precedes it, so that no tick of a clock falls between the two.
  if (setupSteps > 0) await beginAction(call);
  const loaded = setupSteps > 0 ? await lookAndWatch(call, interest) : undefined;
  let failed = await runSteps(call, outcomes, 0, setupSteps);
  await rest(call);
  // What is under way between two calls is part of what is judged, and must not be cut off.
  if (!judgesInterval(call)) await stopIfStuck(call);
  const fresh = recheck && !failed ? await openBeforeSteps(call, recheck, mask) : undefined;
  if (!failed) await scrollToTarget(call, steps[setupSteps]);
  using film = await filmSteps(call);
  if (steps.length > setupSteps) await beginAction(call);
  const mark = judgesInterval(call) ? call.earlier?.mark : undefined;
  const looking = judgesInterval(call)
    ? recordingSince(call, mark, interest)
    : beginRecording(call, { interest, firstStep: setupSteps, stepCount: steps.length, loaded });
  const shootFirst = () => firstShot(call, mask, mark?.screen);
  const shooting = sparesPictures
    ? looking.then(({ before }) => (hangsOnPixels(expect, before) ? shootFirst() : undefined))
    : shootFirst();
  const [begun, first] = await Promise.all([looking, shooting]);
  const recording = { ...begun, earlier: call.earlier?.stands ? call.earlier.mark?.memory : undefined };
  const before = first && keepInline(call.workspace, first.image);

  failed ??= await runSteps(call, outcomes, setupSteps, steps.length);
  return await conclude(call, verification, { recording, first, before, fresh, film, failed: failed !== undefined });
}

/** All that was made ready before the action, which has now ended. */
export interface Acted {
  recording: Recording;
  first?: Shot;
  before?: StoredImage;
  fresh?: Recheck;
  film?: Awaited<ReturnType<typeof filmSteps>>;
  failed: boolean;
}

export async function conclude(
  call: Call,
  { expect, timeoutSec, mask, listElements, allow, outlineTokens }: Verification,
  { recording, first, before, fresh, film, failed }: Acted,
): Promise<Gathered> {
  // A recheck needs its share of the time that is left.
  const waitMs = Math.min(
    failed ? AFTER_FAILURE_MS : timeoutSec * 1000,
    timeoutSec * 1000,
    spareMs(call) / (fresh ? 2 : 1),
  );
  const wanted = {
    expect,
    allow,
    mask,
    screen: first?.image,
    readImage: (reference: string) => bytesOf(call, reference),
    until: Date.now() + waitMs,
    once: failed,
  };
  const awaitEnding = call.page.borrowed ? awaitUnlessHeldUp : awaitExpectations;
  const { evidence, shot, compared, isHeldUp } = await awaitEnding(call, recording, wanted);
  const filmed = await film?.end();
  const latest = Date.now() + spareMs(call);
  const until = Math.min(latest, Date.now() + (failed ? 0 : timeoutSec * 1000));
  const again = !fresh || isHeldUp ? undefined : await openAfterSteps(call, fresh, evidence, { until, latest });

  return {
    evidence,
    recording: filmed,
    pictures: first &&
      before &&
      shot && { before, after: keepInline(call.workspace, shot.image), masked: [...first.masked, ...shot.masked] },
    outline:
      outlineTokens && !isHeldUp
        ? (await outlineOf(call, { maxTokens: outlineTokens, onlyNews: true })).text
        : undefined,
    likenessImages: await Promise.all(
      compared.map(async ({ index, pixels, comparison }) => ({
        index,
        image: call.workspace.putImage(await highlight(pixels, comparison.regions)),
      })),
    ),
    elements: listElements && !isHeldUp ? (await inspect(call, { limit: LISTED_ELEMENTS })).elements : undefined,
    recheck: again && { evidence: again.evidence, image: again.image && call.workspace.putImage(again.image) },
  };
}

/** What is drawn on a canvas shows in no element. */
const hangsOnPixels = (expect: Verification["expect"], { painted }: Look): boolean =>
  painted.some(({ width, height }) => width * height > 0) ||
  expect.some(({ type }) => type === "changed" || type === "looksLike");

/** An `earlier` picture was taken before the mask was known. */
async function firstShot(call: Call, mask: string[], earlier?: EncodedImage): Promise<Shot> {
  if (earlier && mask.length === 0) return { image: earlier, masked: [], unmatched: [] };
  return shoot(call, { mask, undisturbed: true });
}

function spareMs({ deadline }: Call): number {
  const leftMs = remainingMs(deadline);
  return Math.max(leftMs / 2, leftMs - FOR_THE_ANSWER_MS);
}

/** The first step would scroll to its element anyway, and then every pixel would seem to have changed. */
async function scrollToTarget(call: Call, step: Step | undefined): Promise<void> {
  const selector = step && "selector" in step && ACTS_ON_ELEMENT.test(step.action) && step.selector;
  if (!selector) return;
  const scrolled = await reread(call, async () => {
    const match = (await findAll(await placedFrames(call), selector)).find(({ visibility }) => visibility === 2);
    return match?.placed.frame.call("scrollToElement", match.id, true);
  });
  if (scrolled) await settle(call, Date.now() + AFTER_SCROLLING_MS);
}
