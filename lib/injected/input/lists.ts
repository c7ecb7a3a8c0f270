// Lists of options that the page draws itself: where the list is, which option is meant, and what has been chosen.
import { hasRoom } from "../dom/drawn-widgets.ts";
import { chosenLabels, selectBehind, selectWidgetAround } from "../dom/enhanced-selects.ts";
import { elementOf, idOf } from "../dom/handles.ts";
import { centre } from "../dom/rect.ts";
import { isDisabled } from "../dom/roles.ts";
import { isLaidOut } from "../dom/sight.ts";
import { closest, contains, focusedElement, lineage, queryAll, rootOf, squeeze, topmostAt } from "../dom/tree.ts";
import { plain } from "../selectors/selector-text.ts";
import { controlsIn, OPENS_LIST } from "./controls.ts";

export interface Option {
  id: number;
  label: string;
  selected: boolean;
  disabled: boolean;
}

export interface List {
  open: boolean;
  /** Several options can be selected, by the list's own word. */
  multiple: boolean;
  /** The options that are drawn now. */
  options: Option[];
  /** The one that is meant. */
  match?: Option;
  /** The one that offers to add it, as in `Create "urgent"`. */
  offer?: Option;
  /** What the control shows as chosen: its text, or its tags. */
  shown: string[];
  /** The field that narrows the list. */
  search?: { id: number; value: string };
}

const OPTION = "[role=option], [role=treeitem], [role^=menuitem]";
const SELECTED = "[aria-selected=true], [aria-checked=true]";
const SEARCH =
  "input:is(:not([type]), [type=text], [type=search]):read-write:not([aria-readonly=true]), textarea[role=searchbox]";
const WRAPPERS = 4;

/** What was on the page before the list was opened. */
let earlier = new WeakSet<Element>();

export function beforeOpening(): void {
  earlier = new WeakSet(queryAll("*").filter((each) => each.checkVisibility({ visibilityProperty: true })));
}

export const isNew = (element: Element): boolean => !earlier.has(element);

export const isFloating = (element: Element): boolean => /absolute|fixed/.test(getComputedStyle(element).position);

const folded = (text: string): string => plain(text).toLowerCase();
const labelOf = (element: Element): string => squeeze((element as HTMLElement).innerText ?? element.textContent);
const ownerOf = (control: Element): Element =>
  closest(control, "[role=combobox]") ?? closest(control, OPENS_LIST) ?? control;

/** The element that the control names, or, where that is only there for screen readers, the box drawn round it. */
function popupOf(control: Element): Element | undefined {
  if (control.matches("[role=listbox]:not([aria-haspopup])")) return control;
  const ids = [control, ownerOf(control)].flatMap((each) =>
    ["aria-controls", "aria-owns"].flatMap((name) => squeeze(each.getAttribute(name)).split(" ")),
  );
  const named = ids.map((id) => rootOf(control).getElementById(id) ?? document.getElementById(id));
  // A list of the chosen options may come before the list of all.
  const inside = control.ariaExpanded === "true" ? [...control.querySelectorAll("[role=listbox]")].at(-1) : undefined;
  const isEnhanced = !!selectBehind(control);
  const isList = (each: Element) => isOnPage(each) && (!isEnhanced || !!each.querySelector(OPTION));
  const list = named.find((each) => each && isList(each)) ?? (isEnhanced ? inside : null) ?? null;
  const popup = lineage(list).find(hasRoom);
  return popup && !contains(popup, control) ? popup : undefined;
}

const isOnPage = (element: Element): boolean => element.checkVisibility({ visibilityProperty: true });

/** The elements that each hold a line of text, for options and tags that have no role. */
function linesAmong(elements: Element[]): Element[] {
  const holders = elements.filter(
    (each) => [...each.childNodes].some((node) => node instanceof Text && node.data.trim()) && isLaidOut(each),
  );
  const isInline = (element: Element) => getComputedStyle(element).display === "inline";
  return [...new Set(holders.map((holder) => lineage(holder).find((at) => !isInline(at)) ?? holder))];
}

function optionsOf(control: Element, popup: Element | undefined, box: Element): Element[] {
  const hasOpened = (element: Element) => isNew(element) && !contains(box, element);
  const belongs = popup ? (element: Element) => contains(popup, element) : hasOpened;
  const declared = queryAll(OPTION).filter(isLaidOut);
  const own = declared.filter(belongs);
  if (own.length > 0) return own;
  if (popup) return linesAmong([...popup.querySelectorAll("*")]);
  const state = ownerOf(control).ariaExpanded;
  if (state === "true" && declared.length > 0) return declared;
  return state === "false"
    ? []
    : linesAmong(queryAll("*").filter(hasOpened)).filter((line) => state || lineage(line).some(isFloating));
}

/** The box that people take for the control: with its tags, and without its label. */
function boxOf(control: Element): Element {
  if (!(control instanceof HTMLInputElement)) return control;
  const wrappers = [...lineage(control).drop(1).take(WRAPPERS)].filter(
    (at) => !at.matches("html, body, form") && controlsIn(at).length === 1,
  );
  const isOutlined = (element: Element) => getComputedStyle(element).borderBottomWidth !== "0px";
  const [parent] = wrappers;
  if (isOutlined(control) && hasRoom(control)) return control;
  return wrappers.find(isOutlined) ?? parent ?? control;
}

function shownBy(control: Element, box: Element, popup: Element | undefined): string[] {
  if (box === popup) return [];
  const parts = [box, ...box.querySelectorAll("*")].filter(
    (each) => !closest(each, `label, legend, [aria-live], ${OPTION}`) && !(popup && contains(popup, each)),
  );
  const lines = linesAmong(parts).filter((line) => contains(box, line) || !(control instanceof HTMLInputElement));
  return lines.map((line) => labelOf(contains(box, line) ? line : box)).filter((text) => /[\p{L}\p{N}]/u.test(text));
}

/** By label, then by value, and last by a label that only adds a sign before it or a remark after it. */
function meant(options: Element[], given: string, popup: Element | undefined): Element | undefined {
  // An option that is only there for screen readers may hold a value, and name its label.
  const spoken = [...(popup?.querySelectorAll("[role=option][aria-label]") ?? [])];
  const alias = spoken.find((each) => each.textContent === given && !isLaidOut(each))?.ariaLabel;
  const wanted = folded(given);
  const labelled = options.map((option) => ({ option, label: folded(labelOf(option)) }));
  const withRemark = new RegExp(
    `^[^\\p{L}\\p{N}]*${RegExp.escape(wanted)}(?:[^\\p{L}\\p{N}]*$|[,:]| [-–—(+·•<|])`,
    "u",
  );
  const near = labelled.filter(
    ({ option, label }) =>
      withRemark.test(label) || [...option.querySelectorAll("*")].some((part) => isLineOf(part, wanted)),
  );
  return (
    options.find((option) => labelOf(option) === squeeze(given)) ??
    labelled.find(({ label }) => label === wanted || (alias && label === folded(alias)))?.option ??
    options.find((option) =>
      ["data-value", "value", "aria-label"].some((name) => option.getAttribute(name) === given),
    ) ??
    (near.length === 1 ? near[0]?.option : undefined)
  );
}

/** Not a part that is only marked, as the letters that were searched for are. */
const isLineOf = (part: Element, wanted: string): boolean =>
  folded(part.textContent) === wanted && getComputedStyle(part).display !== "inline";

const offersToAdd = (label: string, wanted: string): boolean =>
  label.includes(wanted) && /^\W*(?:create|add|new|use)\b[\s\w]{0,20}\W*$/i.test(label.replace(wanted, ""));

export function listOf(id: number, wanted: string): List {
  const control = elementOf(id);
  const [popup, box] = [popupOf(control), boxOf(control)];
  const elements = optionsOf(control, popup, box);
  const state = ownerOf(control).ariaExpanded;
  const open = control === popup || (state === null ? elements.length > 0 : state === "true");
  // Such widgets put `aria-selected` on the option under the pointer, and the native select knows better.
  const select = selectBehind(control);
  const chosen = select && chosenLabels(select);
  const describe = (option: Element): Option => ({
    id: idOf(option),
    label: labelOf(option),
    selected: chosen?.includes(labelOf(option)) ?? option.matches(`${SELECTED}, :has(:checked)`),
    disabled: isDisabled(option),
  });
  const drawn = open || state === null ? elements : [];
  const match = meant(drawn, wanted, popup);
  const offer = drawn.find((option) => option.matches(OPTION) && offersToAdd(labelOf(option), wanted));
  const focused = focusedElement();
  const opened = focused && !earlier.has(focused) ? focused : undefined;
  const own = select
    ? queryAll(SEARCH).filter((each) => isLaidOut(each) && (isNew(each) || contains(control, each)))
    : [];
  const search = [control, opened, ...own].find((each) => each?.matches(SEARCH)) as HTMLInputElement | undefined;
  const typed = !open && control instanceof HTMLInputElement ? [control.value] : [];
  return {
    open,
    multiple: !!drawn[0] && !!closest(drawn[0], "[aria-multiselectable=true]"),
    options: drawn.map(describe),
    match: match && describe(match),
    offer: offer && describe(offer),
    shown: chosen ?? [...shownBy(control, box, popup), ...typed].map(squeeze).filter(Boolean),
    search: search && { id: idOf(search), value: search.value },
  };
}

/** For a widget that is drawn for a native select: the widget, and the labels of the options with these values. */
export function enhancedSelectOf(
  id: number,
  values: string[],
): { id: number; labels: string[]; multiple: boolean } | undefined {
  const widget = selectWidgetAround(elementOf(id));
  const select = widget && selectBehind(widget);
  if (!widget || !select) return undefined;
  const labels = values.map(
    (given) => squeeze([...select.options].find(({ value }) => value === given)?.label) || given,
  );
  return { id: idOf(widget), labels, multiple: select.multiple };
}

/** The button that takes a tag away. */
export function crossOfTag(id: number, label: string): number | undefined {
  const box = boxOf(elementOf(id));
  const crosses = [...box.querySelectorAll("button, [role=button], [class*=remove]")].filter(isLaidOut);
  const cross = crosses.find((each) => {
    const rest = [...(each.parentNode?.childNodes ?? [])].filter((node) => node !== each);
    return squeeze(rest.map(({ textContent }) => textContent).join("")) === label;
  });
  return cross && idOf(cross);
}

/** A long list draws only the options in view. Answers with whether it moved. */
export function scrollList(optionId: number, to: "top" | "next"): boolean {
  const pane = lineage(elementOf(optionId)).find(
    (at) => at.scrollHeight > at.clientHeight + 8 && /auto|scroll|hidden/.test(getComputedStyle(at).overflowY),
  );
  if (!pane || pane.matches("html, body")) return false;
  const from = pane.scrollTop;
  pane.scrollTo({ top: to === "top" ? 0 : from + pane.clientHeight * 0.9, behavior: "instant" });
  return pane.scrollTop !== from;
}

export const isExpanded = (id: number): boolean => ownerOf(elementOf(id)).ariaExpanded === "true";

/** The signs that an option was taken, where the control does not show it. */
export function tracesOf(id: number, optionId: number, label: string) {
  const [control, option] = [elementOf(id), elementOf(optionId)];
  const count = (element: Element | null) => (element ? labelOf(element).split(label).length - 1 : 0);
  const inList = isLaidOut(option) ? count(option) : 0;
  const spoken = queryAll("[aria-live]").reduce((sum, region) => sum + count(region), 0);
  return {
    connected: control.isConnected,
    /** By its role, it has to show its value. */
    isCombobox: ownerOf(control).matches("[role=combobox]"),
    selected: option.matches(SELECTED),
    mentions: count(document.body) - inList - spoken,
  };
}

/** Suggestions for the last field may lie over the next control. They go when that field is left, as it is about to be. */
export function leaveListOver(id: number): void {
  const [element, focused] = [elementOf(id), focusedElement()];
  if (!(focused instanceof HTMLElement) || ownerOf(focused).ariaExpanded !== "true") return;
  const popup = popupOf(focused);
  if (!popup || contains(popup, element) || contains(element, focused) || contains(boxOf(focused), element)) return;
  const { x, y } = centre(element.getBoundingClientRect());
  const cover = topmostAt(x, y);
  if (cover && contains(popup, cover)) focused.blur();
}
