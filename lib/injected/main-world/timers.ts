import type { TimerReport } from "../channel.ts";
import { type Cause, currentCause, enterForOneTask, isAmbient, lastInputAt, now, runUnder } from "./cause.ts";
import { hasActionSent } from "./requests.ts";
import { apply, wrap } from "./wrap.ts";

interface Timer {
  cause: Cause;
  dueAt: number;
  periodMs: number;
}

const TRAIL_LENGTH = 8;
const FRAME_MS = 16;
/**
 * Whether a timer may do more than tidy up, judged by its callback's source: it sends, leaves or fails; it passes its
 * arguments on, as a debounce does; or it is native code, a promise being resolved, after which anything may follow.
 */
const WORKS =
  /fetch|ajax|XMLHttp|\b(?:post|put|send|save|submit|sync|commit|flush|persist)|location|throw|error|fail|wrong|could ?n|unable|rollback|revert|\.apply\(|\(\.\.\.|trailingEdge|\(\) \{ \[native code/i;
/** A timer from before the action that looks like an autosave. */
const SAVES = /save|flush|(?<!a)sync|persist|queue|dirty/i;
const sourceOf = Function.prototype.toString;
// A plain object, since a page may replace Map's methods. Frames and idle callbacks number apart from timers.
const pending: Record<string, Timer> = Object.create(null);

const awaited: Record<string, number> = Object.create(null);

export function followTimers(): void {
  follow("setTimeout", "timer");
  follow("setInterval", "timer");
  follow("requestAnimationFrame", "frame");
  follow("requestIdleCallback", "idle");
  forget("clearTimeout", "timer");
  forget("clearInterval", "timer");
  forget("cancelAnimationFrame", "frame");
  forget("cancelIdleCallback", "idle");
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
    const cause = descend(currentCause(), `${periodMs} ${apply(sourceOf, callback, [])}`, repeats);
    args[0] = function (this: unknown, ...given: unknown[]) {
      if (repeats) timer.dueAt = now() + periodMs;
      else delete pending[key];
      enterForOneTask(cause);
      return runUnder(cause, () => apply(callback, this, given));
    };
    const id = call();
    const key = `${kind} ${id}`;
    const timer = { cause, dueAt: now() + periodMs, periodMs };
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

function descend(parent: Cause, signature: string, repeats: boolean): Cause {
  const trail = [signature];
  let loops = repeats;
  for (let index = 0; index < parent.trail.length && index < TRAIL_LENGTH; index++) {
    loops ||= parent.trail[index] === signature;
    trail[index + 1] = parent.trail[index] ?? "";
  }
  // What a loop starts only once, such as the step after a progress bar fills, is a one-shot again while the loop is young.
  const inherited = loops || isAmbient(parent) ? parent.loopStartedAt : undefined;
  return { ...parent, trail, loopStartedAt: inherited ?? (loops ? now() : undefined) };
}

/** Counts work that we cannot see into as a timer, until it answers or its time is up. */
export function awaitBriefly(name: string, ms: number): void {
  if (!isAmbient(currentCause())) awaited[name] = now() + ms;
}

export function stopAwaiting(name: string): void {
  delete awaited[name];
}

export function reportTimers(): TimerReport {
  const report: TimerReport = { timers: [], loops: [], awaitsWorker: "worker" in awaited };
  for (const name in awaited) {
    const dueInMs = (awaited[name] ?? 0) - now();
    if (dueInMs > 0) report.timers[report.timers.length] = { dueInMs, mayWork: true };
  }
  for (const key in pending) {
    const { cause, dueAt, periodMs } = pending[key] as Timer;
    const ambient = isAmbient(cause);
    const isFirstSinceInput = dueAt - periodMs <= lastInputAt();
    if (ambient && isFirstSinceInput && !hasActionSent() && SAVES.test(cause.trail[0] ?? ""))
      report.timers[report.timers.length] = { dueInMs: dueAt - now(), mayWork: true };
    if (cause.loopStartedAt !== undefined)
      report.loops[report.loops.length] = { ageMs: now() - cause.loopStartedAt, periodMs, ambient };
    else if (!ambient)
      report.timers[report.timers.length] = { dueInMs: dueAt - now(), mayWork: WORKS.test(cause.trail[0] ?? "") };
  }
  return report;
}
