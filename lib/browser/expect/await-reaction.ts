// The wait of an audit. A verdict is settled once the write has failed, but the page may try again before it reports the failure.
import { hasRecovered } from "../../verdict/audit/findings.ts";
import { inEveryFrame } from "../page/frames.ts";
import type { Visit } from "../page/visit.ts";
import { endRecording, type Recording } from "../record/recorder.ts";
import type { awaitExpectations, Ending, Wanted } from "./await-expectations.ts";

const LOOK_AGAIN_MS = 250;

export async function awaitReaction(
  visit: Visit,
  recording: Recording,
  wanted: Wanted,
  awaitEnding: typeof awaitExpectations,
): Promise<Ending> {
  let ending = await awaitEnding(visit, recording, wanted);
  if (ending.isHeldUp) return ending;
  if (!wanted.once && !hasRecovered(ending.evidence)) {
    let { evidence } = ending;
    while (!hasRecovered(evidence) && Date.now() < wanted.until) {
      await visit.page.journal.news(Math.min(LOOK_AGAIN_MS, wanted.until - Date.now()));
      ({ evidence } = await endRecording(visit, recording, wanted.until));
    }
    // Otherwise the first screenshot is kept, since it still has the toast that claimed a success.
    ending = hasRecovered(evidence)
      ? await awaitEnding(visit, recording, { ...wanted, once: true })
      : { ...ending, evidence: { ...evidence, likeness: ending.evidence.likeness } };
  }
  const activities = await inEveryFrame(visit, (frame) => frame.call("activity", false));
  return { ...ending, evidence: { ...ending.evidence, busy: activities.flatMap(({ busy }) => busy) } };
}
