// The rules for what counts as work in progress. Pure: facts about the page in, things to wait for out.

import { isForData, isRoutine, isTelemetry, isWrite, POLL_PATH } from "../../evidence/requests.ts";
import type { Activity } from "../../injected/changes/activity.ts";
import { shortUrl } from "../../text/short-url.ts";
import type { Exchange } from "../page/journal.ts";

export interface Pending {
  what: string;
  /** The outcome hangs on it. Anything else is only worth a bounded wait. */
  decisive: boolean;
}

/** How long each kind of work is worth waiting for, in milliseconds. */
export const PATIENCE = {
  timer: 1600,
  /** For a timer that looks as if it sends or saves something, or when nothing else has happened. */
  workingTimer: 4000,
  /** For the timer of an Undo button. */
  undo: 30_000,
  animation: 2000,
  font: 3000,
  /** Images in view are waited for without limit; this is for backgrounds and the rest. */
  image: 1500,
  dataAtLoad: 5000,
  followUpRead: 3000,
  longPoll: 200,
  socketAnswer: 800,
  /** Where a step has written nothing else, so that its message may be the save. Many messages are never answered. */
  socketSave: 2500,
  /** For a worker's answer, once it runs or its request has ended. */
  worker: 600,
  stalledBody: 400,
  /** Between two moves of a progress bar. */
  progress: 600,
  autosave: 2000,
  loadEvent: 3000,
  /** A loop at load may be polling for something to be ready. */
  youngLoop: 300,
  /** Work that we cannot see (storage, workers) usually shows within this after a change. */
  quiet: 40,
} as const;

export const ANIMATION = "an animation";

const LONG_POLL =
  /\b(?:long-?poll(?:ing)?|poll(?:ing)?|comet|socket\.io|sockjs|signalr|subscribe|listen|watch|stream|sse|hmr|livereload)\b/i;
const ENDLESS_TYPE = /event-stream|ndjson|json-seq|stream\+json|multipart/;

export interface Moment {
  now: number;
  /** When the action began; undefined during the load. */
  actionAt?: number;
  pageUrl: string;
  /** All requests so far. */
  requests: Exchange[];
}

export function pendingRequest(request: Exchange, moment: Moment): Pending | undefined {
  const { now, actionAt = 0, pageUrl } = moment;
  if (request.startedAt < actionAt || isTelemetry(request, pageUrl)) return undefined;
  if (isRoutine(request) && !mayCarryAction(request, moment)) return undefined;
  const what = `${request.method} ${shortUrl(request.url, pageUrl)}`;
  const longest = isRoutine(request) ? PATIENCE.autosave : Number.POSITIVE_INFINITY;
  const patience = request.reading ? longest : Math.min(longest, patienceFor(request, moment));
  return now - request.startedAt < patience ? { what, decisive: !Number.isFinite(patience) } : undefined;
}

/** Where the action has written nothing itself, the first write of an older timer may be the page's autosave. */
function mayCarryAction(request: Exchange, { actionAt, pageUrl, requests }: Moment): boolean {
  if (actionAt === undefined || !isWrite(request) || POLL_PATH.test(shortUrl(request.url))) return false;
  const writes = requests.filter(
    (other) => other.startedAt >= actionAt && isWrite(other) && !isTelemetry(other, pageUrl),
  );
  return writes[0] === request && writes.every(isRoutine);
}

function patienceFor(request: Exchange, { actionAt, requests }: Moment): number {
  const { type, status, mimeType = "", lastDataAt = 0, startedAt } = request;
  if (type === "WebSocket") return patienceForMessage(request, requests);
  if (type === "Font") return PATIENCE.font;
  if (type === "Image") return PATIENCE.image;
  // A worker's script belongs to no document, and its end may be told only to the worker.
  if (type === "Script" && !request.loaderId) return PATIENCE.followUpRead;
  if (type === "Script" || type === "Stylesheet") return Number.POSITIVE_INFINITY;
  if (type === "Document")
    return request.topLevel || isWrite(request) ? Number.POSITIVE_INFINITY : PATIENCE.followUpRead;
  if (type === "Download") return actionAt === undefined ? 0 : Number.POSITIVE_INFINITY;
  if (type === "Ping") return PATIENCE.autosave;
  if (type !== "Fetch" && type !== "XHR") return 0;

  const streams = status !== undefined && ENDLESS_TYPE.test(mimeType);
  if (streams && !isWrite(request)) return 0;
  if (streams || (status !== undefined && !mimeType.includes("json")))
    return Math.min(lastDataAt + PATIENCE.stalledBody - startedAt, PATIENCE.dataAtLoad);
  if (!isWrite(request) && LONG_POLL.test(new URL(request.url).pathname)) return PATIENCE.longPoll;
  if (actionAt === undefined) return PATIENCE.dataAtLoad;
  // A read that follows an answered request or a new page may be a long poll, which no wait would see the end of.
  const isAnsweredAction = (other: Exchange) =>
    other.startedAt >= actionAt && !other.ambient && (other.topLevel || isWrite(other)) && other.status !== undefined;
  const follows = requests.some(
    (other) => other !== request && other.startedAt <= startedAt && isAnsweredAction(other),
  );
  return follows && !isWrite(request) ? PATIENCE.followUpRead : Number.POSITIVE_INFINITY;
}

function patienceForMessage(message: Exchange, requests: Exchange[]): number {
  const writes = requests.filter((other) => other.step === message.step && isWrite(other) && isForData(other));
  const first = writes.every((other) => other.type === "WebSocket" || isRoutine(other) || other.tracker)
    ? writes.find(({ type }) => type === "WebSocket")
    : undefined;
  return Math.max(PATIENCE.socketAnswer, (first?.startedAt ?? 0) + PATIENCE.socketSave - message.startedAt);
}

export interface Waiting {
  /** How long this wait has lasted. */
  waitedMs: number;
  afterAction: boolean;
  /** Leave timers to run: the caller wants to see them change the page. */
  ignoreTimers?: boolean;
  hasRequests: boolean;
  /** The action has sent a write. */
  hasWritten: boolean;
  sinceWorkerMs: number;
}

export function pendingInDocument(page: Activity, waiting: Waiting): Pending[] {
  const soft = (what: string, holds: boolean): Pending[] => (holds ? [{ what, decisive: false }] : []);
  const { waitedMs, afterAction, ignoreTimers, sinceWorkerMs } = waiting;
  const busy = page.acting || isLoadingBehindSpinner(page, waiting) ? page.busy : [];
  return [
    ...busy.map((element) => ({ what: `the busy indicator ${element}`, decisive: true })),
    ...(holdsBackWrite(page, waiting)
      ? [{ what: "the end of the time to undo, with nothing sent", decisive: true }]
      : []),
    ...soft("a timer", !ignoreTimers && page.timers.some((timer) => timer.dueInMs < horizon(timer.mayWork, page))),
    ...soft("a script's animation", !ignoreTimers && page.loops.some((loop) => isLoopWorthWaiting(loop, page))),
    ...soft(ANIMATION, !ignoreTimers && afterAction && page.animationsMs.some((left) => left < PATIENCE.animation)),
    ...soft("a progress bar", !ignoreTimers && page.sinceProgressMs < PATIENCE.progress && page.loops.length > 0),
    ...soft(
      "a worker",
      !ignoreTimers && page.awaitsWorker && sinceWorkerMs < PATIENCE.worker && waitedMs < PATIENCE.dataAtLoad,
    ),
    ...soft("an image", page.imagesLoading > 0 && (!afterAction || waitedMs < PATIENCE.followUpRead)),
    ...soft(
      "changes to the page",
      waitedMs < PATIENCE.animation && (page.changing || (afterAction && page.sinceChangeMs < PATIENCE.quiet)),
    ),
  ];
}

/** Many apps show a change at once, and send it only when its Undo button goes. */
const holdsBackWrite = ({ offersUndo, timers }: Activity, { hasWritten, ignoreTimers }: Waiting): boolean =>
  offersUndo && !hasWritten && !ignoreTimers && timers.some(({ dueInMs }) => dueInMs < PATIENCE.undo);

/** At load, a spinner with nothing behind it that could end it is decoration. */
function isLoadingBehindSpinner(
  { timers, loops }: Activity,
  { waitedMs, ignoreTimers, hasRequests }: Waiting,
): boolean {
  if (ignoreTimers) return false;
  if (timers.length > 0) return true;
  return waitedMs < (hasRequests || loops.length > 0 ? PATIENCE.dataAtLoad : PATIENCE.youngLoop);
}

const horizon = (mayWork: boolean, { acting, domChanged }: Activity): number =>
  acting && (mayWork || !domChanged) ? PATIENCE.workingTimer : PATIENCE.timer;

/** A loop turns ambient after two seconds at most, so none of this can hold for ever. */
function isLoopWorthWaiting({ ambient, ageMs, periodMs }: Activity["loops"][number], page: Activity): boolean {
  if (ambient) return false;
  if (page.acting) return periodMs < PATIENCE.timer;
  const animates = periodMs <= 50 && (page.sinceChangeMs < 150 || page.hasCanvas);
  return animates || (periodMs <= PATIENCE.youngLoop && ageMs < PATIENCE.youngLoop);
}
