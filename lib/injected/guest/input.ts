// Learns of input from the events themselves, so that it does not matter who sends it.

import type { Input } from "../../contract/evidence.ts";
import { beginAction } from "../changes/action.ts";
import { changes, noteScrollAround } from "../changes/changes.ts";
import { targetOf } from "../dom/components.ts";
import { idOf } from "../dom/handles.ts";
import { reportSecrets } from "../dom/secret-fields.ts";
import { targetFacts } from "../input/aim.ts";
import { type Account, closeAccount } from "../look/account.ts";
import { INPUT } from "../names.ts";

export type Heard =
  | (Pick<Input, "action" | "commits" | "target" | "typed"> & { closed?: Account })
  /** More has been typed into the same field. This is all of it. */
  | { typed: string; action?: undefined };

const DOUBLE_CLICK_MS = 500;
const LONGEST_TYPED = 20_000;
const MODIFIER = /^(?:Shift|Control|Alt|AltGraph|Meta|CapsLock|Dead|Process|Unidentified)$/;
/** Drivers set these by script, and then send events that are not trusted. */
const SET_BY_SCRIPT =
  "select, input:is([type=file], [type^=date], [type=time], [type=month], [type=week], [type=color], [type=range])";

let last: { action: string; commits: boolean; element: Element; at: number; typed?: string } | undefined;
/** A click that may turn out to be the second half of a double click. */
let undecided: Element | undefined;

/** Where nobody has said when the action begins, it begins with its first input. */
let hasBegun = false;

const send = (heard: Heard): void => Reflect.get(globalThis, INPUT)?.(JSON.stringify(heard));

function tell(action: string, element: Element, commits: boolean, typed?: string): void {
  if (action !== "hover" && !hasBegun) beginAction();
  hasBegun ||= action !== "hover";
  last = { action, commits, element, typed, at: performance.now() };
  noteScrollAround(element);
  const target = element.matches("html, body") ? undefined : targetFacts(idOf(element));
  const closed = action === "hover" ? undefined : closeAccount();
  send({ action, commits, target, typed, closed });
}

const HEAR: { [Type in keyof WindowEventMap]?: (event: WindowEventMap[Type], element: Element) => void } = {
  pointermove(_, element) {
    if (!last || (last.action === "hover" && last.element !== element)) tell("hover", element, false);
  },
  pointerdown(_, element) {
    const mayBeSecond =
      last?.action === "click" && last.element === element && performance.now() - last.at < DOUBLE_CLICK_MS;
    undecided = mayBeSecond ? element : undefined;
    if (!mayBeSecond) tell("click", element, true);
  },
  mousedown: decide,
  click: decide,
  wheel(_, element) {
    if (last?.action !== "scroll") tell("scroll", element, false);
  },
  keydown({ key = "", ctrlKey, metaKey, altKey }, element) {
    const [isChord, isEditable] = [ctrlKey || metaKey || altKey, element.matches(":read-write")];
    const edits = isChord ? /^[acvxz]$/i.test(key) : key.length === 1 || /^(?:Backspace|Delete)$/.test(key);
    if (MODIFIER.test(key) || (isEditable && edits)) return;
    const commits = isChord || /^(?:Enter| |Delete)$/.test(key);
    if (commits || last?.action !== "press_key" || last.commits) tell("press_key", element, commits);
  },
  beforeinput({ data, inputType, dataTransfer }, element) {
    if (/^insert(?:LineBreak|Paragraph)$/.test(inputType) && last?.action === "press_key") return;
    const text = (data ?? dataTransfer?.getData("text/plain") ?? "").slice(0, LONGEST_TYPED);
    if (last?.typed === undefined || last.element !== element || text.length > 1)
      return tell(text.length === 1 ? "type" : "fill", element, false, text);
    last.typed = inputType.startsWith("delete") ? last.typed.slice(0, -1) : last.typed + text;
    send({ typed: last.typed });
  },
  input: hearChoice,
  change: hearChoice,
};

function decide({ detail }: MouseEvent): void {
  if (undecided && detail < 2) tell("click", undecided, true);
  undecided = undefined;
}

function hearChoice({ type }: Event, element: Element): void {
  const isEcho = type === "change" && last?.element === element && !last.commits;
  if (isEcho || !element.matches(SET_BY_SCRIPT)) return;
  if (element instanceof HTMLSelectElement) tell("select", element, false);
  else if (element.matches("[type=file]")) tell("upload", element, false);
  else tell("fill", element, false, (element as HTMLInputElement).value);
  changes.domChanged = true;
}

function hear(event: Event): void {
  const element = targetOf(event);
  const listener = HEAR[event.type as keyof WindowEventMap] as (event: Event, element: Element) => void;
  if (element instanceof Element && (event.isTrusted || listener === hearChoice)) listener(event, element);
}

/** Asked again for each action, since `document.open()` removes every listener. */
export function hearInput(isUnderWay = false): void {
  hasBegun = isUnderWay;
  last = undefined;
  reportSecrets();
  for (const type of Object.keys(HEAR)) addEventListener(type, hear, { capture: true, passive: true });
}
