// Steps that write in a field, and read it back to see that the page took the value.

import type { StepOf } from "../../contract/steps.ts";
import type { Field } from "../../injected/input/fields.ts";
import { unlessGone } from "../cdp/commands.ts";
import { countdown } from "../page/locate.ts";
import { StepFailure } from "../page/visit.ts";
import type { Call, Made } from "./call.ts";
import { beforeInput } from "./input.ts";
import { isKept } from "./kept-value.ts";
import { unlessLeaving } from "./pointer.ts";
import { type Reached, reachField, readBack } from "./reach-field.ts";

type Writing = StepOf<"fill" | "type">;

const FORMATS: Record<string, string> = {
  date: "2026-01-31",
  time: "14:30",
  "datetime-local": "2026-01-31T14:30",
  month: "2026-01",
  week: "2026-W05",
  color: "#ff8800",
  range: "a number within its range and on a step",
};
/** These keys submit, move on, or turn what was typed into a tag. */
const ENDS_AN_ENTRY = /[\r\n\t,]/;
const LONGEST_MASK = 40;

export async function fill(step: StepOf<"fill">, call: Call, index: number): Promise<Made> {
  const { selector, value } = step;
  return write(step, call, index, async (reached) => {
    const { field, frame } = reached;
    if (field.kind === "text") return replaceText(call, step, reached);
    const taken = await unlessLeaving(call, frame.call("pick", field.id, value.trim()));
    if (taken === false)
      throw new StepFailure("value_rejected", `${selector} does not take "${value}": give ${FORMATS[field.type]}`);
    return { wanted: taken ?? value, after: await readBack(call, reached) };
  });
}

export function typeInto(step: StepOf<"type">, call: Call, index: number): Promise<Made> {
  return write(step, call, index, async (reached) => {
    if (!(await focusOn(reached, step, "end"))) return undefined;
    await typeKeys(call, step.value);
    const after = ENDS_AN_ENTRY.test(step.value) ? undefined : await readBack(call, reached);
    return { wanted: (reached.field.value ?? "") + step.value, after };
  });
}

/** Undefined if the field was gone before it could be focused. */
type Written = { wanted: string; after: Field | undefined } | undefined;

/** Tries again only where the page replaced the field before any of the text reached it. */
async function write(
  step: Writing,
  call: Call,
  index: number,
  attempt: (reached: Reached) => Promise<Written>,
): Promise<Made> {
  const suits = ({ kind }: Field) => kind === "text" || (kind === "picked" && step.action === "fill");
  const commits = step.action === "type" && /[\r\n]/.test(step.value);
  for (const left = countdown(step); ; ) {
    const reached = await reachField(call, { ...step, timeout: left() }, suits);
    await beforeInput(call, { step: index, commits, target: reached.target, typed: step.value.trim() });
    const written = await attempt(reached);
    const wasLost = !written || (written.after?.connected === false && !written.after.written);
    if (!wasLost) {
      checkValue(call, step.selector, written.wanted, written.after);
      return { secret: reached.field.secret || undefined };
    }
    if (left() === 0)
      throw new StepFailure("not_actionable", `${step.selector} kept being replaced, and was not filled`);
  }
}

async function replaceText(call: Call, step: StepOf<"fill">, reached: Reached): Promise<Written> {
  const { value } = step;
  const { journal, tab } = call.page;
  if (!(await focusOn(reached, step, "all"))) return undefined;
  const lastRequest = journal.requests.at(-1);
  // The boxes of a code take one character each, and pass the focus on.
  if (reached.field.maxLength === 1 && value.length > 1 && !ENDS_AN_ENTRY.test(value)) await typeKeys(call, value);
  else await unlessGone(value ? tab.keyboard.sendCharacter(value) : tab.keyboard.press("Delete"));
  const after = await readBack(call, reached);

  // Some masks only listen to keys. A page that has sent a request may have submitted the value, and gets it once.
  const mayBeMasked = value !== "" && value.length <= LONGEST_MASK && !ENDS_AN_ENTRY.test(value);
  const wantsKeys = mayBeMasked && isRefused(value, after) && journal.requests.at(-1) === lastRequest;
  if (!wantsKeys || !(await focusOn(reached, step, "all"))) return { wanted: value, after };
  await tab.keyboard.press("Delete");
  await typeKeys(call, value);
  return { wanted: value, after: await readBack(call, reached) };
}

const typeKeys = (call: Call, text: string): Promise<unknown> =>
  unlessLeaving(call, call.page.tab.keyboard.type(text.replaceAll("\r\n", "\n")));

/** False if the field is no longer on the page. */
async function focusOn({ frame, field }: Reached, { selector }: Writing, caret: "all" | "end"): Promise<boolean> {
  const outcome = await unlessGone(frame.call("focus", field.id, caret));
  if (outcome === "refused") throw new StepFailure("not_actionable", `${selector} does not keep the focus`);
  return outcome === "focused";
}

/** A field that was replaced, or that passed the focus to another, as one box of a code does, has passed its value on. */
const stillHolds = (field: Field | undefined): field is Field & { value: string } =>
  field?.connected === true && field.value !== undefined && !field.passedOn;

const isRefused = (wanted: string, field: Field | undefined): boolean =>
  stillHolds(field) && !isKept(wanted, field.value);

function checkValue({ page }: Call, selector: string, wanted: string, field: Field | undefined): void {
  if (!stillHolds(field)) return;
  const holds = field.secret ? "something else" : JSON.stringify(field.value.slice(0, 100));
  const isCut = field.maxLength !== undefined && wanted.length > field.maxLength;
  const why = isCut ? `, since it takes at most ${field.maxLength} characters` : "";
  if (isRefused(wanted, field))
    throw new StepFailure("value_rejected", `${selector} did not take the value: it holds ${holds}${why}`);
  const squeezed = (text: string) => text.replace(/\s+/g, " ").trim();
  if (squeezed(field.value) !== squeezed(wanted)) page.journal.warn("value_reformatted", `${selector} holds ${holds}.`);
}
