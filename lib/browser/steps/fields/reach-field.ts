// Waits for a field to be usable, and reads it back afterwards.

import type { Input } from "../../../contract/evidence.ts";
import type { Field } from "../../../injected/input/fields.ts";
import type { Frame } from "../../page/frame.ts";
import type { PlacedFrame } from "../../page/frames.ts";
import { Obstacle, type Target, waitForElement } from "../../page/locate.ts";
import { StepFailure } from "../../page/visit.ts";
import { pendingOutside } from "../../settle/settle.ts";
import type { Call } from "../call.ts";
import { aFrameLater } from "../leaving.ts";
import { spotOn, targetOf } from "../pointer/reach.ts";

export interface Reached {
  field: Field;
  frame: Frame;
  placed: PlacedFrame;
  target: Input["target"];
}

const AFTER_AN_ANSWER_MS = 500;

const INSTEAD: Record<Field["kind"], string> = {
  text: "use fill",
  editor: "use fill",
  sections: "use fill",
  slider: "use fill",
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
  return waitForElement(call, { ...step, sendsInput: true }, 0, async (match) => {
    const { placed } = match;
    const { frame } = placed;
    const field = await frame.call("fieldOf", match.id);
    // A file field is usually hidden behind a button of the page's own, and another may have a widget drawn for it.
    const mayBeHidden = step.action === "upload" || (field.id !== match.id && field.kind !== "tick");
    if (match.visibility === 0 && !mayBeHidden) return new Obstacle("exists, but is not visible");
    if (!suits(field)) {
      const what = `${step.selector} (${field.sketch})`;
      throw new StepFailure(
        "wrong_element",
        `${step.action} cannot be used on ${what}: ${field.list && field.kind === "none" ? INSTEAD.select : INSTEAD[field.kind]}`,
      );
    }
    if (field.disabled) return new Obstacle("is disabled");
    const isTypedInto = step.action === "fill" || step.action === "type";
    if (isTypedInto && field.readOnly) return new Obstacle("is read-only");
    const spot =
      isTypedInto || field.kind === "select" || (step.action === "select" && field.list === "closed")
        ? await spotOn(call, match, "field")
        : undefined;
    return spot instanceof Obstacle
      ? spot
      : { field, frame, placed, target: await targetOf(call, { ...match, id: field.id }) };
  });
}

/** The field a frame later, by when a framework has put its own value back. Undefined if the page is leaving. */
export const readBack = (call: Call, { frame, field }: Pick<Reached, "frame" | "field">): Promise<Field | undefined> =>
  aFrameLater(call, () => frame.call("fieldOf", field.id));

/** Gives the function that says whether a control may yet change: for `ms`, and while a request is out and the step has time. */
export function waitWindow(call: Call, ms: number, left: () => number): () => boolean {
  let until = Date.now() + ms;
  return () => {
    call.deadline.signal.throwIfAborted();
    if (left() > 0 && pendingOutside(call).length > 0) until = Math.max(until, Date.now() + AFTER_AN_ANSWER_MS);
    return Date.now() < until;
  };
}
