// The rules for what counts as work in progress. Pure: facts about the page in, things to wait for out.

import { isOnSocket, isWrite } from "../../evidence/requests.ts";
import type { Activity } from "../../injected/changes/activity.ts";
import { type Entry, isCaused, mayOnlyMeasure } from "../../ledger/ledger.ts";
import { shortUrl } from "../../text/short-url.ts";
import type { Exchange } from "../page/journal.ts";
import { BUDGET } from "./budgets.ts";

export interface Pending {
  what: string;
  /** The outcome depends on it. Anything else is only worth a bounded wait. */
  decisive: boolean;
}

export const [ANIMATION, TIMER] = ["an animation", "a timer"];

const LONG_POLL =
  /\b(?:long-?poll(?:ing)?|poll(?:ing)?|comet|socket\.io|sockjs|signalr|subscribe|listen|watch|stream|sse|hmr|livereload)\b/i;
const ENDLESS_TYPE = /event-stream|ndjson|json-seq|stream\+json|multipart/;

type Request = Exchange & Entry;

export interface Moment {
  now: number;
  /** When the action began; undefined during the load. */
  actionAt?: number;
  pageUrl: string;
  /** All requests so far. */
  requests: Request[];
}

export function pendingRequest(request: Request, moment: Moment): Pending | undefined {
  const { now, actionAt = 0, pageUrl } = moment;
  const { cause, startedAt, reading, method, url } = request;
  if (startedAt < actionAt || cause === "background" || (cause === "incidental" && request.telemetry)) return undefined;
  if (request.gate === "held") return undefined;
  const longest = mayOnlyMeasure(request) ? BUDGET.background : Number.POSITIVE_INFINITY;
  const budget = reading ? longest : Math.min(longest, budgetFor(request, moment));
  return now - startedAt < budget
    ? { what: `${method} ${shortUrl(url, pageUrl)}`, decisive: !Number.isFinite(budget) }
    : undefined;
}

function budgetFor(request: Request, { actionAt, requests }: Moment): number {
  const { type, status, mimeType = "", lastDataAt = 0, startedAt } = request;
  // Many socket messages never get a reply. If the verdict depends on one, the wait lasts until the timeout.
  if (isOnSocket(request)) return request.heardBack ? 0 : request.cause === "action" ? BUDGET.followUp : BUDGET.pause;
  if (type === "Font") return BUDGET.followUp;
  if (type === "Image") return BUDGET.timer;
  // A worker's script belongs to no document, and its end may be reported only to the worker.
  if (type === "Script" && !request.loaderId) return BUDGET.followUp;
  if (type === "Script" || type === "Stylesheet") return Number.POSITIVE_INFINITY;
  if (type === "Document") return request.topLevel || isWrite(request) ? Number.POSITIVE_INFINITY : BUDGET.followUp;
  if (type === "Download") return actionAt === undefined ? 0 : Number.POSITIVE_INFINITY;
  if (type === "Ping") return request.cause === "action" ? Number.POSITIVE_INFINITY : BUDGET.background;
  if (type !== "Fetch" && type !== "XHR") return 0;

  const streams = status !== undefined && ENDLESS_TYPE.test(mimeType);
  if (streams && !isWrite(request)) return 0;
  if (streams || (status !== undefined && !mimeType.includes("json")))
    return Math.min(lastDataAt + BUDGET.pause - startedAt, BUDGET.load);
  if (!isWrite(request) && LONG_POLL.test(new URL(request.url).pathname)) return BUDGET.brief;
  if (actionAt === undefined) return BUDGET.load;
  // A read that follows an answered request or a new page may be a long poll, which no wait would see the end of.
  const isAnsweredAction = (other: Request) =>
    other.startedAt >= actionAt && isCaused(other) && (other.topLevel || isWrite(other)) && other.status !== undefined;
  const follows = requests.some(
    (other) => other !== request && other.startedAt <= startedAt && isAnsweredAction(other),
  );
  return follows && !isWrite(request) ? BUDGET.followUp : Number.POSITIVE_INFINITY;
}

export interface Waiting {
  /** How long this wait has lasted. */
  waitedMs: number;
  afterAction: boolean;
  /** Leave timers to run: the caller wants to see them change the page. */
  ignoreTimers?: boolean;
  hasRequests: boolean;
  /** A write waits for its release, and so may the page's spinner. */
  isHeld?: boolean;
  sinceWorkerMs: number;
  /** The last input's writes, if the server has accepted them all. */
  accepted?: { sentMsAgo: number; ledToThisPage: boolean };
}

export function pendingInDocument(page: Activity, waiting: Waiting): Pending[] {
  const soft = (what: string, holds: boolean): Pending[] => (holds ? [{ what, decisive: false }] : []);
  const { waitedMs, afterAction, ignoreTimers, sinceWorkerMs } = waiting;
  const busy = !waiting.isHeld && (page.acting || isLoadingBehindSpinner(page, waiting)) ? page.busy : [];
  return [
    ...busy.map((element) => ({ what: `the busy indicator ${element}`, decisive: true })),
    ...soft(TIMER, !ignoreTimers && page.timers.some((dueInMs) => dueInMs < horizon(page))),
    ...soft(
      "a script's animation",
      !ignoreTimers && page.loops.some((loop) => isLoopWorthWaiting(loop, page, waiting)),
    ),
    ...soft(ANIMATION, !ignoreTimers && afterAction && page.animationsMs.some((left) => left < BUDGET.background)),
    ...soft("a progress bar", !ignoreTimers && page.sinceProgressMs < BUDGET.pause && page.loops.length > 0),
    ...soft("a worker", !ignoreTimers && page.awaitsWorker && sinceWorkerMs < BUDGET.pause && waitedMs < BUDGET.load),
    ...soft("an image", page.imagesLoading > 0 && (!afterAction || waitedMs < BUDGET.followUp)),
    ...soft("changes to the page", waitedMs < BUDGET.background && mayChangeAgain(page, waiting)),
  ];
}

/** The writes are accepted, and the page has drawn their result, or is the one that they led to. */
const showsResult = ({ sinceResultMs }: Activity, { accepted }: Waiting): boolean =>
  accepted !== undefined && (accepted.ledToThisPage || sinceResultMs < accepted.sentMsAgo);

/** A result needs no quiet window. A new document does, since nothing tells which of its changes is the result. */
function mayChangeAgain(page: Activity, waiting: Waiting): boolean {
  if (showsResult(page, waiting) && !waiting.accepted?.ledToThisPage) return page.changedInFrame;
  return page.changing || (waiting.afterAction && page.sinceChangeMs < BUDGET.quiet);
}

/** At load, a spinner with nothing behind it that could end it is decoration. */
function isLoadingBehindSpinner(
  { timers, loops }: Activity,
  { waitedMs, ignoreTimers, hasRequests }: Waiting,
): boolean {
  if (ignoreTimers) return false;
  if (timers.length > 0) return true;
  return waitedMs < (hasRequests || loops.length > 0 ? BUDGET.load : BUDGET.brief);
}

const horizon = ({ acting, domChanged }: Activity): number => (acting && !domChanged ? BUDGET.load : BUDGET.timer);

/** A loop turns ambient after two seconds at most, so none of this can hold for ever. */
function isLoopWorthWaiting(loop: Activity["loops"][number], page: Activity, waiting: Waiting): boolean {
  const { ambient, ageMs, periodMs, did } = loop;
  const hasIdled = did === "nothing" && ageMs > periodMs + BUDGET.quiet;
  if (ambient || (hasIdled && showsResult(page, waiting))) return false;
  if (page.acting) return periodMs < BUDGET.timer;
  const animates = periodMs <= 50 && (page.sinceChangeMs < 150 || page.hasCanvas);
  return animates || (periodMs <= BUDGET.brief && ageMs < BUDGET.brief);
}
