// What the outline, and the list beside it, say of one control.
import type { Box } from "../../contract/values.ts";
import { readAppearances } from "../dom/appearance.ts";
import { aria } from "../dom/components.ts";
import { isSectioned, wordsOfSections } from "../dom/drawn-widgets.ts";
import { selectBehind } from "../dom/enhanced-selects.ts";
import { boxOf } from "../dom/rect.ts";
import { FIELDS, fieldValue, isChecked, isDisabled, isInvalid, isPassword, TICKABLE } from "../dom/roles.ts";
import { squeeze } from "../dom/tree.ts";
import { wordsIn } from "../dom/words.ts";
import { surfaceOf } from "../selectors/actionable.ts";
import { describer } from "../selectors/describe.ts";
import { hintFor } from "./naming.ts";
import { waysToScroll } from "./panes.ts";
import { elementOfRef, type Named } from "./refs.ts";

export interface Control {
  ref: number;
  role: string;
  name: string;
  /** Its name is its content, which has lines of its own. */
  isSaid?: boolean;
  /** For one whose name has no words. */
  hint?: string;
  /** An input's type. */
  type?: string;
  value?: string;
  options?: string[];
  state: string[];
}

export interface ControlDetails {
  selector: string;
  tag: string;
  box: Box;
  href?: string;
  form?: { selector: string; method: string; action: string };
}

const LONGEST_VALUE = 300;
const MOST_OPTIONS = 1000;

export function controlOf({ element, role, name }: Named, ref: number, isPane: boolean): Control {
  const value = shownValue(selectBehind(element) ?? element, name) || undefined;
  return {
    ref,
    role,
    name,
    hint: /[\p{L}\p{N}]/u.test(name) || role === "pane" || role === "gridcell" ? undefined : hintFor(element),
    type: element instanceof HTMLInputElement ? element.type : undefined,
    value: value && value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE).replace(/\S{0,80}$/, "")}…` : value,
    options: element instanceof HTMLSelectElement ? labelsOf(element.options) : undefined,
    state: [
      ...stateOf(element),
      ...(isPane ? [`scrolls ${waysToScroll(element, getComputedStyle(element)).join("/")}`] : []),
    ],
  };
}

const labelsOf = (options: Iterable<HTMLOptionElement>): string[] =>
  [...options].slice(0, MOST_OPTIONS).map(({ label }) => squeeze(label).slice(0, 100));

function shownValue(element: Element, name: string): string | null | undefined {
  if (isPassword(element) || element.matches(TICKABLE)) return undefined;
  if (element instanceof HTMLSelectElement) return labelsOf(element.selectedOptions).join(", ");
  if (element instanceof HTMLInputElement && element.files) return [...element.files].map((file) => file.name).join();
  if (isSectioned(element)) return wordsOfSections(element);
  const drawn = element.matches("[role=combobox], [role=textbox]") ? squeeze(wordsIn(element)) : undefined;
  return (
    fieldValue(element) ??
    element.ariaValueText ??
    aria(element, "ariaValueNow") ??
    (drawn === name ? undefined : drawn)
  );
}

function stateOf(element: Element): string[] {
  const expanded = element.matches("details > summary")
    ? String(element.matches("[open] > *"))
    : aria(element, "ariaExpanded");
  const isMixed =
    element.matches("[type=checkbox]:indeterminate") ||
    (aria(element, "ariaChecked") ?? aria(element, "ariaPressed")) === "mixed";
  const states = {
    filled: isPassword(element) && fieldValue(element) !== "",
    checked: !isMixed && isChecked(element),
    mixed: isMixed,
    selected: aria(element, "ariaSelected") === "true",
    current: (element.ariaCurrent ?? "false") !== "false",
    expanded: expanded === "true",
    collapsed: expanded === "false",
    required: element.matches("[required], [aria-required=true]") && !fieldValue(element),
    readonly: element.matches(`:is(${FIELDS})[readonly]:not([role=combobox])`),
    invalid: isInvalid(element),
    disabled: isDisabled(element),
  };
  return Object.entries(states).flatMap(([state, holds]) => (holds ? [state] : []));
}

/** Selectors are costly, and wanted only for the controls that fit into the outline. */
export function detailsOfRefs(refs: number[]): Record<number, ControlDetails> {
  const [appearanceOf, describe] = [readAppearances(), describer()];
  const details = refs.flatMap((ref) => {
    const element = elementOfRef(ref);
    if (!element) return [];
    const form = element.closest("form");
    const facts: ControlDetails = {
      selector: describe(element),
      tag: element.localName,
      box: boxOf(surfaceOf(element, appearanceOf)),
      href: element instanceof HTMLAnchorElement ? element.href.slice(0, 2000) || undefined : undefined,
      form: form
        ? {
            selector: describe(form),
            method: (form.getAttribute("method") ?? "get").toUpperCase(),
            action: URL.parse(form.getAttribute("action") ?? "", document.baseURI)?.href ?? "",
          }
        : undefined,
    };
    return [[ref, facts]];
  });
  return Object.fromEntries(details);
}
