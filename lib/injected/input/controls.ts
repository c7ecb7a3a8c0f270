// Which control an element stands for.
import { faceOf, isSectioned, isTuckedAway, SECTION } from "../dom/drawn-widgets.ts";
import { selectWidgetAround, widgetOfSelect } from "../dom/enhanced-selects.ts";
import { FIELDS, TICKABLE } from "../dom/roles.ts";
import { closest, contains, lineage, rootOf, shadowRootsIn } from "../dom/tree.ts";

export const OPENS_LIST =
  "[role=combobox], [aria-haspopup=listbox], [aria-autocomplete=list], [role=listbox][aria-haspopup]";

const EDITABLE = `${FIELDS}, [contenteditable]:not([contenteditable=false]), [aria-checked]`;
const WIDGETS = `${OPENS_LIST}, ${SECTION}, [role=slider], [role=textbox]`;
const OFTEN_HIDDEN = `${TICKABLE}, [type=file]`;
const PRESSABLE = "button, a[href], [role=button]";
const DEEPEST_PART = 8;
const TALLEST_SELECT_PX = 64;

/** Itself, its label's control, the only one inside it, or the widget that it is a part of. */
export function controlOf(given: Element): Element {
  if (given.matches(`${EDITABLE}, [aria-pressed]`) || (given as HTMLElement).isContentEditable)
    return drawnTwin(given) ?? given;
  const widget = selectWidgetAround(given);
  if (widget) return widget;
  if (given.matches("[role=listbox], [role=slider]") || isSectioned(given)) return given;
  const labelled = (closest(given, "label") as HTMLLabelElement | undefined)?.control ?? namedBy(given);
  if (labelled) return drawnTwin(labelled) ?? labelled;
  const inside = controlsIn(given);
  const [only, another] = new Set(inside.map((each) => widgetOfSelect(each) ?? selectWidgetAround(each) ?? each));
  if (only && !another) return only;
  if (inside.length > 0 || given.matches(WIDGETS)) return given;
  return closest(given, "[aria-checked]") ?? widgetAround(given) ?? given;
}

/** The one widget that takes its name from this element. */
function namedBy(label: Element): Element | undefined {
  if (!label.id || label.matches(PRESSABLE) || label.querySelector(`${EDITABLE}, ${WIDGETS}`)) return undefined;
  const named = [...rootOf(label).querySelectorAll(`[aria-labelledby~="${CSS.escape(label.id)}"]`)];
  const widgets = named.filter((each) => each.matches(`${EDITABLE}, ${WIDGETS}`) || isSectioned(each));
  return widgets.length === 1 && !contains(widgets[0] as Element, label) ? widgets[0] : undefined;
}

/** The innermost ones, less those that a widget keeps for its own use. */
export function controlsIn(wrapper: Element): Element[] {
  const all = [wrapper, ...shadowRootsIn(wrapper)].flatMap((scope) => [
    ...scope.querySelectorAll(`${EDITABLE}, ${WIDGETS}`),
  ]);
  if (all.length === 1 && !wrapper.matches(WIDGETS)) return all;
  const inUse = all.filter(
    (each) =>
      each.matches(OFTEN_HIDDEN) || (each.ariaHidden !== "true" && each.checkVisibility({ visibilityProperty: true })),
  );
  return inUse.filter((each, index) => !inUse[index + 1] || !contains(each, inUse[index + 1] as Element));
}

/** The parts of a date or a time that is drawn as one box for each number. */
export function sectionsOf(field: Element): Element[] {
  if (field.matches(SECTION)) return (field as HTMLElement).isContentEditable ? [field] : [];
  const inside = field.querySelector(SECTION) ? controlsIn(field) : [];
  return inside.every((each) => each.matches(SECTION)) ? inside : [];
}

/** A widget may keep a native field only for the form's sake, beside the control that people use. */
function drawnTwin(field: Element): Element | undefined {
  const { parentElement: parent, nextElementSibling: next } = field;
  if (parent && field.matches(`input[aria-hidden=true]:not(${OFTEN_HIDDEN})`))
    return sectionsOf(parent).length > 0 ? parent : controlsIn(parent).find((each) => each.matches(OPENS_LIST));
  const widget = widgetOfSelect(field);
  if (widget) return widget;
  if (!next || !field.matches("select, textarea") || field.checkVisibility() || next.matches(FIELDS)) return undefined;
  const isTwin = (each: Element) =>
    field.matches("select") ? each.matches(OPENS_LIST) : isTuckedAway(each) || (each as HTMLElement).isContentEditable;
  return controlsIn(next).find(isTwin);
}

/** For an editor's lines, or a select's placeholder. */
function widgetAround(part: Element): Element | undefined {
  if (closest(part, PRESSABLE)) return undefined;
  for (const wrapper of lineage(part).drop(1).take(DEEPEST_PART)) {
    const [control, another] = controlsIn(wrapper);
    if (!control && !wrapper.matches(OPENS_LIST)) continue;
    if (!control) return wrapper;
    const isOneBox = control.matches(OPENS_LIST) && wrapper.getBoundingClientRect().height <= TALLEST_SELECT_PX;
    return !another && (isOneBox || faceOf(control) === wrapper) ? control : undefined;
  }
  return undefined;
}
