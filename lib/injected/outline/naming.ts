// What the outline calls a control. The full algorithm for accessible names searches the document once for each control.
import { isSectioned } from "../dom/drawn-widgets.ts";
import { selectBehind } from "../dom/enhanced-selects.ts";
import { BUTTON_INPUTS, FIELDS, isEditableRoot, roleOf } from "../dom/roles.ts";
import { childrenOf, queryAll, rootOf, squeeze } from "../dom/tree.ts";

export type Labels = Map<Element | null, HTMLLabelElement[]>;

const LONGEST_NAME = 300;
const NO_WORDS = "script, style, template, select, textarea, datalist, desc";
const ICON_CLASS = /(?:^|[-_])(?:fa|bi|mdi|ti|ri|pi|lucide|feather|\w*icons?)[-_]+([a-z][\w-]*)/i;
const ICON_STYLE = /^(?:solid|regular|light|brands|fw|xs|sm|md|lg|xl|small|large|only|button|btn|wrapper|left|right)$/;
const HASH = /[\da-f]{16}/i;

export const readLabels = (): Labels => Map.groupBy(queryAll<HTMLLabelElement>("label"), (label) => label.control);

export function roleFor(element: Element): string {
  if (element.matches("input[type=file]")) return "file";
  if (isSectioned(element)) return "textbox";
  if (selectBehind(element)) return "combobox";
  if (element.localName === "summary") return "button";
  const role = roleOf(element);
  if (isEditableRoot(element) && !role.endsWith("box")) return "textbox";
  return /^(?:generic|presentation|none|row|cell|listitem|img|paragraph)$|[^a-z]/.test(role) ? "clickable" : role;
}

export function nameFor(element: Element, labels: Labels): string {
  const select = selectBehind(element);
  if (select) return nameFor(select, labels) || clean(element.ariaLabel);
  const attribute = (name: string) => clean(element.getAttribute(name));
  const ids = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  const wordsOfAll = (elements: Element[]) => clean(elements.map((each) => wordsIn(each, element)).join(" "));
  const holdsValue =
    element.matches(`${FIELDS}, [role=textbox], [role=listbox], [role=group]`) || isEditableRoot(element);
  const name =
    wordsOfAll(ids.flatMap((id) => rootOf(element).getElementById(id) ?? [])) ||
    attribute("aria-label") ||
    wordsOfAll(labels.get(element) ?? []) ||
    (element.matches(BUTTON_INPUTS) ? attribute("value") : holdsValue ? "" : clean(wordsIn(element))) ||
    ["alt", "title", "placeholder", "aria-placeholder", "data-placeholder"].map(attribute).find(Boolean) ||
    (element.matches("input:is([type=submit], [type=reset])") ? attribute("type") : "");
  return name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME).replace(/\S{0,80}$/, "")}…` : name;
}

/** Icon fonts draw with private-use characters, which are no part of a name. */
const clean = (text: string | null): string => squeeze(text?.replace(/\p{Co}/gu, ""));

export function wordsIn(element: Element, except?: Element): string {
  let words = "";
  for (const child of childrenOf(element)) {
    if (words.length > 4 * LONGEST_NAME) break;
    if (child instanceof Text) words += child.data.replace(/\s+/g, " ");
    if (!(child instanceof Element) || child === except || child.matches(NO_WORDS)) continue;
    const { display, visibility } = getComputedStyle(child);
    if (child.localName !== "title" && (display === "none" || visibility !== "visible")) continue;
    const given = child.getAttribute("aria-label") ?? child.getAttribute("alt");
    const inside = given ?? wordsIn(child, except);
    words += display === "inline" && given === null && child.localName !== "br" ? inside : ` ${inside} `;
  }
  return words;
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
