// A fresh page gets one look, and what that look lacks is taken to be absent. So it must come when the page has finished.

import { pause, remainingMs } from "../../contract/deadline.ts";
import type { Evidence } from "../../contract/evidence.ts";
import { withoutNumbers } from "../../evidence/passages.ts";
import { endpointOf } from "../../evidence/requests.ts";
import { inEveryFrame } from "../page/frames.ts";
import type { Visit } from "../page/visit.ts";
import { endRecording, type Recording } from "../record/recorder.ts";
import { BUDGET } from "../settle/budgets.ts";

/**
 * A load does not wait for loops, and an app that starts up in stages can look like one. Here each loop gets another turn,
 * until a turn brings no new text and asks no new address.
 */
export async function lookWhenStill(visit: Visit, recording: Recording): Promise<Evidence> {
  const until = Date.now() + Math.min(BUDGET.load, remainingMs(visit.deadline) / 4);
  const known = new Set<string>();
  for (let settleBy = Date.now(); ; settleBy = until) {
    const { evidence } = await endRecording(visit, recording, settleBy);
    const signs = [...evidence.after.passages.map(({ text }) => text), ...evidence.requests.map(endpointOf)];
    const knownBefore = known.size;
    for (const sign of signs) known.add(withoutNumbers(sign));
    const turnMs = known.size > knownBefore ? await nextTurnMs(visit) : 0;
    if (turnMs === 0 || Date.now() + turnMs > until) return evidence;
    await pause(visit.deadline, turnMs);
  }
}

/** By then all that is due soon has run once. 0 if nothing is. */
async function nextTurnMs(visit: Visit): Promise<number> {
  const activities = await inEveryFrame(visit, (frame) => frame.call("activity", false));
  const due = activities.flatMap(({ timers, loops }) => [...timers, ...loops.map(({ dueInMs }) => dueInMs)]);
  const soon = due.filter((ms) => ms < BUDGET.timer).map((ms) => Math.max(ms, 0) + BUDGET.quiet);
  const isAsking = visit.page.journal.inFlight.values().some(({ type }) => type === "Fetch" || type === "XHR");
  return Math.max(isAsking ? BUDGET.pause : 0, ...soon);
}
