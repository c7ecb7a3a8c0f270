// A date field with a calendar shows what is typed at once, and takes it, or not, only when the entry is finished.
import { hasRoom } from "../dom/drawn-widgets.ts";
import { elementOf, idOf } from "../dom/handles.ts";
import { isDisabled } from "../dom/roles.ts";
import { isLaidOut } from "../dom/sight.ts";
import { contains, focusedElement, lineage, queryAll, squeeze } from "../dom/tree.ts";
import { beforeOpening, isFloating, isNew } from "./lists.ts";

/** The months of a year, or the hours of half a day. */
const FEWEST_CELLS = 12;
const CELL = /^\s*(?:\d{1,4}|\p{L}{3})\s*$/u;
const NEAR_PX = 40;
const CONFIRMS = /^(?:ok(?:ay)?|apply|done|confirm|确 ?定)$/i;
const TALLEST_FIELD_PX = 64;

/** The field had the focus already, so its calendar need not be new. */
let wasFocused = false;

export function beforeCalendar(id: number): void {
  wasFocused = focusedElement() === elementOf(id);
  beforeOpening();
}

/** Undefined unless a panel of numbers floats beside the field. */
export function openedCalendar(id: number): { confirm?: number } | undefined {
  const field = elementOf(id);
  const { top, bottom } = field.getBoundingClientRect();
  const isCell = (each: Element) => each.childElementCount === 0 && CELL.test(each.textContent);
  const panelOf = (cell: Element) =>
    [...lineage(cell)].findLast((at) => isFloating(at) && hasRoom(at) && !contains(at, field));
  const cells = queryAll("*").filter((each) => (wasFocused || isNew(each)) && isCell(each) && isLaidOut(each));
  const [panel] =
    [...Map.groupBy(cells, panelOf)].find(([each, { length }]) => {
      const edges = each?.getBoundingClientRect();
      return edges && length >= FEWEST_CELLS && edges.top < bottom + NEAR_PX && edges.bottom > top - NEAR_PX;
    }) ?? [];
  if (!panel) return undefined;
  const buttons = [...panel.querySelectorAll("button, [role=button]")];
  const confirm = buttons.find((each) => CONFIRMS.test(squeeze(each.textContent)) && !isDisabled(each));
  return { confirm: confirm && isLaidOut(confirm) ? idOf(confirm) : undefined };
}

/** As Tab would, but the focus goes on only to the other end of a range. Another field might open a calendar of its own. */
export function leaveField(id: number): void {
  const field = elementOf(id);
  if (focusedElement() !== field) return;
  const tab = { key: "Tab", code: "Tab", keyCode: 9, bubbles: true, cancelable: true, composed: true };
  field.dispatchEvent(new KeyboardEvent("keydown", tab));
  const frame = lineage(field)
    .drop(1)
    .take(2)
    .find((at) => getComputedStyle(at).borderBottomWidth !== "0px" && at.clientHeight <= TALLEST_FIELD_PX);
  const [start, end] = frame?.querySelectorAll("input") ?? [];
  if (start === field && end) end.focus();
  if (focusedElement() === field) field.blur();
}
