import { setTimeout as sleep } from "node:timers/promises";
import { ApiError } from "./errors.ts";

/** One absolute moment, handed through every part of a call. Every shorter budget derives from it. */
export interface Deadline {
  /** Milliseconds since the epoch. */
  readonly at: number;
  /** Aborts when the moment passes or the work is called off. Its reason is the `ApiError` to answer with. */
  readonly signal: AbortSignal;
}

export const OUT_OF_TIME_HINT =
  "Ask for less in one call, or run it as a job with async: true and a higher totalTimeoutSec.";

export function deadlineAt(at: number, calledOff?: AbortSignal): Deadline {
  const expiry = new AbortController();
  const expire = () => expiry.abort(new ApiError("timeout", "The call ran out of time.", { hint: OUT_OF_TIME_HINT }));
  setTimeout(expire, Math.max(0, at - Date.now())).unref();
  return { at, signal: calledOff ? AbortSignal.any([expiry.signal, calledOff]) : expiry.signal };
}

export const remainingMs = ({ at }: Deadline): number => Math.max(0, at - Date.now());

/** Stops waiting at the deadline. Stopping the work itself is up to whoever owns it. */
export function before<T>({ signal }: Deadline, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

export function pause(deadline: Deadline, ms: number): Promise<void> {
  return before(deadline, sleep(Math.min(ms, remainingMs(deadline) + 50)));
}
