// Reading and setting form fields. Node does the typing, so that the page gets real events.

import { elementOf, idOf } from "../dom/handles.ts";
import { FIELDS, fieldValue, isChecked, isDisabled, isPassword, TICKABLE } from "../dom/roles.ts";
import { closest, focusedElement, shadowRootsIn, squeeze } from "../dom/tree.ts";
import { sketch } from "../selectors/describe.ts";

export interface Field {
  id: number;
  /** `picked` fields (dates, ranges, colours) take no typed text. */
  kind: "text" | "picked" | "select" | "tick" | "file" | "none";
  sketch: string;
  type: string;
  secret: boolean;
  disabled: boolean;
  readOnly: boolean;
  connected: boolean;
  /** It has been sent text since it was focused. */
  written: boolean;
  /** Another field has the focus. */
  passedOn: boolean;
  maxLength?: number;
  /** For a list of options that the page draws itself. */
  list?: "open" | "closed";
  checked?: boolean;
  value?: string;
}

const PICKED = /^(?:date|time|datetime-local|month|week|range|color)$/;
const EDITABLE = `${FIELDS}, [contenteditable]:not([contenteditable=false]), [aria-checked]`;
const OPENS_LIST = "[role=combobox], [aria-haspopup=listbox]";

/** Fields that have been sent text since we focused them. */
const written = new WeakSet<Element>();

/** The field that an element stands for: itself, its label's control, or the only one inside it. */
export function controlOf(given: Element): Element {
  if (given.matches(`${EDITABLE}, [aria-pressed]`) || (given as HTMLElement).isContentEditable) return given;
  const labelled = (closest(given, "label") as HTMLLabelElement | undefined)?.control;
  const inside = [given, ...shadowRootsIn(given)].flatMap((scope) => [...scope.querySelectorAll(EDITABLE)]);
  return labelled ?? (inside.length === 1 ? inside[0] : undefined) ?? closest(given, "[aria-checked]") ?? given;
}

export function fieldOf(id: number): Field {
  const field = controlOf(elementOf(id));
  const { maxLength = -1 } = field as HTMLInputElement;
  const focused = focusedElement();
  const type = field instanceof HTMLInputElement ? field.type : "";
  return {
    id: idOf(field),
    kind: kindOf(field as HTMLElement, type),
    sketch: sketch(field),
    type,
    secret: isPassword(field),
    disabled: isDisabled(field),
    readOnly: field.matches("input[readonly], textarea[readonly], [aria-readonly=true]"),
    connected: field.isConnected,
    written: written.has(field),
    passedOn: !!focused && focused.matches(FIELDS) && !field.contains(focused),
    maxLength: maxLength < 0 ? undefined : maxLength,
    list: listOf(field),
    checked: isChecked(field),
    value:
      fieldValue(field) ?? ((field as HTMLElement).isContentEditable ? (field as HTMLElement).innerText : undefined),
  };
}

function listOf(field: Element): Field["list"] {
  if (field.matches(`[role=listbox], :is(${OPENS_LIST})[aria-expanded=true]`)) return "open";
  return field.matches(OPENS_LIST) ? "closed" : undefined;
}

function kindOf(field: HTMLElement, type: string): Field["kind"] {
  if (field instanceof HTMLSelectElement) return "select";
  if (field.matches(TICKABLE) || isChecked(field) !== undefined) return "tick";
  if (type === "file") return "file";
  if (PICKED.test(type)) return "picked";
  return field.matches(FIELDS) || field.isContentEditable ? "text" : "none";
}

/** Focuses an element, with a field's content selected or the caret at its end. */
export function focus(id: number, caret?: "all" | "end"): "focused" | "refused" | "gone" {
  const element = elementOf(id);
  const host = element.isContentEditable
    ? ((closest(element, "[contenteditable]") as HTMLElement) ?? element)
    : element;
  host.focus();
  if (!host.isConnected) return "gone";
  if (focusedElement() !== host) return "refused";
  if (caret) placeCaret(element, caret);
  written.delete(element);
  for (const type of ["keydown", "beforeinput"])
    host.addEventListener(type, () => written.add(element), { once: true, capture: true });
  return "focused";
}

function placeCaret(field: HTMLElement, caret: "all" | "end"): void {
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
  else getSelection()?.selectAllChildren(field);
  // setSelectionRange throws on email and number fields.
  if (caret === "end")
    getSelection()?.modify("move", "forward", field.isContentEditable ? "character" : "documentboundary");
}

function announce(field: Element): void {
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

export function choose(id: number, wanted: string): { value: string } | { options: string[] } {
  const select = elementOf(id) as HTMLSelectElement;
  // One that was replaced meanwhile has no options worth choosing.
  const options = [...(select.isConnected ? select.options : [])].filter((option) => !option.matches(":disabled"));
  const plain = (text: string) => squeeze(text).normalize().toLowerCase();
  const option =
    options.find(({ value }) => value === wanted) ??
    options.find(({ label }) => label === wanted) ??
    options.find(({ label, value }) => plain(label) === plain(wanted) || plain(value) === plain(wanted));
  if (!option) return { options: options.slice(0, 12).map(({ label }) => label) };
  select.focus();
  select.selectedIndex = option.index;
  announce(select);
  return { value: option.value };
}

export function giveFiles(
  id: number,
  files: { name: string; contentType?: string; data: string }[],
): string | undefined {
  const field = elementOf(id) as HTMLInputElement;
  if (files.length > 1 && !field.multiple) return "takes only one file";
  const transfer = new DataTransfer();
  for (const { name, contentType, data } of files)
    transfer.items.add(
      new File([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))], name, { type: contentType }),
    );
  field.files = transfer.files;
  announce(field);
  return undefined;
}
