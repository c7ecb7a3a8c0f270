// Keeps typed text in the field that it is meant for. Node sends the keys, so that the page gets real events.
import { targetOf } from "../dom/components.ts";
import { elementOf } from "../dom/handles.ts";
import { closest, contains, focusedElement, rootOf } from "../dom/tree.ts";

/** What a mask shows where nothing has been typed yet. */
const SLOTS = /[_#•]|\b(?:dd|mm|yy|yyyy|hh|ss)\b/gi;
const WIDEST_BOX_PX = 80;

let typing: { field: HTMLElement; host: HTMLElement; heard?: boolean; strayed?: boolean } | undefined;

/** Fields that have been sent text since we focused them. */
export const written = new WeakSet<Element>();

/** One box of a code, or a field that is full, may pass the focus to the next. */
export function mayPassOn(field: Element): boolean {
  if (!(field instanceof HTMLInputElement) || field.value === "" || field.type === "range") return false;
  return field.value.length === field.maxLength || field.getBoundingClientRect().width <= WIDEST_BOX_PX;
}

/** A key that would land in another element is swallowed before the page receives it, and can safely be sent again. */
function guard(event: Event): void {
  const hit = targetOf(event);
  if (!typing || !event.isTrusted || !(hit instanceof Element)) return;
  const { field, host, heard } = typing;
  if (contains(host, hit) && !typing.strayed) {
    if ((event as KeyboardEvent).key === "Unidentified") return;
    written.add(field);
    typing.heard = true;
  } else if (!heard && !(written.has(field) && (!field.isConnected || mayPassOn(field)))) {
    typing.strayed = true;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

export function guardTyping(): void {
  for (const type of ["keydown", "keypress", "beforeinput"]) addEventListener(type, guard, true);
}

/** Whether the last key was swallowed. With `last`, the keys to come may go anywhere. */
export function keyStrayed(last: boolean): boolean {
  const strayed = typing?.strayed === true;
  typing = typing && !last ? { field: typing.field, host: typing.host } : undefined;
  return strayed;
}

/** Focuses an element. With `caret`, a field's content is selected or the caret put at its end, and keys are guarded. */
export function focus(id: number, caret?: "all" | "end"): "focused" | "refused" | "gone" {
  const element = elementOf(id);
  const host = element.isContentEditable
    ? ((closest(element, "[contenteditable]") as HTMLElement) ?? element)
    : element;
  host.focus();
  if (!host.isConnected) return "gone";
  if (focusedElement() !== host) return "refused";
  if (!caret) return "focused";
  placeCaret(element, caret);
  written.delete(element);
  typing = { field: element, host };
  return "focused";
}

/** Where a mask's empty slots begin, if it shows any. */
export function firstSlot(value: string): number | undefined {
  const at = value.search(SLOTS);
  if (at < 0) return /^[^\p{L}\p{N}]* {2}[^\p{L}\p{N}]*$/u.test(value) ? value.indexOf(" ") : undefined;
  const restIsEmpty = !/[\p{L}\p{N}]/u.test(value.slice(at).replace(SLOTS, ""));
  // A name may end in an underscore.
  const isWord = /\p{L}$/u.test(value.slice(0, at)) && /^_+$/.test(value.slice(at));
  return restIsEmpty && !isWord && value.length > 1 ? at : undefined;
}

function placeCaret(field: HTMLElement, caret: "all" | "end"): void {
  const isNative = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  // setSelectionRange throws on email and number fields, which have no selectionStart.
  if (caret === "end" && field instanceof HTMLInputElement && field.selectionStart !== null) {
    const at = firstSlot(field.value) ?? field.value.length;
    field.setSelectionRange(at, at);
    return;
  }
  if (isNative) field.select();
  else if (field.isContentEditable) getSelection()?.selectAllChildren(field);
  else return;
  if (caret === "end") getSelection()?.modify("move", "forward", isNative ? "documentboundary" : "character");
}

/** Tells the page now of the change that it would hear of when the field is left, and keeps it from hearing twice. */
export function announceChange(id: number): void {
  const field = elementOf(id) as HTMLInputElement;
  if (focusedElement() !== field) return;
  const over = new AbortController();
  const settings = { capture: true, signal: over.signal };
  const once = (event: Event) => {
    if (event.target !== field || !event.isTrusted) return;
    if (event.type === "change") event.stopImmediatePropagation();
    over.abort();
  };
  for (const type of ["change", "input"]) rootOf(field).addEventListener(type, once, settings);
  field.dispatchEvent(new Event("change", { bubbles: true }));
}
