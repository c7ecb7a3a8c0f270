// Draws an outline so that each ref can be pressed.
import type { InputOf } from "../../contract/operations.ts";
import { make } from "./dom.ts";

export type StepInput = NonNullable<InputOf<"sequence">["steps"]>[number];

const REF = /\[(e\d+)\]/;

/** `control` is what the outline says just before the ref: a role, a name in quotes and, for a list, its options. */
function stepFor(control: string, ref: string): StepInput {
  const selector = `ref=${ref}`;
  const unquoted = control.replace(/"(?:\\.|[^"\\])*"/g, "");
  if (/\b(?:combobox|listbox)\b.*\(/.test(unquoted)) return { action: "select", selector, value: "" };
  const takesText = /\b(?:textbox|searchbox|combobox|spinbutton|slider)\b/.test(unquoted);
  return takesText ? { action: "fill", selector, value: "" } : { action: "click", selector };
}

export function withRefs(outline: string, onPress: (step: StepInput) => void): (Node | string)[] {
  // Text and refs take turns.
  return outline.split(REF).map((part, index, parts) => {
    if (index % 2 === 0) return part;
    const step = stepFor(parts[index - 1]?.split(/\n| \| /).at(-1) ?? "", part);
    const ariaLabel = `Add a step: ${step.action} ${part}`;
    return make("button", { type: "button", className: "ref", ariaLabel, onclick: () => onPress(step) }, part);
  });
}
