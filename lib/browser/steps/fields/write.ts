// Steps that write in a field, and read it back to see that the page took the value.

import type { StepOf } from "../../../contract/browsing/steps.ts";
import type { Field } from "../../../injected/input/fields.ts";
import { askFrames, placedFrames, reread } from "../../page/frames.ts";
import { countdown } from "../../page/locate.ts";
import { StepFailure } from "../../page/visit.ts";
import type { Call, Made } from "../call.ts";
import { beforeInput } from "../input.ts";
import { pressChord } from "../keys.ts";
import { nextFrame, unlessLeaving } from "../leaving.ts";
import { targetOf } from "../pointer/reach.ts";
import { closeCalendar, expectCalendar, mayOpenCalendar } from "./calendar.ts";
import { checkEditor, replaceInEditor, wholeText } from "./editors.ts";
import { isKept } from "./kept-value.ts";
import { focusOn, type Recipient, replaceAtOnce, typeAtFocus, typeKeys } from "./keystrokes.ts";
import { type Reached, reachField, readBack, waitWindow } from "./reach-field.ts";
import { fillSections } from "./sections.ts";
import { setSlider } from "./slider.ts";
import { keepingToHosts, requireHost } from "./variables.ts";

type Writing = StepOf<"fill" | "type"> & { selector: string };

const FORMATS: Record<string, string> = {
  date: "2026-01-31",
  time: "14:30",
  "datetime-local": "2026-01-31T14:30",
  month: "2026-01",
  week: "2026-W05",
  color: "#ff8800",
  range: "a number within its range and on a step",
};
const SUITED: Record<Writing["action"], Field["kind"][]> = {
  fill: ["text", "editor", "sections", "picked", "slider"],
  type: ["text", "editor", "sections"],
};
/** These keys submit, move on, or turn what was typed into a tag. */
const ENDS_AN_ENTRY = /[\r\n\t,]/;
const SUBMITS = /[\r\n]/;
const LONGEST_MASK = 40;
const ECHOES_WITHIN_MS = 1000;

/** Undefined if the field was gone before it could be focused. Without `after` there is nothing more to check. */
type Written = { wanted: string; after?: Field } | undefined;

export const fill = keepingToHosts(fillField);
export const typeInto = keepingToHosts(typeInField);

function fillField(step: StepOf<"fill">, call: Call, index: number): Promise<Made> {
  const { selector, value } = step;
  const left = countdown(step);
  return write(step, call, index, async (reached, to) => {
    const { field, frame } = reached;
    checkRange(step, field);
    if (field.kind === "text") {
      const mayBeDate = !field.rich && mayOpenCalendar(value) && !call.lookahead.keysFollow[index];
      if (mayBeDate) await expectCalendar(call, reached);
      const written = await replaceText(call, reached, to, value);
      const after = written && mayBeDate ? await closeCalendar(call, reached, index) : undefined;
      return after ? { wanted: value, after } : written;
    }
    if (field.kind === "picked") {
      const taken = await unlessLeaving(call, frame.call("pick", field.id, value.trim()));
      if (taken === false)
        throw new StepFailure("value_rejected", `${selector} does not take "${value}": give ${FORMATS[field.type]}`);
      return { wanted: taken ?? value, after: await readBack(call, reached) };
    }
    if (field.kind === "sections") await fillSections(call, to, value);
    else if (field.kind === "slider") await setSlider(call, reached, step, left);
    else if (await replaceInEditor(call, to, value)) await checkEditor(call, to, value);
    else return undefined;
    return { wanted: value };
  });
}

/** A number field shows any number until it is left, and a thumb would move its neighbour. */
function checkRange({ selector, value }: Writing, { range }: Field): void {
  if (!range || value.trim() === "") return;
  const [[least, greatest], wanted] = [range, Number(value)];
  const bound = wanted < least ? `at least ${least}` : wanted > greatest && `at most ${greatest}`;
  if (bound) throw new StepFailure("value_rejected", `${selector} does not take "${value}": give ${bound}`);
}

function typeInField(step: StepOf<"type">, call: Call, index: number): Promise<Made> {
  const { selector, value } = step;
  if (selector === undefined) return typeAnywhere(value, call, index);
  return write({ ...step, selector }, call, index, async (reached, to) => {
    const { field } = reached;
    if (field.kind === "sections") return fillSections(call, to, value).then(() => ({ wanted: value }));
    if (!(await focusOn(to))) return undefined;
    // A mask shows its slots, and moves the caret, once it has the focus.
    const before = (await readBack(call, reached)) ?? field;
    if (!(await focusOn(to, field.kind === "editor" ? undefined : "end"))) return undefined;
    if (field.kind === "editor" || (field.preformatted && before.value)) await pressChord(call, ["Control", "End"]);
    await typeKeys(call, to, value);
    if (field.kind === "editor") await awaitEcho(call, reached, before, step);
    if (field.kind === "editor" || ENDS_AN_ENTRY.test(value)) return { wanted: value };
    const after = await readBack(call, reached);
    // Rich editors close brackets and draw other lines as they scroll, so only the arrival of the text can be checked.
    if (
      field.rich &&
      after?.value !== before.value &&
      isKept(value, after?.value?.trimEnd().slice(-value.length) ?? "")
    )
      return { wanted: value };
    return { wanted: (before.entered ?? before.value ?? "") + value, after };
  });
}

async function awaitEcho(call: Call, reached: Reached, before: Field, step: StepOf<"type">): Promise<void> {
  if (!before.value?.trim() || !step.value.trim() || SUBMITS.test(step.value)) return;
  for (const mayStillCome = waitWindow(call, ECHOES_WITHIN_MS, countdown(step)); mayStillCome(); )
    if ((await readBack(call, reached))?.value !== before.value) return;
  throw new StepFailure("value_rejected", `${step.selector} shows nothing of what was typed`);
}

/** Keys go to whatever has the focus, with the caret where it is. That may be the page itself, as in a game. */
async function typeAnywhere(value: string, call: Call, index: number): Promise<Made> {
  const found = await reread(call, async () =>
    askFrames(await placedFrames(call), ({ frame }) => frame.call("focusedField")),
  );
  const { placed, answer: field } = found.findLast(({ answer }) => answer) ?? {};
  const target = placed && field && (await targetOf(call, { placed, id: field.id, visibility: 2 }));
  await requireHost(call, index, field ? placed?.frame : undefined);
  await beforeInput(call, { step: index, commits: SUBMITS.test(value), target, typed: value.trim() });
  noteSecret(call, field, value);
  await typeAtFocus(call, value);
  if (!placed || !field) call.page.journal.warn("no_focus", "Nothing had the focus, so the keys went to the page.");
  else if (field.kind === "text" && value.trim() && !ENDS_AN_ENTRY.test(value)) {
    const after = await readBack(call, { frame: placed.frame, field });
    if (stillHolds(after) && after.value === field.value && !after.value.includes(value))
      throw new StepFailure("value_rejected", `${field.sketch}, which has the focus, did not take the text`);
  }
  return { secret: field?.secret || undefined };
}

/** Before it is sent, so that a step that fails gives nothing away. */
function noteSecret({ page, options }: Call, field: Field | undefined, value: string): boolean {
  const isSecret = !!field?.secret || !!options.secrets?.some((secret) => secret.trim() === value.trim());
  if (isSecret) page.secrets.add(value);
  return isSecret;
}

/** Tries again only where the page replaced the field before any of the text reached it. */
async function write(
  step: Writing,
  call: Call,
  index: number,
  attempt: (reached: Reached, to: Recipient) => Promise<Written>,
): Promise<Made> {
  const { action, selector, value } = step;
  const commits = action === "type" && SUBMITS.test(value);
  for (const left = countdown(step); ; ) {
    const reached = await reachField(call, { ...step, timeout: left() }, ({ kind }) => SUITED[action].includes(kind));
    const { field, frame, target } = reached;
    await requireHost(call, index, frame);
    await beforeInput(call, { step: index, commits, target, typed: value.trim() });
    const isSecret = noteSecret(call, field, value);
    const written = await attempt(reached, { frame, id: field.id, selector });
    // The field may have cut it short, or dropped some of its characters.
    if (isSecret && written?.after?.value) call.page.secrets.add(written.after.value);
    const wasLost = !written || (written.after?.connected === false && !written.after.written);
    if (!wasLost) {
      checkValue(call, selector, written.wanted, written.after);
      const isFinished = action === "fill" && field.kind === "text" && !call.lookahead.keysFollow[index];
      if (isFinished && !field.rich && written.after?.value !== field.value)
        await unlessLeaving(call, frame.call("announceChange", field.id));
      return { secret: field.secret || undefined };
    }
    if (left() === 0) throw new StepFailure("not_actionable", `${selector} kept being replaced, and was not filled`);
  }
}

async function replaceText(call: Call, reached: Reached, to: Recipient, value: string): Promise<Written> {
  const { field } = reached;
  const { requests } = call.page.journal;
  const lastRequest = requests.at(-1);
  const byKeys = async () => (await focusOn(to, "all")) && typeKeys(call, to, value).then(() => true);
  // The boxes of a code take one character each, and pass the focus on.
  const isBoxes = field.maxLength === 1 && value.length > 1 && !ENDS_AN_ENTRY.test(value);
  const isSent = field.preformatted
    ? await replaceInEditor(call, to, value)
    : await (isBoxes ? byKeys() : replaceAtOnce(call, to, value));
  if (!isSent) return undefined;
  const after = await readBack(call, reached);
  if (field.preformatted && after && isRefused(value, after))
    return { wanted: value, after: { ...after, value: await wholeText(call, to) } };

  // Some masks only listen to keys. A page that has sent a request may have submitted the value, and gets it once.
  const mayBeMasked = value !== "" && value.length <= LONGEST_MASK && !ENDS_AN_ENTRY.test(value);
  const wantsKeys = mayBeMasked && isRefused(value, after) && requests.at(-1) === lastRequest;
  if (!wantsKeys || !(await replaceAtOnce(call, to, ""))) return { wanted: value, after };
  await nextFrame(call);
  if (await focusOn(to, "end")) await typeKeys(call, to, value);
  return { wanted: value, after: await readBack(call, reached) };
}

/** A field that was replaced, or one box of a code that passed the focus to the next, has passed its value on. */
const stillHolds = (field: Field | undefined): field is Field & { value: string } =>
  field?.connected === true && field.value !== undefined && !field.passedOn;

const isRefused = (wanted: string, field: Field | undefined): boolean =>
  stillHolds(field) && !isKept(wanted, field.value) && !isKept(wanted, field.entered ?? field.value);

function checkValue({ page }: Call, selector: string, wanted: string, field: Field | undefined): void {
  if (!stillHolds(field)) return;
  const holds = field.secret ? "something else" : JSON.stringify(field.value.slice(0, 100));
  const isCut = field.maxLength !== undefined && wanted.length > field.maxLength;
  const why = isCut ? `, since it takes at most ${field.maxLength} characters` : "";
  if (isRefused(wanted, field))
    throw new StepFailure("value_rejected", `${selector} did not take the value: it contains ${holds}${why}`);
  const squeezed = (text: string) => text.replace(/\s+/g, " ").trim();
  if (squeezed(field.value) !== squeezed(wanted)) page.journal.warn("value_reformatted", `${selector} holds ${holds}.`);
}
