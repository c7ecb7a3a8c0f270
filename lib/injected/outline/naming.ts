// What the outline calls a control.

import type { NameIndex } from "../dom/aria-name.ts";
import { isSectioned } from "../dom/drawn-widgets.ts";
import { selectBehind } from "../dom/enhanced-selects.ts";
import { isEditableRoot, nameOf, roleOf } from "../dom/roles.ts";
import { squeeze } from "../dom/tree.ts";
import { cleanName, wordsIn } from "../dom/words.ts";
import { CONTROLS } from "../selectors/actionable.ts";

export const SUBTREE = "[role=group], [role=menu], [role=treeitem]";

const LONGEST_NAME = 300;
const ICON_CLASS = /(?:^|[-_])(?:fa|bi|mdi|ti|ri|pi|lucide|feather|\w*icons?)[-_]+([a-z][\w-]*)/i;
const ICON_STYLE = /^(?:solid|regular|light|brands|fw|xs|sm|md|lg|xl|small|large|only|button|btn|wrapper|left|right)$/;
const HASH = /[\da-f]{16}/i;

export function roleFor(element: Element, isPane: boolean): string {
  if (element.matches("input[type=file]")) return "file";
  if (isSectioned(element)) return "textbox";
  if (selectBehind(element)) return "combobox";
  if (element.localName === "summary") return "button";
  const role = roleOf(element);
  if (isEditableRoot(element) && !role.endsWith("box")) return "textbox";
  if (isPane && !element.matches(CONTROLS) && !isEditableRoot(element)) return "pane";
  return /^(?:generic|presentation|none|row|cell|listitem|img|paragraph)$|[^a-z]/.test(role) ? "clickable" : role;
}

/** An item of a tree or a menu that holds further items. */
export const isBranch = (element: Element): boolean =>
  element.matches("[role=treeitem], [role=menuitem]") && element.querySelector(SUBTREE) !== null;

export function nameFor(element: Element, role: string, names: NameIndex): string {
  const isLabelled = element.hasAttribute("aria-label") || element.hasAttribute("aria-labelledby");
  const goesByWords = !isLabelled && (role === "clickable" || isBranch(element));
  const words = goesByWords ? cleanName(wordsIn(element, role === "clickable" ? undefined : SUBTREE)) : "";
  const name = words || (role === "pane" && !isLabelled ? "" : nameOf(element, names));
  return name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME).replace(/\S{0,80}$/, "")}…` : name;
}

/** For a control with no words: what its markup says of its picture or, failing that, of itself. */
export function hintFor(element: Element): string | undefined {
  const parts = [element, ...element.querySelectorAll("*").values().take(8)];
  const icon = parts.flatMap(iconNames).find((name) => name && !ICON_STYLE.test(name) && !HASH.test(name));
  const [own] = ["data-testid", "data-action", "name", "id", "class"].flatMap(
    (name) => element.getAttribute(name) || [],
  );
  const word = (text: string) => squeeze(text.replace(/[^\p{L}\p{N}-]+/gu, " ")).slice(0, 40);
  if (icon) return `icon: ${word(icon)}`;
  return own && word(own) ? `markup: ${word(own)}` : undefined;
}

function iconNames(element: Element): (string | null | undefined)[] {
  const file = element.matches("use, img") && ["href", "xlink:href", "src"].map((name) => element.getAttribute(name));
  const address = (file || []).find((each) => each && !each.startsWith("data:"));
  return [
    ...["data-icon", "data-lucide", "data-feather", "icon"].map((name) => element.getAttribute(name)),
    address?.slice(-200).match(/(?:icons?[-_])?([\w-]+)(?:\.\w+)?(?:\?[^#]*)?$/)?.[1],
    ...[...element.classList].map((name) => (ICON_CLASS.exec(name) ?? /^([a-z-]+)[-_]icon$/i.exec(name))?.[1]),
    element.localName === "svg" ? element.getAttribute("data-testid") : undefined,
  ];
}
