// Waits for a field to be usable, and reads it back afterwards.

import type { Input } from "../../contract/evidence.ts";
import type { Field } from "../../injected/input/fields.ts";
import type { Frame } from "../page/frame.ts";
import { topFrame } from "../page/frames.ts";
import { Obstacle, type Target, waitForElement } from "../page/locate.ts";
import { StepFailure } from "../page/visit.ts";
import type { Call } from "./call.ts";
import { unlessLeaving } from "./pointer.ts";
import { spotOn, targetOf } from "./reach.ts";

export interface Reached {
  field: Field;
  frame: Frame;
  target: Input["target"];
}

const INSTEAD: Record<Field["kind"], string> = {
  text: "use fill",
  picked: "use fill",
  select: "use select",
  tick: "use check or uncheck",
  file: "use upload",
  none: "it is not a field",
};

/** `suits` says which fields the step can work with. */
export function reachField(
  call: Call,
  step: Target & { action: string },
  suits: (field: Field) => boolean,
): Promise<Reached> {
  // A file field is usually hidden behind a button of the page's own.
  return waitForElement(call, step, step.action === "upload" ? 0 : 1, async (match) => {
    const { frame } = match.placed;
    const field = await frame.call("fieldOf", match.id);
    if (!suits(field)) {
      const what = `${step.selector} (${field.sketch})`;
      throw new StepFailure("wrong_element", `${step.action} cannot be used on ${what}: ${INSTEAD[field.kind]}`);
    }
    if (field.disabled) return new Obstacle("is disabled");
    const isTypedInto = step.action === "fill" || step.action === "type";
    if (isTypedInto && field.readOnly) return new Obstacle("is read-only");
    const spot = isTypedInto || field.kind === "select" ? await spotOn(call, match, "field") : undefined;
    return spot instanceof Obstacle ? spot : { field, frame, target: await targetOf(call, { ...match, id: field.id }) };
  });
}

/** The field a frame later, by when a framework has put its own value back. Undefined if the page is leaving. */
export function readBack(call: Call, { frame, field }: Reached): Promise<Field | undefined> {
  const read = async () => {
    await (await topFrame(call)).call("nextFrame");
    return frame.call("fieldOf", field.id);
  };
  return unlessLeaving(call, read());
}
