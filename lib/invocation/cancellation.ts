// How a worker learns that its caller has cancelled. Nothing can be sent to a running Lambda, so there it polls.
import { setTimeout as sleep } from "node:timers/promises";
import { ApiError } from "../contract/errors.ts";

export interface Cancellation {
  /** For a worker in the caller's process. */
  signal: AbortSignal;
  /** For one elsewhere: an object that is put in the bucket when the call is cancelled. */
  markerKey?: string;
}

const POLL_MS = 200;
const ANSWERS_WITHIN_MS = 1000;

export const cancelled = (): ApiError => new ApiError("cancelled", "The call was cancelled.");

/** Resolves after a first look, since a cancellation can arrive during a cold start. Polls until it is disposed. */
export async function watchMarker(url: string): Promise<{ signal: AbortSignal } & Disposable> {
  const [found, disposed] = [new AbortController(), new AbortController()];
  async function look(): Promise<void> {
    const signal = AbortSignal.any([disposed.signal, AbortSignal.timeout(ANSWERS_WITHIN_MS)]);
    try {
      const response = await fetch(url, { signal, redirect: "error" });
      if (response.ok) found.abort(cancelled());
      await response.arrayBuffer();
    } catch {
      // A bucket that does not answer has cancelled nothing, and the next look asks again.
    }
  }
  async function poll(): Promise<void> {
    while (!found.signal.aborted && !disposed.signal.aborted) await sleep(POLL_MS).then(look);
  }
  await look();
  void poll();
  return { signal: found.signal, [Symbol.dispose]: () => disposed.abort() };
}
