// Node refers to elements by number. Keys are unique across documents and frames too.

const ids = new WeakMap<Element, number>();
const elements: Element[] = [];

export const documentKey = Math.random().toString(36).slice(2, 8);

export function idOf(element: Element): number {
  if (!ids.has(element)) ids.set(element, elements.push(element) - 1);
  return ids.get(element) as number;
}

export const keyOf = (element: Element): string => `${documentKey}.${idOf(element)}`;

export function elementOf(id: number): HTMLElement {
  const element = elements[id];
  if (!element) throw new RangeError(`No element has the number ${id}`);
  return element as HTMLElement;
}
