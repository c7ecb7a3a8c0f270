import type { EarlyRun, TimerReport } from "../channel.ts";
import {
  type Cause,
  currentCause,
  currentEpoch,
  enterForOneTask,
  isAmbient,
  now,
  runUnder,
  scrollInHand,
} from "./cause.ts";
import { lastSentAt, resumeUnder } from "./requests.ts";
import { apply, wrap } from "./wrap.ts";

interface Timer {
  cause: Cause;
  setAt: number;
  dueAt: number;
  periodMs: number;
  /** Only for a timeout or an interval. */
  runEarly?(): void;
}

const TRAIL_LENGTH = 8;
const FRAME_MS = 16;
const [soon, cancel] = [setTimeout.bind(window), clearTimeout.bind(window)];
// Plain objects, since a page may replace Map's methods. Frames and idle callbacks number apart from timers.
const pending: Record<string, Timer> = Object.create(null);
const awaited: Record<string, { until: number; epoch: number }> = Object.create(null);

export function followTimers(): void {
  follow("setTimeout", "timer");
  follow("setInterval", "timer");
  follow("requestAnimationFrame", "frame");
  follow("requestIdleCallback", "idle");
  forget("clearTimeout", "timer");
  forget("clearInterval", "timer");
  forget("cancelAnimationFrame", "frame");
  forget("cancelIdleCallback", "idle");
  followScheduler();
}

function follow(
  name: "setTimeout" | "setInterval" | "requestAnimationFrame" | "requestIdleCallback",
  kind: string,
): void {
  const repeats = name === "setInterval";
  wrap(window, name, (call, args) => {
    const callback = args[0];
    if (typeof callback !== "function") return call();
    const periodMs = kind === "timer" ? +(args[1] as number) || 0 : FRAME_MS;
    const cause = descend(currentCause(), periodMs, repeats);
    function run(under: Cause, self: unknown, given: unknown[]): unknown {
      if (repeats) Object.assign(timer, { setAt: now(), dueAt: now() + periodMs });
      else delete pending[key];
      enterForOneTask(under);
      return runUnder(under, () => apply(callback as () => unknown, self, given));
    }
    function runEarly(): void {
      if (!repeats) cancel(id);
      soon(() => pending[key] && run({ ...cause, early: true }, window, args.slice(2)));
    }
    args[0] = function (this: unknown, ...given: unknown[]) {
      return run(cause, this, given);
    };
    const id = call() as number;
    const key = `${kind} ${id}`;
    const timer: Timer = { cause, setAt: now(), dueAt: now() + periodMs, periodMs };
    if (kind === "timer") timer.runEarly = runEarly;
    pending[key] = timer;
    return id;
  });
}

function forget(
  name: "clearTimeout" | "clearInterval" | "cancelAnimationFrame" | "cancelIdleCallback",
  kind: string,
): void {
  wrap(window, name, (call, args) => {
    if (typeof args[0] === "number") delete pending[`${kind} ${args[0]}`];
    return call();
  });
}

function followScheduler(): void {
  const scheduler = Reflect.get(globalThis, "Scheduler")?.prototype ?? {};
  let tasks = 0;
  wrap(scheduler, "postTask", (call, args) => {
    const [callback, options] = args as [unknown, { delay?: number; signal?: AbortSignal } | undefined];
    if (typeof callback !== "function") return call();
    const [key, periodMs] = [`task ${tasks++}`, Number(options?.delay) || 0];
    const cause = descend(currentCause(), periodMs, false);
    args[0] = () => {
      delete pending[key];
      enterForOneTask(cause);
      return runUnder(cause, callback as () => unknown);
    };
    if (!options?.signal?.aborted) pending[key] = { cause, setAt: now(), dueAt: now() + periodMs, periodMs };
    options?.signal?.addEventListener("abort", () => delete pending[key]);
    return call();
  });
  wrap(scheduler, "yield", (call) => {
    awaitBriefly("task", FRAME_MS);
    return resumeUnder(currentCause(), call());
  });
}

function descend(parent: Cause, periodMs: number, repeats: boolean): Cause {
  const trail = [periodMs];
  let loops = repeats;
  for (let index = 0; index < parent.trail.length && index < TRAIL_LENGTH; index++) {
    loops ||= parent.trail[index] === periodMs;
    trail[index + 1] = parent.trail[index] ?? 0;
  }
  // What a loop starts only once, such as the step after a progress bar fills, is a one-shot again while the loop is young.
  const inherited = loops || isAmbient(parent) ? parent.loop : undefined;
  const loop = inherited ?? (loops ? { startedAt: now(), did: "nothing" as const } : undefined);
  return { ...parent, trail, loop, scrolledTo: scrollInHand() ?? parent.scrolledTo };
}

/** Counts work that we cannot see into as a timer, until it answers or its time is up. */
export function awaitBriefly(name: string, ms: number): void {
  if (!isAmbient(currentCause())) awaited[name] = { until: now() + ms, epoch: currentEpoch() };
}

export function stopAwaiting(name: string): void {
  delete awaited[name];
}

export function reportTimers(): TimerReport {
  const report: TimerReport = { timers: [], loops: [], awaitsWorker: awaited.worker?.epoch === currentEpoch() };
  for (const name in awaited) {
    const dueInMs = (awaited[name]?.until ?? 0) - now();
    if (dueInMs > 0) report.timers[report.timers.length] = dueInMs;
  }
  for (const key in pending) {
    const { cause, dueAt, periodMs, runEarly } = pending[key] as Timer;
    const { loop, epoch } = cause;
    const dueInMs = dueAt - now();
    const isOlder = epoch < currentEpoch();
    if (isOlder && runEarly) report.olderInMs = Math.min(report.olderInMs ?? dueInMs, dueInMs);
    if (!loop && !isOlder) report.timers[report.timers.length] = dueInMs;
    if (!loop) continue;
    const facts = { ambient: isAmbient(cause), isOlder, did: loop.did };
    report.loops[report.loops.length] = { ageMs: now() - loop.startedAt, periodMs, dueInMs, ...facts };
  }
  return report;
}

/**
 * Runs the next timer that may be a save: one of the action's own, or a turn of an older loop that has never
 * done anything. What such a timer sets in its turn is left to the clock, since a debounce may be reading it.
 */
export function runNextTimer({ since, withinMs, olderWithinMs }: EarlyRun): boolean {
  let next: Timer | undefined;
  for (const key in pending) {
    const timer = pending[key] as Timer;
    const { epoch, loop, early } = timer.cause;
    const isIdleLoop = loop?.did === "nothing" && timer.dueAt < since + olderWithinMs;
    const maySave = epoch === currentEpoch() ? !loop && !early : isIdleLoop;
    if (maySave && timer.runEarly && timer.setAt < since && timer.dueAt < (next?.dueAt ?? since + withinMs))
      next = timer;
  }
  // A later timer may be the timeout of what an earlier one has sent.
  if (!next || lastSentAt() >= since) return false;
  next.setAt = now();
  next.runEarly?.();
  return true;
}
