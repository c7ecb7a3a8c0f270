// Chooses from a list that the page draws itself, as a person would: open it, search or scroll, click, and look again.
import type { StepOf } from "../../../contract/browsing/steps.ts";
import type { List, Option } from "../../../injected/input/lists.ts";
import { unlessGone } from "../../cdp/commands.ts";
import { Obstacle } from "../../page/locate.ts";
import { StepFailure } from "../../page/visit.ts";
import { settle } from "../../settle/settle.ts";
import type { Call } from "../call.ts";
import { beforeInput } from "../input.ts";
import { pressChord } from "../keys.ts";
import { aFrameLater } from "../leaving.ts";
import { clickSpot } from "../pointer/click.ts";
import { isByTouch } from "../pointer/devices.ts";
import { approach } from "../pointer/reach.ts";
import { replaceAtOnce } from "./keystrokes.ts";
import { type Reached, waitWindow } from "./reach-field.ts";

interface Choosing {
  call: Call;
  step: StepOf<"select">;
  index: number;
  reached: Reached;
  left: () => number;
  /** Known only where a native select lies behind the list. */
  isMultiple?: boolean;
}

const SHOWS_WITHIN_MS = 1000;
const MOST_NAMED = 12;

/** Thrown where the choice has taken the page away, which ends the step well. */
class PageLeft extends Error {}

export const noSuchOption = (selector: string, wanted: string, labels: string[]): StepFailure =>
  new StepFailure(
    "value_rejected",
    `${selector} has no option "${wanted}". It has: ${labels.slice(0, MOST_NAMED).join(", ") || "none"}`,
  );

const same = (a: string, b: string): boolean => a.trim().toLowerCase() === b.trim().toLowerCase();

export async function chooseFromDrawnList(choosing: Choosing, values: string[]): Promise<undefined> {
  const { call, step, index, reached } = choosing;
  await beforeInput(call, { step: index, commits: true, target: reached.target });
  await reached.frame.call("beforeOpening");
  const labels: string[] = [];
  try {
    const stuck = (choosing.isMultiple ?? Array.isArray(step.value)) ? await dropOthers(choosing, values) : [];
    for (const value of values) await choose(choosing, value, (label) => void labels.push(label));
    await close(choosing);
    // A placeholder goes with the first choice. A tag does not.
    const left = stuck.length > 0 && values.length > 0 ? (await look(choosing)).shown : [];
    const surplus = left.find((text) => stuck.includes(text) && !labels.includes(text));
    if (surplus) throw new StepFailure("value_rejected", `${step.selector} still has "${surplus}" chosen`);
  } catch (error) {
    if (error instanceof StepFailure) await close(choosing).catch(unlessPageLeft);
    unlessPageLeft(error);
    const missing = values[labels.length];
    if (missing !== undefined)
      throw new StepFailure(
        "value_rejected",
        `The page navigated away before "${missing}" was chosen in ${step.selector}`,
      );
  }
}

function unlessPageLeft(error: unknown): void {
  if (!(error instanceof PageLeft)) throw error;
}

async function look({ call, reached: { frame, field } }: Choosing, wanted = ""): Promise<List> {
  call.deadline.signal.throwIfAborted();
  const list = await aFrameLater(call, () => frame.call("listOf", field.id, wanted));
  if (!list) throw new PageLeft();
  return list;
}

/** Looks until something holds, or the page has had its time. */
async function lookUntil(choosing: Choosing, wanted: string, holds: (list: List) => boolean): Promise<List> {
  for (const mayStillCome = waitWindow(choosing.call, SHOWS_WITHIN_MS, choosing.left); ; ) {
    const list = await look(choosing, wanted);
    if (holds(list) || !mayStillCome()) return list;
  }
}

async function choose(choosing: Choosing, wanted: string, onChosen: (label: string) => undefined): Promise<void> {
  const { call, step, reached, left } = choosing;
  const before = await look(choosing, wanted);
  // A second click on an option may take it back, and a list may leave out what has been chosen.
  const isTyped = before.search !== undefined && same(before.search.value, wanted);
  if (!isTyped && before.shown.some((text) => same(text, wanted))) return onChosen(wanted);
  const found = await seek(choosing, wanted);
  if (!found) return onChosen(wanted);
  let { match, multiple, options, offer } = found;
  const label = match.id === offer?.id ? wanted : match.label;
  if ((multiple && match.selected) || (!isTyped && before.shown.includes(label))) return onChosen(label);
  const traces = await reached.frame.call("tracesOf", reached.field.id, match.id, label);
  for (let obstacle = await clickOn(choosing, match); obstacle; obstacle = await clickOn(choosing, match)) {
    if (left() === 0)
      throw new StepFailure("not_actionable", `The option "${label}" of ${step.selector} ${obstacle.why}`);
    match = (await seek(choosing, wanted))?.match ?? match;
  }
  onChosen(label);

  // A control may shorten a label, or count its choices. It may not show another option.
  const isOtherOption = (text: string) => text !== label && options.some((option) => option.label === text);
  const isTaken = ({ match: option, shown, multiple }: List) =>
    (multiple && option?.selected === true) ||
    shown.includes(label) ||
    shown.some((text) => !before.shown.includes(text) && !isOtherOption(text));
  const after = await lookUntil(choosing, wanted, isTaken);
  if (isTaken(after)) return;
  // A control that adds to a table, or whose button keeps one text, shows the choice elsewhere.
  const now = await unlessGone(reached.frame.call("tracesOf", reached.field.id, match.id, label));
  if (!now?.connected || (now.selected && !traces.selected) || now.mentions > traces.mentions) return;
  const shows = after.shown.length > 0 ? JSON.stringify(after.shown.join(", ")) : "nothing";
  const message = `"${label}" was clicked, and ${step.selector} shows ${shows}`;
  if (now.isCombobox) throw new StepFailure("value_rejected", message);
  call.page.journal.warn("value_unconfirmed", `${message}.`);
}

/** Undefined once the page has received the click. */
async function clickOn({ call, index, reached }: Choosing, { id, disabled }: Pick<Option, "id" | "disabled">) {
  if (disabled) return new Obstacle("is disabled");
  const purpose = id === reached.field.id ? "field" : "click";
  const spot = await approach(
    call,
    { placed: reached.placed, id, visibility: 2 },
    { purpose, byTouch: isByTouch(call) },
  );
  if (spot instanceof Obstacle) return spot;
  return (await clickSpot(call, spot, index, { purpose })) ? undefined : new Obstacle("kept moving");
}

async function open(choosing: Choosing, wanted = ""): Promise<List> {
  const { call, reached, left } = choosing;
  const { field, frame } = reached;
  async function byPointer(): Promise<void> {
    while ((await clickOn(choosing, field)) && left() > 0) await look(choosing);
  }
  async function byKey(): Promise<void> {
    if ((await frame.call("focus", field.id)) === "focused") await pressChord(call, ["ArrowDown"]);
  }
  let list = await look(choosing, wanted);
  // A click beside a hidden field might land on the cross of a tag.
  for (const way of field.tuckedAway ? [byKey, byPointer] : [byPointer, byKey]) {
    if (list.open) break;
    await way();
    list = await lookUntil(choosing, wanted, ({ open, search }) => open || (way === byPointer && !!search));
    if (list.search && way === byPointer) break;
  }
  return list;
}

/** Finds the option among those drawn, by typing its name, or by scrolling. Undefined if typing has made a tag of it. */
async function seek(choosing: Choosing, wanted: string): Promise<(List & { match: Option }) | undefined> {
  const { call, step, reached, left } = choosing;
  const labels = new Set<string>();
  const note = (list: List) => {
    for (const { label } of list.options) labels.add(label);
    return list;
  };
  async function awaitMatch(): Promise<List> {
    for (let calm = 0; ; ) {
      const list = note(await look(choosing, wanted));
      if (list.match || calm > 1 || left() === 0) return list;
      calm = (await settle(call, Date.now() + 100)).pending.length === 0 ? calm + 1 : 0;
    }
  }

  let list = note(await open(choosing, wanted));
  if (!list.match && list.search) {
    const search = { frame: reached.frame, id: list.search.id, selector: step.selector };
    const earlier = list.search.value;
    await replaceAtOnce(call, search, wanted);
    list = await awaitMatch();
    if (!list.match && list.offer) return { ...list, match: list.offer };
    if (!list.match && list.options.length === 0 && (await makesTag(choosing, wanted))) return undefined;
    // Some lists search in their values, not in their labels. Others drop their choice when their field is emptied.
    if (!list.match) {
      await replaceAtOnce(call, search, earlier);
      await open(choosing, wanted);
    }
  }
  if (!list.match) list = await awaitMatch();
  for (let to: "top" | "next" = "top"; !list.match && list.options[0] && left() > 0; to = "next") {
    const scroll = (id: number) => reached.frame.call("scrollList", id, to);
    if ((await scroll(list.options[0].id)) || to === "top") list = note(await look(choosing, wanted));
    else {
      // More may be loaded at the end.
      list = await awaitMatch();
      if (!list.options[0] || list.match || !(await scroll(list.options[0].id))) break;
    }
  }
  if (list.match) return { ...list, match: list.match };
  throw noSuchOption(step.selector, wanted, [...labels]);
}

/** For a field of free tags. The key goes down without its character, so it cannot submit the form. */
async function makesTag(choosing: Choosing, wanted: string): Promise<boolean> {
  if (!Array.isArray(choosing.step.value)) return false;
  const { session } = choosing.call.page.tab;
  for (const type of ["rawKeyDown", "keyUp"] as const)
    await session.send("Input.dispatchKeyEvent", { type, key: "Enter", code: "Enter", windowsVirtualKeyCode: 13 });
  const isTag = ({ shown, search }: List) => !search?.value && shown.some((text) => same(text, wanted));
  return isTag(await lookUntil(choosing, wanted, isTag));
}

/** A list of values replaces what was chosen. Answers with what else the control still shows. */
async function dropOthers(choosing: Choosing, values: string[]): Promise<string[]> {
  const { call, reached } = choosing;
  const isOther = (text: string) => !values.some((value) => same(value, text));
  let list = await look(choosing);
  if (reached.field.kind === "text" || choosing.isMultiple) {
    while (list.shown.some(isOther) && !list.search?.value) {
      const earlier = String(list.shown);
      const cross =
        choosing.isMultiple &&
        (await reached.frame.call("crossOfTag", reached.field.id, list.shown.find(isOther) ?? ""));
      if (typeof cross === "number") await clickOn(choosing, { id: cross, disabled: false });
      else if ((await reached.frame.call("focus", list.search?.id ?? reached.field.id)) !== "focused") break;
      // In an empty field, Backspace takes the last tag away.
      else await pressChord(call, ["Backspace"]);
      list = await look(choosing);
      if (String(list.shown) === earlier || choosing.left() === 0) break;
    }
    return list.shown.filter(isOther);
  }
  list = await open(choosing);
  const surplus = ({ multiple, options }: List) =>
    multiple ? options.find(({ selected, label }) => selected && isOther(label)) : undefined;
  for (let option = surplus(list); option; option = surplus(await open(choosing))) {
    if (choosing.left() === 0)
      throw new StepFailure("value_rejected", `${choosing.step.selector} still has "${option.label}" chosen`);
    const { id } = option;
    if (!(await clickOn(choosing, option))) await lookUntil(choosing, "", (now) => surplus(now)?.id !== id);
  }
  return [];
}

/** Only a list that is still open gets Escape, which would otherwise close the dialog round it. */
async function close(choosing: Choosing): Promise<void> {
  const { call, reached } = choosing;
  await look(choosing);
  if (await unlessGone(reached.frame.call("isExpanded", reached.field.id))) await pressChord(call, ["Escape"]);
}
