// Editors, selects and sliders often hide the field that takes their keys, and draw something else in its place.
import { lineage } from "./tree.ts";

/** Only these kinds, so that a field hidden from people on purpose, such as a trap for robots, stays hidden. */
const TAKES_KEYS =
  ":is(input:is([role=combobox], [aria-autocomplete], [type=range]), textarea:is([autocapitalize=off], [autocapitalize=none]), [role=textbox]):not([aria-hidden=true])";
const SMALLEST_PX = 8;
const WRAPPERS = 5;

export function hasRoom(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width >= SMALLEST_PX && height >= SMALLEST_PX;
}

/** It can take the focus, and is too small, too faint or too far back to be seen. */
export function isTuckedAway(field: Element): boolean {
  if (!field.matches(TAKES_KEYS) || !field.checkVisibility({ visibilityProperty: true })) return false;
  const { opacity, clip, clipPath, zIndex } = getComputedStyle(field);
  const holder = field.parentElement;
  const isShutIn = holder?.clientHeight === 0 && getComputedStyle(holder).overflow === "hidden";
  const isClipped = clip !== "auto" || /^inset\((?:50|100)%/.test(clipPath);
  return !hasRoom(field) || opacity === "0" || isClipped || zIndex.startsWith("-") || isShutIn;
}

/** What is drawn for a field that is tucked away. */
export function faceOf(field: Element): Element | undefined {
  if (!isTuckedAway(field)) return undefined;
  const face = lineage(field).drop(1).take(WRAPPERS).find(hasRoom);
  return face?.matches("html, body") ? undefined : face;
}

export const SECTION = "[role=spinbutton]:not(input)";

/** A date or a time that is drawn as one box for each number, and is one field to a person. */
export function isSectioned(element: Element): boolean {
  if (!element.matches("[role=group]") || element.querySelector("[role=group]")) return false;
  return element.querySelectorAll(`${SECTION}[contenteditable]`).length > 1;
}

export const wordsOfSections = (group: Element): string => {
  const [first, ...rest] = group.querySelectorAll(SECTION);
  const range = document.createRange();
  range.setStartBefore(first ?? group);
  range.setEndAfter(rest.at(-1) ?? group);
  return String(range).replace(/\p{Cf}/gu, "");
};
