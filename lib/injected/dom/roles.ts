import { computeAccessibleName, getRole } from "dom-accessibility-api";
import { faceOf } from "./drawn-widgets.ts";
import { selectBehind } from "./enhanced-selects.ts";
import { closest, squeeze } from "./tree.ts";

const INPUT_ROLES: Record<string, string> = { password: "textbox", file: "button", color: "button" };
export const BUTTON_INPUTS = "input:is([type=button], [type=submit], [type=reset], [type=image])";
export const FIELDS = `input:not([type=hidden], ${BUTTON_INPUTS}), textarea, select`;
export const TICKABLE = "input:is([type=checkbox], [type=radio])";

export const isEditableRoot = (element: Element): boolean =>
  element instanceof HTMLElement && element.isContentEditable && !element.parentElement?.isContentEditable;

export function roleOf(element: Element): string {
  const role = getRole(element);
  if (role) return role;
  if (element instanceof HTMLInputElement) return INPUT_ROLES[element.type] ?? "textbox";
  return isEditableRoot(element) ? "textbox" : "generic";
}

export function nameOf(element: Element): string {
  const name = computeAccessibleName(selectBehind(element) ?? element, {
    hidden: !!selectBehind(element),
    computedStyleSupportsPseudoElements: true,
  });
  // Icon fonts draw with private-use characters, which are no part of a name.
  return squeeze(name.replace(/\p{Co}/gu, "")) || squeeze(element.getAttribute("placeholder"));
}

export const isDisabled = (element: Element): boolean =>
  element.matches(":disabled") || !!closest(element, "[aria-disabled=true]");

export function isChecked(element: Element): boolean | undefined {
  if (element.matches(TICKABLE)) return (element as HTMLInputElement).checked;
  const state = element.getAttribute("aria-checked") ?? element.getAttribute("aria-pressed");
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
