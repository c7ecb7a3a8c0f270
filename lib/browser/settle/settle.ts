// Knows when a page is done. `waitUntil: auto`, the steps, `wait_for_change` and `/verify` all ask here.

import type { Activity } from "../../injected/changes/activity.ts";
import { isCaused, mayOnlyMeasure } from "../../ledger/ledger.ts";
import { LATE, unlessGone, within } from "../cdp/commands.ts";
import { inEveryFrame } from "../page/frames.ts";
import type { Exchange } from "../page/journal.ts";
import { ledgerNow } from "../page/ledger.ts";
import { isNavigating, waitsForRelease } from "../page/tab.ts";
import type { Visit } from "../page/visit.ts";
import { BUDGET } from "./budgets.ts";
import { ANIMATION, type Pending, pendingInDocument, pendingRequest, TIMER, type Waiting } from "./pending.ts";

const POLL_MS = 25;
const EAGER_MS = 300;
/** A page that has not answered in this long is busy running a script. */
const ANSWERS_WITHIN_MS = 1500;

export interface Settled {
  /** What was still going on when the time ran out. Empty if the page is done. */
  pending: Pending[];
  /** The page is done, but part of it never rests: a clock, a ticker. */
  keepsMoving: boolean;
}

/** Waits for what the load or the action started, and answers at once when nothing is pending. */
export async function settle(visit: Visit, until: number, ignoreTimers = false): Promise<Settled> {
  const { page, deadline } = visit;
  const startedAt = Date.now();
  for (;;) {
    deadline.signal.throwIfAborted();
    if (waitsForRelease(page.journal)) return { pending: [], keepsMoving: false };
    const last = Date.now() >= until;
    const outside = pendingOutside(visit);
    const canAsk = !isNavigating(page.tab) && (outside.length === 0 || last);
    const askedAt = Date.now();
    const inside = canAsk ? await askPage(visit, Math.max(until - Date.now(), ANSWERS_WITHIN_MS)) : [];
    const waiting: Waiting = {
      waitedMs: Date.now() - startedAt,
      afterAction: page.journal.actionAt !== undefined,
      ignoreTimers,
      isHeld: page.journal.held.size > 0,
      hasRequests: page.journal.inFlight.size > 0,
      sinceWorkerMs: page.journal.startingWorkers > 0 ? 0 : Date.now() - page.journal.workerActiveAt,
      accepted: canAsk ? acceptedWrites(visit) : undefined,
    };
    const pending =
      inside === LATE
        ? [{ what: "a script that does not return", decisive: true }]
        : [
            ...(canAsk ? pendingOutside(visit) : outside),
            ...inside.flatMap((page) => pendingInDocument(page, waiting)),
          ];
    const answered = inside !== LATE && inside.length > 0;
    if (last || (pending.length === 0 && answered && !madeRequestSince(visit, askedAt)))
      return { pending, keepsMoving: answered && inside.some(keepsMoving) };
    if (page.owner.mayEmulate && pending.length > 0)
      await within(ANSWERS_WITHIN_MS, skipAhead(visit, pending, waiting));
    // Asking waits for a frame, which is pause enough while the page may be about to finish.
    const pauseMs = canAsk && Date.now() - startedAt < EAGER_MS ? 0 : POLL_MS;
    await page.journal.news(Math.min(pauseMs, until - Date.now()));
  }
}

/**
 * Brings about now what only the clock holds back. Timers are run only on the page that an accepted write has led to:
 * on the page that sent it, one may be giving the server time before it reads the result back.
 */
async function skipAhead(visit: Visit, pending: Pending[], { accepted }: Waiting): Promise<void> {
  const areAll = (kind: string) => pending.every(({ what }) => what === kind);
  if (areAll(ANIMATION)) await inEveryFrame(visit, (frame) => frame.call("skipShortAnimations"));
  if (areAll(TIMER) && accepted?.ledToThisPage)
    await inEveryFrame(visit, (frame) => frame.call("skipToLoadTimer", BUDGET.timer));
}

/** A quick request can come and go while we wait for a frame, and the page has yet to act on its answer. */
function madeRequestSince({ page }: Visit, since: number): boolean {
  const isNew = ({ startedAt, type }: Exchange) => startedAt >= since && /Fetch|XHR|Script/.test(type);
  return page.journal.requests.some(isNew) && ledgerNow(page).requests.some((each) => isNew(each) && isCaused(each));
}

function acceptedWrites({ page }: Visit): Waiting["accepted"] {
  const inputAt = page.journal.inputs.at(-1)?.at;
  if (inputAt === undefined) return undefined;
  const writes = ledgerNow(page).writes.filter((each) => each.startedAt >= inputAt && !mayOnlyMeasure(each));
  const last = writes.at(-1);
  if (!last || writes.some(({ state }) => state !== "accepted")) return undefined;
  return { sentMsAgo: Date.now() - last.startedAt, ledToThisPage: page.tab.arrivedAt >= last.startedAt };
}

const keepsMoving = (page: Activity): boolean => page.loops.length > 0 && page.sinceLoopChangeMs < 250;

function askPage(visit: Visit, timeoutMs: number): Promise<Activity[] | typeof LATE> {
  const topId = visit.page.tab.id;
  // Frames out of view, and those without scripts, draw no frames to wait for.
  return within(
    timeoutMs,
    inEveryFrame(visit, (frame) => frame.call("activity", frame.id === topId)),
  );
}

/** What can be known without asking the page: navigations and requests. */
export function pendingOutside({ page }: Visit): Pending[] {
  const { tab, journal } = page;
  const now = Date.now();
  const open = new Set(journal.inFlight.values().map(({ id }) => id));
  const entries = open.size > 0 ? ledgerNow(page).requests : [];
  const moment = { now, actionAt: journal.actionAt, pageUrl: tab.url, requests: entries };
  const requests = entries.flatMap((request) => (open.has(request.id) && pendingRequest(request, moment)) || []);
  for (const { step, state, name } of journal.downloads)
    if (step >= 0 && state === "running") requests.push({ what: `the download ${name}`, decisive: true });
  if (page.isOpeningTab || isNavigating(tab))
    return requests.length > 0 ? requests : [{ what: "a navigation", decisive: true }];
  const arrivedByItself = tab.url.startsWith("http") && tab.arrivedAt >= (journal.actionAt ?? 0);
  if (arrivedByItself && !tab.parsedAt && !tab.loadedAt) return [...requests, { what: "the document", decisive: true }];
  const awaitsLoad = arrivedByItself && !tab.loadedAt && now - (tab.parsedAt ?? now) < BUDGET.followUp;
  return awaitsLoad ? [...requests, { what: "the load event", decisive: false }] : requests;
}

export const listPending = (pending: Pending[]): string =>
  [...new Set(pending.map(({ what }) => what))].slice(0, 3).join(", ");

/** From here on, what the page was already doing is ambient: neither a change nor a reason to wait. */
export async function beginAction(visit: Visit): Promise<void> {
  await inEveryFrame(visit, (frame) => frame.call("beginAction"));
  visit.page.journal.actionAt = Date.now();
}

/** Stops loading a page that will not finish, since nothing can be read or drawn while a navigation or a style sheet hangs. */
export async function stopIfStuck({ page: { tab, journal } }: Visit): Promise<void> {
  if (!tab.owner.mayInterrupt || waitsForRelease(journal)) return;
  const blocking = [...journal.inFlight].some(({ type }) => type === "Stylesheet");
  if (!isNavigating(tab) && (tab.parsedAt || !tab.url.startsWith("http")) && !blocking) return;
  await unlessGone(tab.session.send("Page.stopLoading"));
  Object.assign(tab, {
    navigatingUntil: 0,
    parsedAt: tab.parsedAt ?? Date.now(),
    loadedAt: tab.loadedAt ?? Date.now(),
  });
}
