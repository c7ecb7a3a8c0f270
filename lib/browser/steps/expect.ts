import type { StepOf } from "../../contract/browsing/steps.ts";
import { grabViewport } from "../capture/pixels.ts";
import { awaitExpectations } from "../expect/await-expectations.ts";
import { reread } from "../page/frames.ts";
import { DEFAULT_TIMEOUT_MS } from "../page/locate.ts";
import { StepFailure } from "../page/visit.ts";
import { interestOf } from "../read/interest.ts";
import { beginRecording } from "../record/recorder.ts";
import { bytesOf, type Call, type Made } from "./call.ts";

/** "Before" is the page before the last input or, where there has been none, the page as it is. */
export async function expectStep(
  { expect, timeout = DEFAULT_TIMEOUT_MS }: StepOf<"expect">,
  call: Call,
): Promise<Made> {
  const { baseline, task } = call;
  const interest = interestOf(expect);
  const terms = { interest, firstStep: baseline?.step ?? -1, stepCount: task.steps.length };
  const recording = baseline?.recording ?? (await beginRecording(call, terms));
  const screen = baseline?.screen ?? (await reread(call, () => grabViewport(call)));
  const wanted = {
    expect,
    mask: [],
    screen,
    readImage: (reference: string) => bytesOf(call, reference),
    until: Date.now() + timeout,
  };
  // The baseline also serves the other steps that follow its input.
  const { checks, failure } = await awaitExpectations(call, { ...recording, interest }, wanted);
  if (failure) throw new StepFailure("expectation_failed", failure);
  return { result: { checks: checks.map(({ passed, actual, transient }) => ({ passed, actual, transient })) } };
}
