// Reading and setting form fields. Node does the typing, so that the page gets real events.

import { faceOf, isTuckedAway, SECTION } from "../dom/drawn-widgets.ts";
import { elementOf, idOf } from "../dom/handles.ts";
import { FIELDS, fieldValue, isChecked, isDisabled, isEditableRoot, isPassword, TICKABLE } from "../dom/roles.ts";
import { closest, focusedElement, squeeze } from "../dom/tree.ts";
import { sketch } from "../selectors/describe.ts";
import { controlOf, OPENS_LIST, sectionsOf } from "./controls.ts";
import { neighboursOf } from "./numbers.ts";
import { firstSlot, mayPassOn, written } from "./typing.ts";

export interface Field {
  id: number;
  /** `picked` fields (dates, ranges, colours) take no typed text. An `editor` takes keys in a field that does not hold its text. */
  kind: "text" | "editor" | "sections" | "slider" | "picked" | "select" | "tick" | "file" | "none";
  sketch: string;
  /** As the DOM has it, or `toggle` for a button that stays pressed. */
  type: string;
  secret: boolean;
  disabled: boolean;
  readOnly: boolean;
  connected: boolean;
  /** It has been sent text since it was focused. */
  written: boolean;
  /** It is one box of several, and the next has the focus. */
  passedOn: boolean;
  tuckedAway: boolean;
  /** It is the whole of an editable part of the page. */
  rich: boolean;
  /** It is rich, and keeps white space as editors do. It may draw only some of its lines. */
  preformatted: boolean;
  maxLength?: number;
  /** For a list of options that the page draws itself. */
  list?: "open" | "closed";
  checked?: boolean;
  value?: string;
  /** The value up to a mask's first empty slot. */
  entered?: string;
  chosen?: string[];
  /** What a number field declares, or what the other thumbs of a slider leave. */
  range?: [least: number, greatest: number];
}

const PICKED = /^(?:date|time|datetime-local|month|week|range|color)$/;

export function fieldOf(id: number): Field {
  const field = controlOf(elementOf(id)) as HTMLElement;
  const { maxLength = -1 } = field as HTMLInputElement;
  const focused = focusedElement();
  const isNative = field instanceof HTMLInputElement || field instanceof HTMLSelectElement;
  const type = isNative ? field.type : field.matches("[aria-pressed]:not([aria-checked])") ? "toggle" : "";
  const kind = kindOf(field, type);
  const drawn = kind === "editor" ? ((faceOf(field) ?? field) as HTMLElement) : undefined;
  const value = drawn?.innerText ?? fieldValue(field) ?? (field.isContentEditable ? field.innerText : undefined);
  const slot = field instanceof HTMLInputElement ? firstSlot(field.value) : undefined;
  return {
    id: idOf(field),
    kind,
    sketch: sketch(field),
    type,
    secret: isPassword(field),
    disabled: isDisabled(field),
    readOnly: field.matches("input[readonly], textarea[readonly], [aria-readonly=true]"),
    connected: field.isConnected,
    written: written.has(field),
    passedOn: !!focused && focused.matches(FIELDS) && focused !== field && mayPassOn(field),
    tuckedAway: isTuckedAway(field),
    rich: isEditableRoot(field),
    preformatted: isEditableRoot(field) && /^(?:pre|break-spaces)/.test(getComputedStyle(field).whiteSpace),
    maxLength: maxLength < 0 ? undefined : maxLength,
    list: listOf(field),
    checked: isChecked(field),
    value,
    entered: slot === undefined ? undefined : value?.slice(0, slot),
    range: rangeOf(field),
    chosen: field instanceof HTMLSelectElement ? chosenIn(field) : undefined,
  };
}

function rangeOf(field: Element): Field["range"] {
  if (!field.matches("input[role=spinbutton], input[type=range], [role=slider]")) return undefined;
  const declared = [field.ariaValueMin, field.ariaValueMax].map((bound) => (bound ? Number(bound) : undefined));
  const [least, greatest] = field.role === "spinbutton" ? declared : neighboursOf(field);
  return [least ?? -Number.MAX_VALUE, greatest ?? Number.MAX_VALUE];
}

/** Undefined unless an element of this document has the focus. */
export function focusedField(): Field | undefined {
  const focused = document.hasFocus() ? focusedElement() : null;
  const isNothing = focused?.matches("html, body, iframe, frame") && !(focused as HTMLElement).isContentEditable;
  return focused && !isNothing ? fieldOf(idOf(focused)) : undefined;
}

function listOf(field: Element): Field["list"] {
  const owner = closest(field, OPENS_LIST);
  if (field.matches("[role=listbox]:not([aria-haspopup])") || owner?.ariaExpanded === "true") return "open";
  return owner || field.matches("input[readonly]:is([type=text], :not([type]))") ? "closed" : undefined;
}

function kindOf(field: HTMLElement, type: string): Field["kind"] {
  if (field instanceof HTMLSelectElement) return "select";
  if (field.matches(TICKABLE) || isChecked(field) !== undefined) return "tick";
  if (type === "file") return "file";
  if (PICKED.test(type)) return "picked";
  if (sectionsOf(field).length > 0) return "sections";
  if (field.matches(`[role=slider], ${SECTION}`)) return "slider";
  const takesOnlyKeys = isTuckedAway(field) && !field.matches("input") && !field.isContentEditable;
  if (takesOnlyKeys || Reflect.get(field, "editContext")) return "editor";
  return field.matches(FIELDS) || field.isContentEditable ? "text" : "none";
}

export function announce(field: Element): void {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Sets a date, range or colour. Answers with the value as the field writes it; or with false, having changed nothing. */
export function pick(id: number, value: string): string | false {
  const field = elementOf(id) as HTMLInputElement;
  const earlier = field.value;
  if (field.isConnected) written.add(field);
  field.value = value;
  if (!holdsAsGiven(field, value)) {
    field.value = earlier;
    return false;
  }
  const taken = field.value;
  field.focus();
  announce(field);
  return taken;
}

function holdsAsGiven(field: HTMLInputElement, value: string): boolean {
  if (field.type === "range") return Number(field.value) === Number(value);
  // A date field empties itself of what it cannot read, and may tidy what it can.
  return field.type === "color" ? field.value === value.toLowerCase() : !!field.value === !!value;
}

const chosenIn = (select: HTMLSelectElement): string[] => [...select.selectedOptions].map(({ value }) => value);

/** Chooses all of the options, in place of any others, or none of them. */
export function choose(id: number, values: string[]): { chosen: string[] } | { missing: string; options: string[] } {
  const select = elementOf(id) as HTMLSelectElement;
  // One that was replaced meanwhile has no options worth choosing.
  const options = [...(select.isConnected ? select.options : [])].filter((option) => !option.matches(":disabled"));
  const plain = (text: string) => squeeze(text).normalize().toLowerCase();
  const found = values.map(
    (wanted) =>
      options.find(({ value }) => value === wanted) ??
      options.find(({ label }) => label === wanted) ??
      options.find(({ label, value }) => plain(label) === plain(wanted) || plain(value) === plain(wanted)),
  );
  const missing = values.find((_, index) => !found[index]);
  if (missing !== undefined) return { missing, options: options.slice(0, 12).map(({ label }) => label) };
  select.focus();
  select.selectedIndex = -1;
  for (const option of found) if (option) option.selected = true;
  const chosen = chosenIn(select);
  announce(select);
  return { chosen };
}
