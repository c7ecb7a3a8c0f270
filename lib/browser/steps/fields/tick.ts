import type { StepOf } from "../../../contract/browsing/steps.ts";
import { countdown } from "../../page/locate.ts";
import { StepFailure } from "../../page/visit.ts";
import type { Call } from "../call.ts";
import { clickTarget } from "../pointer/click.ts";
import { reachField, readBack, waitWindow } from "./reach-field.ts";

const TICK_SHOWS_WITHIN_MS = 2000;

export async function tick(step: StepOf<"check" | "uncheck">, call: Call, index: number): Promise<undefined> {
  const { selector, nth } = step;
  const [wanted, left] = [step.action === "check", countdown(step)];
  const reached = await reachField(call, step, ({ kind }) => kind === "tick");
  if (reached.field.checked === wanted) return;
  if (!wanted && reached.field.type === "radio")
    throw new StepFailure("wrong_element", `${selector} is a radio button: check another one instead`);
  await clickTarget(call, { selector, nth, timeout: left() }, index, { purpose: "field" });
  for (const mayStillCome = waitWindow(call, TICK_SHOWS_WITHIN_MS, left); mayStillCome(); ) {
    const after = await readBack(call, reached);
    if (!after?.connected || after.checked === wanted) return;
  }
  throw new StepFailure("value_rejected", `${selector} was clicked, and is still ${wanted ? "unchecked" : "checked"}`);
}
