import type { Input } from "../../contract/evidence.ts";
import { setGate } from "../gate/control.ts";
import { watchLinkAnswers } from "../page/downloads/links.ts";
import { reread } from "../page/frames.ts";
import { closeLastInput } from "../record/recorder.ts";
import { beginAction } from "../settle/settle.ts";
import { takeBaseline } from "./baseline.ts";
import type { Call } from "./call.ts";

/** Every step calls this at the last moment before it touches the page, so that what follows is attributed to it. */
export async function beforeInput(call: Call, input: Omit<Input, "domChanged" | "action">): Promise<void> {
  const { journal } = call.page;
  if (journal.step === input.step) return;
  // In a verification the steps are one action, which has begun already.
  if (!call.inputPending && !call.task.verify) await beginAction(call);
  await reread(call, () => takeBaseline(call, input.step));
  if (call.task.verify || call.baseline) await closeLastInput(call);
  if (call.lookahead.expectsDownload) await watchLinkAnswers(call.page);
  await setGate(call, input.step);
  call.deadline.signal.throwIfAborted();
  journal.step = input.step;
  journal.add("inputs", {
    ...input,
    at: Date.now(),
    action: call.task.steps[input.step]?.action ?? "",
    domChanged: false,
  });
  Object.assign(call, { inputPending: true, lastInputAt: Date.now() });
}
