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
  const { opacity, clip, zIndex } = getComputedStyle(field);
  const holder = field.parentElement;
  const isShutIn = holder?.clientHeight === 0 && getComputedStyle(holder).overflow === "hidden";
  return !hasRoom(field) || opacity === "0" || clip !== "auto" || zIndex.startsWith("-") || isShutIn;
}

/** What is drawn for a field that is tucked away. */
export function faceOf(field: Element): Element | undefined {
  if (!isTuckedAway(field)) return undefined;
  const face = lineage(field).drop(1).take(WRAPPERS).find(hasRoom);
  return face?.matches("html, body") ? undefined : face;
}
