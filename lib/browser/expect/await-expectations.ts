// Waits until the page is done and the expectations hold or cannot, or the time is up, and takes the final look.

import type { Comparison } from "../../contract/browsing/diff.ts";
import type { Expectation, ExpectationOf } from "../../contract/browsing/expectations.ts";
import type { Allowance, Check } from "../../contract/browsing/verify.ts";
import type { Evidence } from "../../contract/evidence.ts";
import type { EncodedImage } from "../../contract/workers/work.ts";
import { ambientBoxes } from "../../evidence/places.ts";
import { assess, type Progress } from "../../verdict/waiting.ts";
import { compare } from "../../vision/compare.ts";
import { decode, type Pixels } from "../../vision/decode.ts";
import { changedRegions } from "../../vision/regions.ts";
import { type Shot, shoot } from "../capture/shoot.ts";
import { reread } from "../page/frames.ts";
import { loggedInAction } from "../page/log/console.ts";
import { StepFailure, type Visit } from "../page/visit.ts";
import type { View } from "../read/look.ts";
import { readLayout } from "../read/probes.ts";
import { endRecording, type Recording } from "../record/recorder.ts";
import { finishOpenWork } from "../settle/open-work.ts";
import { askPixels } from "./ask-pixels.ts";

export interface Wanted {
  expect: Expectation[];
  allow?: Allowance[];
  mask: string[];
  /** The viewport when the recording began. Without it, no screenshot is taken at the end either. */
  screen?: EncodedImage;
  /** Gives the bytes of a `looksLike` baseline. */
  readImage(reference: string): Promise<Buffer>;
  until: number;
  /** The expectations are not waited for, as after a failed step. */
  once?: boolean;
  /** A verdict follows, and what becomes of the page after it. Without this, the expectations alone are waited for. */
  afterwards?: "stays" | "closes";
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
const MOST_LOGGED_ERRORS = 10;

const OPEN_TIMER = "a timer that may yet send the save";

export async function awaitExpectations(visit: Visit, recording: Recording, wanted: Wanted): Promise<Ending> {
  const { expect, allow, until, once, afterwards } = wanted;
  for (let isOvertime = false; ; ) {
    const { evidence, view, settledAt } = await endRecording(visit, recording, until);
    await addProbed(visit, expect, evidence);
    const isLast = once || settledAt >= until;
    const { hasFailed, mayHold, awaitsAnswer } = assess(evidence, expect, allow);
    if (isLast || hasFailed || (mayHold && !(awaitsAnswer && afterwards))) {
      const ending = await confirm(visit, wanted, view, evidence);
      const isFinal = once || isOvertime || (isLast && !!ending.failure);
      if (isFinal || (!afterwards && (hasFailed || !ending.failure))) return ending;
      if ((hasFailed || !ending.failure) && !(await hasMoreToShow(visit, recording, wanted, ending, settledAt)))
        return ending;
      isOvertime = isLast;
    }
    const pauseMs = Math.max(LOOK_AGAIN_MS, Date.now() - settledAt);
    await visit.page.journal.news(Math.min(pauseMs, Math.max(0, until - Date.now())));
  }
}

/** The layout is costly to read, so it is read only after the steps. */
async function addProbed(visit: Visit, expect: Expectation[], evidence: Evidence): Promise<void> {
  const { after } = evidence;
  for (const each of expect.filter((expectation) => expectation.type === "layout"))
    after.readings = [...(after.readings ?? []), await reread(visit, () => readLayout(visit, each, after))];
  const logged = loggedInAction(visit.page.journal);
  const isAsked = expect.some(({ type }) => type === "console");
  const errors = logged.lines.filter(({ level }) => level === "error").slice(0, MOST_LOGGED_ERRORS);
  evidence.logged = isAsked ? logged : errors.length > 0 ? { ...logged, lines: errors } : undefined;
}

/** Lets the page's timers run. Unless they send a write or cause a problem, the earlier look is kept: it still has its toast. */
async function hasMoreToShow(
  visit: Visit,
  recording: Recording,
  { expect, allow, until, afterwards }: Wanted,
  { evidence, unsentSave, hasFailed }: Ending & Progress,
  since: number,
): Promise<boolean> {
  const terms = { since, until: hasFailed ? since : until, isLastChance: afterwards === "closes" && !hasFailed };
  const { wrote, ran, isOpen } = await finishOpenWork(visit, { ...terms, claimsSave: unsentSave === "claimed" });
  if (wrote || hasFailed) return wrote;
  if (isOpen && unsentSave) evidence.pending.push(OPEN_TIMER);
  const { sightings, exceptions, dialogs } = visit.page.journal;
  const hasNews = [...sightings, ...exceptions].some(({ at, ambient }) => at >= since && !ambient);
  if (!ran || !(hasNews || dialogs.length > evidence.dialogs.length)) return false;
  const later = await endRecording(visit, recording, Date.now());
  return assess(later.evidence, expect, allow).problems > assess(evidence, expect, allow).problems;
}

async function confirm(visit: Visit, wanted: Wanted, view: View, evidence: Evidence): Promise<Ending & Progress> {
  const { expect, allow, mask, screen } = wanted;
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
  return { evidence, shot, compared, ...assess(evidence, expect, allow, regions) };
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
