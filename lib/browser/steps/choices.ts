// Steps that choose: from a list, or by a tick.

import type { StepOf } from "../../contract/steps.ts";
import { countdown } from "../page/locate.ts";
import { StepFailure } from "../page/visit.ts";
import type { Call } from "./call.ts";
import { beforeInput } from "./input.ts";
import { press, unlessLeaving } from "./pointer.ts";
import { reachField, readBack } from "./reach-field.ts";

const TICK_SHOWS_WITHIN_MS = 2000;

export async function select(step: StepOf<"select">, call: Call, index: number): Promise<undefined> {
  const { selector, value } = step;
  // Options often arrive after the field.
  for (const left = countdown(step); ; await call.page.journal.news(50)) {
    const reached = await reachField(
      call,
      { ...step, timeout: left() },
      ({ kind, list }) => kind === "select" || !!list,
    );
    const { field, frame, target } = reached;
    if (field.kind !== "select") {
      if (field.list === "closed") await press(call, { selector, timeout: left() }, index);
      await press(call, { selector: `role=option[name=${JSON.stringify(value)}]`, timeout: left() }, index);
      return;
    }
    await beforeInput(call, { step: index, commits: false, target });
    const chosen = await unlessLeaving(call, frame.call("choose", field.id, value));
    if (!chosen) return;
    if ("value" in chosen) {
      const after = await readBack(call, reached);
      if (!after?.connected || after.value === chosen.value) return;
      throw new StepFailure("value_rejected", `${selector} went back to ${JSON.stringify(after.value)}`);
    }
    if (left() === 0)
      throw new StepFailure(
        "value_rejected",
        `${selector} has no option "${value}". It has: ${chosen.options.join(", ")}`,
      );
  }
}

export async function tick(step: StepOf<"check" | "uncheck">, call: Call, index: number): Promise<undefined> {
  const { selector } = step;
  const [wanted, left] = [step.action === "check", countdown(step)];
  const reached = await reachField(call, step, ({ kind }) => kind === "tick");
  if (reached.field.checked === wanted) return;
  if (!wanted && reached.field.type === "radio")
    throw new StepFailure("wrong_element", `${selector} is a radio button: check another one instead`);
  await press(call, { selector, timeout: left() }, index, { purpose: "field" });
  for (const until = Date.now() + TICK_SHOWS_WITHIN_MS; Date.now() < until; ) {
    const after = await readBack(call, reached);
    if (!after?.connected || after.checked === wanted) return;
  }
  throw new StepFailure("value_rejected", `${selector} was clicked, and is still ${wanted ? "unchecked" : "checked"}`);
}
