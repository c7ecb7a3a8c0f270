// The answer for an action whose write was held or blocked. Nothing can be judged: we caused whatever the page does next.
import { type Entry, isCaused, isStopped, mayOnlyMeasure } from "../ledger/ledger.ts";
import type { Analysis } from "./analysis.ts";
import { describeRequest, nameRequest } from "./explain/wording.ts";

const MOST_NAMED = 3;

export const stoppedWrites = ({ requests }: Analysis): Entry[] =>
  requests.filter((write) => isStopped(write) && isCaused(write) && (write.state === "held" || !mayOnlyMeasure(write)));

export function describeStopped({ requests, writes, before }: Analysis, stopped: Entry[]): string[] {
  function list(some: Entry[]): string {
    const names = [...new Set(some.map((write) => nameRequest(write, before.url)))];
    return (
      names.slice(0, MOST_NAMED).join(", ") +
      (names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "")
    );
  }
  const blocked = stopped.filter(({ state }) => state === "blocked");
  const held = requests.filter(({ state }) => state === "held");
  return [
    ...writes
      .filter((write) => !isStopped(write))
      .slice(0, MOST_NAMED)
      .map((write) => describeRequest(write, before.url)),
    ...(blocked.length > 0 ? [`Blocked, and not sent: ${list(blocked)}`] : []),
    ...(held.length > 0 ? [`Held, and not yet sent: ${list(held)}. Call act with release: "send" or "drop"`] : []),
  ];
}
