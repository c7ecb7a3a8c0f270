import { getRole } from "dom-accessibility-api";
import { ariaName, type NameIndex } from "./aria-name.ts";
import { aria } from "./components.ts";
import { faceOf } from "./drawn-widgets.ts";
import { selectBehind } from "./enhanced-selects.ts";
import { closest } from "./tree.ts";
import { cleanName, wordsIn } from "./words.ts";

const INPUT_ROLES: Record<string, string> = { password: "textbox", file: "button", color: "button" };
export const BUTTON_INPUTS = "input:is([type=button], [type=submit], [type=reset], [type=image])";
export const FIELDS = `input:not([type=hidden], ${BUTTON_INPUTS}), textarea, select`;
export const TICKABLE = "input:is([type=checkbox], [type=radio])";

export const isEditableRoot = (element: Element): boolean =>
  element instanceof HTMLElement && element.isContentEditable && !element.parentElement?.isContentEditable;

export function roleOf(element: Element): string {
  const role = getRole(element) ?? aria(element, "role");
  if (role) return role;
  if (element instanceof HTMLInputElement) return INPUT_ROLES[element.type] ?? "textbox";
  return isEditableRoot(element) ? "textbox" : "generic";
}

const NAMED_BY_CONTENT = /^(?:button|link|tab|menuitem\w*|option|checkbox|radio|switch)$/;

/** Its accessible name. Give `index` when naming many. */
export function nameOf(element: Element, index?: NameIndex): string {
  const attribute = (name: string) => cleanName(element.getAttribute(name));
  const select = selectBehind(element);
  if (select) return nameOf(select, index) || attribute("aria-label");
  // The library names whatever is in a label by its content, even a list that the label is not for.
  const isStray = element.matches("label :is(select, textarea):not([aria-label], [aria-labelledby])");
  if (isStray && (element as HTMLSelectElement).labels.length === 0)
    return attribute("title") || attribute("placeholder");
  const isLabelled = element.hasAttribute("aria-labelledby");
  const name =
    (!isLabelled && !element.ariaLabel && cleanName(aria(element, "ariaLabel"))) || cleanName(ariaName(element, index));
  // ARIA leaves out what is hidden for now, or only from screen readers.
  const shown = () => (NAMED_BY_CONTENT.test(roleOf(element)) ? cleanName(wordsIn(element)) : "");
  return name || shown() || attribute("aria-placeholder") || attribute("data-placeholder");
}

export const isDisabled = (element: Element): boolean =>
  element.matches(":disabled") ||
  aria(element, "ariaDisabled") === "true" ||
  !!closest(element, "[aria-disabled=true]");

export function isChecked(element: Element): boolean | undefined {
  if (element.matches(TICKABLE)) return (element as HTMLInputElement).checked;
  const state = aria(element, "ariaChecked") ?? aria(element, "ariaPressed");
  return state === null ? undefined : state === "true";
}

export { isSecretField as isPassword } from "./secret-fields.ts";

export function fieldValue(element: Element): string | undefined {
  if (element.matches(`${FIELDS}, output, progress, meter`)) return String((element as HTMLInputElement).value);
  return isEditableRoot(element) ? (element as HTMLElement).innerText.replace(/\n$/, "") : undefined;
}

export const isInvalid = (element: Element): boolean => element.matches("[aria-invalid=true], :user-invalid");

/** What stands on screen for a field that is itself hidden or transparent. */
export function standIns(element: Element): Element[] {
  if (!element.matches(`${TICKABLE}, input[type=file]`)) return [faceOf(element) ?? []].flat();
  return [...((element as HTMLInputElement).labels ?? [])];
}
