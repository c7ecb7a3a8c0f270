// Looks selectors up for Node.

import { readAppearances } from "../dom/appearance.ts";
import { idOf } from "../dom/handles.ts";
import { hoverTrigger } from "../dom/hover.ts";
import { standIns } from "../dom/roles.ts";
import { isLaidOut, isShown } from "../dom/sight.ts";
import { REF } from "../names.ts";
import { hasChangedMeaning } from "../outline/refs.ts";
import { query } from "./query.ts";
import { chainOf } from "./selector-text.ts";

/** 2 can be seen, 1 only takes up room or shows on hover, 0 is hidden. */
export type Visibility = 0 | 1 | 2;

/** The selector that last found an element as its only match. */
const foundBy = new WeakMap<Element, string>();

export function find(selector: string) {
  const { elements, inFrames } = query(selector);
  const stale = elements.length > 0 && hasStaleRef(selector);
  const appearanceOf = readAppearances();
  const visibility = (element: Element): Visibility => {
    const surfaces = [element, ...standIns(element)];
    if (surfaces.some((each) => isShown(each, appearanceOf))) return 2;
    return surfaces.some(isLaidOut) || hoverTrigger(element, appearanceOf) ? 1 : 0;
  };
  for (const element of elements)
    if (elements.length === 1) foundBy.set(element, selector);
    else foundBy.delete(element);
  return {
    matches: elements.map((element) => ({ id: idOf(element), visibility: visibility(element), stale })),
    inFrames: inFrames.map(({ frame, rest }) => ({ owner: idOf(frame), rest })),
  };
}

const hasStaleRef = (selector: string): boolean =>
  chainOf(selector).some((part) => REF.test(part) && hasChangedMeaning(Number(REF.exec(part)?.[1])));

/** Scrolling to an element can make a long list give its row to another record. */
export const isFoundByStaleRef = (element: Element): boolean => hasStaleRef(foundBy.get(element) ?? "");

/** The element or, where the page has drawn it again, the one that its selector now means. */
export function latest(element: Element): Element {
  const selector = element.isConnected ? undefined : foundBy.get(element);
  const found = selector === undefined ? [] : query(selector).elements;
  return found.length === 1 ? (found[0] as Element) : element;
}

/** Why a selector cannot be read, if it cannot. */
export function selectorFault(selector: string): string | undefined {
  try {
    // One by one, since a chain stops at the first part that finds nothing.
    for (const part of chainOf(selector)) query(part);
    return undefined;
  } catch (error) {
    const hint = / >> /.test(selector) ? ". Write >>> between its parts, and give a step nth to choose a match" : "";
    if (error instanceof DOMException || error instanceof TypeError) return `is not valid CSS or XPath${hint}`;
    if (error instanceof SyntaxError) return `is not valid: ${error.message}`;
    throw error;
  }
}
