// The browser's half of a verification, whoever acts and whoever owns the page: open, set up, look, act, wait, look again.

import { remainingMs } from "../../contract/deadline.ts";
import type { Look } from "../../contract/evidence.ts";
import type { Gathered, Verification } from "../../contract/workers/browser-task.ts";
import type { EncodedImage, StoredImage } from "../../contract/workers/work.ts";
import { AUDITED } from "../../evidence/audited.ts";
import { decodeAndKeep } from "../../vision/decode.ts";
import { highlight } from "../../vision/highlight.ts";
import { awaitUnlessHeldUp } from "../borrow/held-up.ts";
import { measureScreen } from "../borrow/screen.ts";
import { keepInline } from "../capture/keep.ts";
import { type Shot, shoot } from "../capture/shoot.ts";
import { inBackground } from "../cdp/commands.ts";
import { awaitExpectations } from "../expect/await-expectations.ts";
import { awaitReaction } from "../expect/await-reaction.ts";
import { openAfterSteps, openBeforeSteps, type Recheck } from "../expect/fresh-page.ts";
import { hasGate } from "../gate/control.ts";
import { outlineOf } from "../outline/outline.ts";
import { reread } from "../page/frames.ts";
import { inspect } from "../read/inspect.ts";
import { interestOf } from "../read/interest.ts";
import { beginRecording, keepAnswers, lookAndWatch, type Recording } from "../record/recorder.ts";
import { judgesInterval, recordingSince } from "../record/since-mark.ts";
import { bytesOf, type Call, closesAfter } from "../steps/call.ts";
import type { Actor } from "./actor.ts";
import { explainErrors } from "./diagnosis/explain.ts";
import { settingsOf } from "./prepare.ts";
import { recordVideo, type StepsVideo } from "./record-video.ts";

/** Reserved from the call's time for the last look, the diff and the report. */
const FOR_THE_ANSWER_MS = 2500;
const AFTER_FAILURE_MS = 1000;
const LISTED_ELEMENTS = 30;

export async function gatherEvidence(actor: Actor, verification: Verification): Promise<Gathered> {
  const { expect, mask, recheck, timeoutSec } = verification;
  const interest = interestOf(expect, mask);
  if (verification.audit) interest.elements.push(...Object.values(AUDITED));
  const loaded = await actor.withCall(async (call) => {
    await keepAnswers(call);
    await actor.open(call, interest);
    if (!actor.setup) return undefined;
    // An action begins before the look that precedes it, so that no tick of a clock falls between the two.
    await actor.beginAction(call);
    return lookAndWatch(call, interest);
  });
  const setupFailed = (await actor.setup?.()) ?? false;

  const fresh = await actor.withCall(async (call) => {
    await actor.rest(call);
    if (setupFailed) return undefined;
    const opened = recheck && (await openBeforeSteps(call, recheck, mask));
    await actor.aim?.(call);
    return opened;
  });
  using video = await actor.withCall(recordVideo);
  const start = await actor.withCall(async (call) => {
    const terms = { ...actor.countSteps(), interest, loaded };
    if (actor.act) await actor.beginAction(call);
    return firstLook(call, verification, terms);
  });

  const failed = setupFailed || ((await actor.act?.()) ?? false);
  return await actor.withCall(
    (call) => conclude(call, verification, { ...start, fresh, video, failed }),
    2000 * timeoutSec,
  );
}

/** The page just before the action. */
interface Start {
  recording: Recording;
  first?: Shot;
  before?: StoredImage;
}

async function firstLook(
  call: Call,
  { expect, mask, skipsScreenshots }: Verification,
  terms: Omit<Recording, "before">,
): Promise<Start> {
  const { page, earlier, workspace } = call;
  const mark = judgesInterval(call) ? earlier?.mark : undefined;
  const isAsLeft = earlier?.keepsPage && earlier.setUpWith === settingsOf(call.task) && !terms.loaded;
  function take(): Promise<[Recording, Shot | undefined]> {
    const looking = judgesInterval(call)
      ? recordingSince(call, mark, terms.interest)
      : beginRecording(call, terms, isAsLeft);
    const shootFirst = () => firstShot(call, mask, mark?.screen);
    const shooting = skipsScreenshots
      ? looking.then(({ before }) => (hangsOnPixels(expect, before) ? shootFirst() : undefined))
      : shootFirst();
    return Promise.all([looking, shooting]);
  }
  const taken = await take();
  // Where the screen is not of our choosing, only a screenshot tells its scale, by which boxes are measured.
  const image = !page.owner.mayEmulate && !mark?.screen && taken[1]?.image;
  const [begun, first] = image && (await reread(call, () => measureScreen(call, image))) ? await take() : taken;
  // Another thread does this during the action, and a diff in this process finds it done.
  if (first && image) inBackground(decodeAndKeep(first.image.bytes));
  return {
    recording: { ...begun, earlier: earlier?.keepsPage ? earlier.mark?.memory : undefined },
    first,
    before: first && keepInline(workspace, first.image),
  };
}

interface Acted extends Start {
  fresh?: Recheck;
  video?: StepsVideo;
  failed: boolean;
}

async function conclude(
  call: Call,
  { expect, timeoutSec, mask, listElements, allow, outlineTokens, audit }: Verification,
  { recording, first, before, fresh, video, failed }: Acted,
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
    afterwards: closesAfter(call) ? ("closes" as const) : ("stays" as const),
  };
  const awaitEnding = call.page.owner.mayInterrupt && !hasGate(call.context) ? awaitExpectations : awaitUnlessHeldUp;
  const { evidence, shot, compared, isHeldUp } = await (audit
    ? awaitReaction(call, recording, wanted, awaitEnding)
    : awaitEnding(call, recording, wanted));
  const recorded = await video?.end();
  if (!isHeldUp) await explainErrors(call, evidence);
  const latest = Date.now() + spareMs(call);
  const until = Math.min(latest, Date.now() + (failed ? 0 : timeoutSec * 1000));
  const again =
    !fresh ||
    isHeldUp ||
    (evidence.requests.some(({ gate }) => gate === "held" || gate === "blocked") && !call.options.fault)
      ? undefined
      : await openAfterSteps(call, fresh, evidence, { until, latest });

  return {
    evidence,
    recording: recorded,
    screenshots: first &&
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

/** An `earlier` screenshot was taken before the mask was known. */
async function firstShot(call: Call, mask: string[], earlier?: EncodedImage): Promise<Shot> {
  if (earlier && mask.length === 0) return { image: earlier, masked: [], unmatched: [] };
  return shoot(call, { mask, undisturbed: true });
}

function spareMs({ deadline }: Call): number {
  const leftMs = remainingMs(deadline);
  return Math.max(leftMs / 2, leftMs - FOR_THE_ANSWER_MS);
}
