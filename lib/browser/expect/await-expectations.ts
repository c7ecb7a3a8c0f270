// Waits until the page is done and the expectations hold or cannot, or the time is up, and takes the final look.

import type { Comparison } from "../../contract/browsing/diff.ts";
import type { Expectation, ExpectationOf } from "../../contract/browsing/expectations.ts";
import type { Allowance, Check } from "../../contract/browsing/verify.ts";
import type { Evidence, Look } from "../../contract/evidence.ts";
import type { EncodedImage } from "../../contract/workers/work.ts";
import { ambientBoxes } from "../../evidence/places.ts";
import { isOwn, isWrite } from "../../evidence/requests.ts";
import { hasFailedForGood } from "../../verdict/decided.ts";
import { checkAll } from "../../verdict/expectations/checks.ts";
import { describeFailure } from "../../verdict/explain/wording.ts";
import { claimsUnsentSave } from "../../verdict/proof.ts";
import { sceneOf } from "../../verdict/scene.ts";
import { compare } from "../../vision/compare.ts";
import { decode, type Pixels } from "../../vision/decode.ts";
import { changedRegions } from "../../vision/regions.ts";
import { type Shot, shoot } from "../capture/shoot.ts";
import { inEveryFrame } from "../page/frames.ts";
import { holds, StepFailure, type Visit } from "../page/visit.ts";
import type { View } from "../read/look.ts";
import { endRecording, type Recording } from "../record/recorder.ts";
import { PATIENCE } from "../settle/pending.ts";
import { askPixels } from "./ask-pixels.ts";

export interface Wanted {
  expect: Expectation[];
  allow?: Allowance[];
  mask: string[];
  /** The viewport when the recording began. Without it, no picture is taken at the end either. */
  screen?: EncodedImage;
  /** Gives the bytes of a `looksLike` baseline. */
  readImage(reference: string): Promise<Buffer>;
  until: number;
  /** The expectations are not waited for, as after a failed step. */
  once?: boolean;
}

export interface Ending {
  evidence: Evidence;
  /** What the first expectation that does not hold found instead. */
  failure?: string;
  checks: Check[];
  shot?: Shot;
  /** The page could not be looked at again. */
  isHeldUp?: boolean;
  /** For each `looksLike`, the pixels that were compared. */
  compared: { index: number; pixels: Pixels; comparison: Comparison }[];
}

const LOOK_AGAIN_MS = 100;

export async function awaitExpectations(visit: Visit, recording: Recording, wanted: Wanted): Promise<Ending> {
  const { expect, allow, until, once } = wanted;
  const { journal } = visit.page;
  for (;;) {
    const { evidence, view, settledAt } = await endRecording(visit, recording, until);
    const last = once || settledAt >= until;
    const isDecided = !last && hasFailedForGood(evidence, expect, allow);
    if (last || isDecided || isWorthPictures(expect, evidence)) {
      const ending = await confirm(visit, wanted, view, evidence);
      if (last) return ending;
      if (isDecided || ending.checks.every(({ passed }) => passed)) {
        const graceMs = (await mayYetSave(visit, evidence)) ? PATIENCE.autosave : 0;
        // The page may have begun something new while we looked.
        const hasResumed = () =>
          journal.requests.some(
            (request) => request.startedAt >= settledAt && isOwn(request, view.look.url) && isWrite(request),
          );
        if (!(await holds(visit, Math.min(until, settledAt + graceMs), hasResumed))) return ending;
      }
    }
    await journal.news(Math.min(Math.max(LOOK_AGAIN_MS, Date.now() - settledAt), Math.max(0, until - Date.now())));
  }
}

/** `settle` waits for an autosave's timer only if it saw that timer start. */
async function mayYetSave(visit: Visit, evidence: Evidence): Promise<boolean> {
  if (!claimsUnsentSave(sceneOf(evidence))) return false;
  return (await inEveryFrame(visit, (frame) => frame.call("hasUnseenTimers"))).includes(true);
}

/** Pictures are taken only once the DOM gives hope, whichever way its doubts may fall. */
function isWorthPictures(expect: Expectation[], evidence: Evidence): boolean {
  const holdsIn = (after: Look) => checkAll(expect, sceneOf({ ...evidence, after })).map(({ passed }) => passed);
  const passages = evidence.after.passages.map((passage) => ({ ...passage, doubtful: undefined }));
  const asSeen = holdsIn(evidence.after);
  if (asSeen.every(Boolean)) return true;
  const atBest = holdsIn({ ...evidence.after, passages });
  return expect.every(
    ({ type }, index) => type === "changed" || type === "looksLike" || asSeen[index] || atBest[index],
  );
}

async function confirm(visit: Visit, wanted: Wanted, view: View, evidence: Evidence): Promise<Ending> {
  const { expect, mask, screen } = wanted;
  const shot = screen && (await shoot(visit, { mask, undisturbed: true }));
  for (const expectation of expect)
    await askPixels(visit, view, evidence, expectation, shot?.masked.length === 0 ? shot.image : undefined);
  const compared: Ending["compared"] = [];
  for (const [index, expectation] of expect.entries()) {
    if (expectation.type !== "looksLike") continue;
    const result = await compareWithBaseline(visit, expectation, wanted);
    evidence.likeness.push({ index, comparison: result?.comparison });
    if (result) compared.push({ index, ...result });
  }
  const regions =
    screen && shot && expect.some(({ type }) => type === "changed")
      ? changedRegions(await decode(screen.bytes), await decode(shot.image.bytes), {
          ignore: [...ambientBoxes(evidence), ...shot.masked],
        })
      : [];
  const checks = checkAll(expect, sceneOf(evidence, regions));
  const failed = checks.find(({ passed }) => !passed);
  return { evidence, shot, compared, checks, failure: failed && describeFailure(failed) };
}

async function compareWithBaseline(
  visit: Visit,
  { baseline, within, fullPage, threshold, ignore = [] }: ExpectationOf<"looksLike">,
  { mask, readImage }: Wanted,
) {
  const shot = await shoot(visit, { selector: within, fullPage, mask, timeout: 0 }).catch((error: unknown) => {
    if (error instanceof StepFailure) return undefined;
    throw error;
  });
  if (!shot) return undefined;
  const [expected, pixels] = await Promise.all([
    decode(await readImage(baseline), "baseline"),
    decode(shot.image.bytes),
  ]);
  return { pixels, comparison: compare(expected, pixels, { threshold, ignore: [...ignore, ...shot.masked] }) };
}
