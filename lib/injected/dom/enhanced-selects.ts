// Choices.js, Select2 and their like hide a native select, draw a widget for it, and keep the select up to date.
import { hasRoom } from "./drawn-widgets.ts";
import { closest, lineage, squeeze } from "./tree.ts";

export const SELECT_WIDGET = "[role=combobox], [role=listbox][aria-haspopup]";
const WRAPPERS = 4;

/** The widget lies round the select, or in the element after it. */
export function widgetOfSelect(select: Element): Element | undefined {
  if (!(select instanceof HTMLSelectElement)) return undefined;
  if (hasRoom(select) && !select.matches("[hidden], [aria-hidden=true]")) return undefined;
  const { parentElement: parent, nextElementSibling: next } = select;
  const widget =
    (parent && closest(parent, SELECT_WIDGET)) ??
    (next?.matches(SELECT_WIDGET) ? next : next?.querySelector(SELECT_WIDGET));
  // One that has a label of its own is the form's next field.
  return widget && !(widget === next && next.matches("input, select")) && !next?.querySelector("label")
    ? widget
    : undefined;
}

export function selectBehind(widget: Element): HTMLSelectElement | undefined {
  if (!widget.matches(SELECT_WIDGET)) return undefined;
  const before = lineage(widget)
    .take(WRAPPERS)
    .map((at) => at.previousElementSibling);
  return [widget.querySelector("select"), ...before].find(
    (each): each is HTMLSelectElement => !!each && widgetOfSelect(each) === widget,
  );
}

/** The widget that an element is, or is a part of. */
export function selectWidgetAround(part: Element): Element | undefined {
  const widget = closest(part, SELECT_WIDGET);
  return widget && selectBehind(widget) ? widget : undefined;
}

export const chosenLabels = (select: HTMLSelectElement): string[] =>
  [...select.selectedOptions].map(({ label }) => squeeze(label));
