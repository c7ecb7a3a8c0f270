import { PaintedFrames } from "../capture/painted-frames.ts";
import { grabViewport } from "../capture/pixels.ts";
import { inEveryFrame } from "../page/frames.ts";
import { beginRecording } from "../record/recorder.ts";
import type { Call } from "./call.ts";

/** Keeps the page as it is just before a step's input, if the steps after it will ask what changed. */
export async function takeBaseline(call: Call, step: number): Promise<void> {
  call.baseline?.frames?.[Symbol.dispose]();
  call.baseline = undefined;
  const needs = call.lookahead.baselines[step];
  if (!needs) return;

  const { steps } = call.task;
  await inEveryFrame(call, (frame) => frame.call("finishTransitions"));
  const { interest } = needs;
  const recording = interest && (await beginRecording(call, { interest, firstStep: step, stepCount: steps.length }));
  const screen = await grabViewport(call);
  const isAction = steps[step]?.action !== "navigate";
  const frames = isAction && needs.frames ? new PaintedFrames(call, screen) : undefined;
  call.baseline = { step, isAction, screen, recording, frames };
}
