// The browser's half of `recheck`: opens one address afresh, out of sight, before the steps and after them.

import { deadlineAt, pause } from "../../contract/deadline.ts";
import { ApiError } from "../../contract/errors.ts";
import type { Evidence, RecheckEvidence } from "../../contract/evidence.ts";
import type { Verification } from "../../contract/workers/browser-task.ts";
import type { EncodedImage } from "../../contract/workers/work.ts";
import { checkAll } from "../../verdict/expectations/checks.ts";
import { actionWrites, succeeded } from "../../verdict/reading/requests.ts";
import { sceneOf } from "../../verdict/scene.ts";
import { shoot } from "../capture/shoot.ts";
import { openPage } from "../open/open-page.ts";
import { inSidePage } from "../open/side-page.ts";
import { topFrame } from "../page/frames.ts";
import { StepFailure } from "../page/visit.ts";
import type { ContextVisit } from "../pool/context.ts";
import { interestOf } from "../read/interest.ts";
import { beginRecording, endRecording, watchNewDocuments } from "../record/recorder.ts";

type Items = [name: string, value: string][];

interface Stored {
  origin: string;
  session: Items;
  local?: Items;
}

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
  const recheck = { url, expect, mask, stored: await storedBy(visit) };
  if (!url.startsWith("http")) return { ...recheck, error: "it is not a web address; give recheck a url" };
  const fresh = await openAfresh(visit, recheck, { stored: recheck.stored && { ...recheck.stored, local: undefined } });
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
  // The page's own copy of a write that failed must not show, nor be sent again from a queue.
  const now = actionWrites(action).every(succeeded) ? await storedBy(visit) : undefined;
  const stored = now ? { ...now, local: undefined } : earlier;
  const bounded = { ...visit, deadline: deadlineAt(time.latest, visit.deadline.signal) };
  let last: Opened | undefined;
  for (;;) {
    // The first try may be the cache's copy, which must not have the last word.
    const uncached = last !== undefined;
    const fresh = await openAfresh(bounded, recheck, { stored, picture: true, uncached });
    visit.deadline.signal.throwIfAborted();
    if ("error" in fresh && !last) return { evidence: { ...evidence, ...fresh } };
    if (!("error" in fresh)) last = fresh;
    const holds = last && checkAll(recheck.expect, sceneOf(last.evidence)).every(({ passed }) => passed);
    if (holds || "error" in fresh || (uncached && Date.now() + BETWEEN_TRIES_MS >= time.until))
      return { evidence: { ...evidence, after: last?.evidence }, image: last?.image };
    await pause(visit.deadline, BETWEEN_TRIES_MS);
  }
}

async function storedBy(visit: ContextVisit): Promise<Stored | undefined> {
  const { url, error } = visit.page.tab;
  const items = url.startsWith("http") && !error ? await (await topFrame(visit)).call("storage") : undefined;
  return items && { origin: new URL(url).origin, ...items };
}

interface Opened {
  evidence: Evidence;
  image?: EncodedImage;
}

async function openAfresh(
  visit: ContextVisit,
  { url, expect, mask }: Recheck,
  { stored, picture, uncached = false }: { stored?: Stored; picture?: boolean; uncached?: boolean },
): Promise<Opened | { error: string }> {
  const interest = interestOf(expect, mask);
  try {
    return await inSidePage(visit, async (lent) => {
      // A click on a consent banner would be an action of ours.
      const side = { ...lent, gathersEvidence: true };
      const { session } = side.page.tab;
      side.page.acceptsDialogs = false;
      await Promise.all([
        watchNewDocuments(side, interest),
        session.send("Network.setCacheDisabled", { cacheDisabled: uncached }),
        stored && session.send("Page.addScriptToEvaluateOnNewDocument", { source: seeding(stored) }),
        stored?.local && session.send("Network.setBypassServiceWorker", { bypass: true }),
      ]);
      await openPage(side, url);
      const recording = await beginRecording(side, { interest, firstStep: 0, stepCount: 0 });
      const { evidence } = await endRecording(side, recording, Date.now());
      const shot = picture ? await shoot(side, { mask, undisturbed: true }) : undefined;
      // Only the state that it comes to counts, and not what it showed on the way.
      const before = { ...evidence.before, passages: [] };
      return { evidence: { ...evidence, before, sightings: [] }, image: shot?.image };
    });
  } catch (error) {
    if (error instanceof ApiError || error instanceof StepFailure) return { error: error.message };
    throw error;
  }
}

/** Session storage belongs to one tab, so the fresh page gets a copy. With `local`, that copy serves as both stores. */
const seeding = ({ origin, session, local }: Stored): string => `if (location.origin === ${JSON.stringify(origin)}) {
  if (sessionStorage.length === 0)
    for (const [name, value] of ${JSON.stringify([...(local ?? []), ...session])}) sessionStorage.setItem(name, value);
  if (${local !== undefined}) Object.defineProperty(window, "localStorage", { get: () => sessionStorage });
}`;
