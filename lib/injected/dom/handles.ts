// Node refers to elements by number. Keys are unique across documents and frames too.
import { queryAll } from "./tree.ts";

const ids = new WeakMap<Element, number>();
const elements = new Map<number, Element>();
let nextId = 0;
let atMark: WeakSet<Element> | undefined;

export const documentKey = Math.random().toString(36).slice(2, 8);

export function idOf(element: Element): number {
  const id = ids.get(element) ?? nextId++;
  ids.set(element, id);
  elements.set(id, element);
  return id;
}

export const keyOf = (element: Element): string => `${documentKey}.${idOf(element)}`;

export function elementOf(id: number): HTMLElement {
  const element = elements.get(id);
  if (!element) throw new RangeError(`No element has the number ${id}`);
  return element as HTMLElement;
}

/** For the end of a call on a page that lives on: lets go of what the page has removed, and notes what it shows. */
export function markElements(): void {
  for (const [id, element] of elements) if (!element.isConnected) elements.delete(id);
  atMark = new WeakSet(queryAll("*").filter((element) => element.checkVisibility({ visibilityProperty: true })));
}

/** The keys of the elements that were absent or hidden at the mark, among those that Node has been told of. */
export function addedSinceMark(): string[] {
  const isOld = (element: Element) => atMark?.has(element) !== false;
  return [...elements.values()].filter((element) => !isOld(element)).map(keyOf);
}
