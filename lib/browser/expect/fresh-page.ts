// The browser's half of `recheck`: loads one URL again, out of sight, before the steps and after them.

import { deadlineAt, pause } from "../../contract/deadline.ts";
import { ApiError } from "../../contract/errors.ts";
import type { Evidence, RecheckEvidence } from "../../contract/evidence.ts";
import type { Verification } from "../../contract/workers/browser-task.ts";
import type { EncodedImage } from "../../contract/workers/work.ts";
import { assess } from "../../verdict/waiting.ts";
import { shoot } from "../capture/shoot.ts";
import { openPage } from "../open/open-page.ts";
import { inSidePage } from "../open/side-page.ts";
import { StepFailure } from "../page/visit.ts";
import type { ContextVisit } from "../pool/context.ts";
import { interestOf } from "../read/interest.ts";
import { beginRecording, watchNewDocuments } from "../record/recorder.ts";
import { type Stored, seed, storageAfter, storedBy, unfiltered } from "./fresh-storage.ts";
import { lookWhenStill } from "./still-page.ts";

export interface Recheck extends RecheckEvidence {
  mask: string[];
  /** What the caller's tab had stored before the steps. */
  stored?: Stored;
}

const BETWEEN_TRIES_MS = 500;

export async function openBeforeSteps(
  visit: ContextVisit,
  { url: named, expect }: NonNullable<Verification["recheck"]>,
  mask: string[],
): Promise<Recheck> {
  const here = visit.page.tab.url;
  const url = URL.parse(named ?? here, here)?.href ?? named ?? here;
  const recheck = { url, expect, mask, stored: await storedBy(visit, visit.page.owner.mayEmulate) };
  if (!url.startsWith("http")) return { ...recheck, error: "it is not an http or https URL; give recheck a url" };
  const fresh = await openFreshPage(visit, recheck, { stored: unfiltered(recheck.stored) });
  return "error" in fresh ? { ...recheck, ...fresh } : { ...recheck, before: fresh.evidence };
}

/** Opens the page again and again, until it shows what is expected or `until` has come. */
export async function openAfterSteps(
  visit: ContextVisit,
  recheck: Recheck,
  action: Evidence,
  time: { until: number; latest: number },
): Promise<{ evidence: RecheckEvidence; image?: EncodedImage }> {
  const { mask: _, stored: earlier, ...evidence } = recheck;
  if (!evidence.before) return { evidence };
  const stored = await storageAfter(visit, action, recheck.expect, earlier);
  evidence.sharesStorage = !stored?.databases;
  const bounded = { ...visit, deadline: deadlineAt(time.latest, visit.deadline.signal) };
  let last: Opened | undefined;
  for (;;) {
    // The first try may come from the cache, so it must not be the final one.
    const uncached = last !== undefined;
    const fresh = await openFreshPage(bounded, recheck, { stored, screenshot: true, uncached });
    visit.deadline.signal.throwIfAborted();
    if ("error" in fresh && !last) return { evidence: { ...evidence, ...fresh } };
    if (!("error" in fresh)) last = fresh;
    const holds = last && !assess(last.evidence, recheck.expect).failure;
    if (holds || "error" in fresh || (uncached && Date.now() + BETWEEN_TRIES_MS >= time.until))
      return { evidence: { ...evidence, after: last?.evidence }, image: last?.image };
    await pause(visit.deadline, BETWEEN_TRIES_MS);
  }
}

interface Opened {
  evidence: Evidence;
  image?: EncodedImage;
}

async function openFreshPage(
  visit: ContextVisit,
  { url, expect, mask }: Recheck,
  { stored, screenshot, uncached = false }: { stored?: Stored; screenshot?: boolean; uncached?: boolean },
): Promise<Opened | { error: string }> {
  const interest = interestOf(expect, mask);
  try {
    return await inSidePage(
      visit,
      async (lent) => {
        // A click on a consent banner would be an action of ours.
        const side = { ...lent, gathersEvidence: true };
        const { session } = side.page.tab;
        side.page.acceptsDialogs = false;
        await Promise.all([
          watchNewDocuments(side, interest),
          session.send("Network.setCacheDisabled", { cacheDisabled: uncached }),
          stored && seed(side.page.tab, stored),
        ]);
        await openPage(side, url);
        const recording = await beginRecording(side, { interest, firstStep: 0, stepCount: 0 });
        const evidence = await lookWhenStill(side, recording);
        const shot = screenshot ? await shoot(side, { mask, undisturbed: true }) : undefined;
        // Only the state that it comes to counts, and not what it showed on the way.
        const before = { ...evidence.before, passages: [] };
        return { evidence: { ...evidence, before, sightings: [] }, image: shot?.image };
      },
      stored?.databases !== undefined,
    );
  } catch (error) {
    if (error instanceof ApiError || error instanceof StepFailure) return { error: error.message };
    throw error;
  }
}
