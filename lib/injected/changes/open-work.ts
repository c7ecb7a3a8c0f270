// The timers that are left when the page is at rest. Any of them may be a save that was put off.

import { ask, type EarlyRun, type TimerReport } from "../channel.ts";
import { sampleNow } from "../look/sightings.ts";
import { changes } from "./changes.ts";

export interface OpenWork extends TimerReport {
  /** The document's scripts ran before ours, so it may have timers that are in no report. */
  joinedLate: boolean;
}

const MOST_RUN_EARLY = 50;

/** With `early`, runs timers ahead of their time first, each in a task of its own, until one sends something. */
export async function openWork(early?: Omit<EarlyRun, "since">): Promise<{ ran: number; left?: OpenWork }> {
  if (!changes.acting) return { ran: 0 };
  const run = early && { ...early, since: performance.now() };
  let ran = 0;
  for (; run && ran < MOST_RUN_EARLY && ask("runNextTimer", run); ran++) await new Promise((next) => setTimeout(next));
  const report = ask("timers");
  return { ran, left: report && { ...report, joinedLate: ask("joinedLate") ?? false } };
}

/** Runs the next timer of a document's load now, in place of waiting for it. */
export function skipToLoadTimer(withinMs: number): void {
  if (changes.acting) return;
  sampleNow();
  ask("runNextTimer", { since: performance.now(), withinMs, olderWithinMs: Number.MIN_SAFE_INTEGER });
}
