// The page as it is drawn: through open shadow roots and slots.

export type Root = Document | ShadowRoot;

export function parentOf(node: Node): Element | null {
  const parent = (node as Element | Text).assignedSlot ?? node.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

export function childrenOf(element: Element): Iterable<Node> {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length > 0 ? assigned : (element.shadowRoot ?? element).childNodes;
}

/** The element itself, then each ancestor. */
export function* lineage(element: Element | null): Generator<Element> {
  for (let at = element; at; at = parentOf(at)) yield at;
}

export const closest = (element: Element, css: string): Element | undefined =>
  lineage(element).find((at) => at.matches(css));
export const contains = (outer: Element, inner: Element): boolean => lineage(inner).some((at) => at === outer);
export const rootOf = (element: Element): Root => element.getRootNode() as Root;

export function shadowRootsIn(scope: Root | Element): ShadowRoot[] {
  const found: ShadowRoot[] = [];
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_ELEMENT);
  for (let node: Node | null = scope; node; node = walker.nextNode()) {
    const root = (node as Element).shadowRoot;
    if (root) found.push(root, ...shadowRootsIn(root));
  }
  return found;
}

export const allRoots = (): Root[] => [document, ...shadowRootsIn(document)];

export function queryAll<Found extends Element = HTMLElement>(css: string, roots: Root[] = allRoots()): Found[] {
  return roots.flatMap((root) => [...root.querySelectorAll<Found>(css)]);
}

export function focusedElement(): Element | null {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return focused;
}

export const squeeze = (text: string | null | undefined): string => (text ?? "").replace(/\s+/g, " ").trim();

export function topmostAt(x: number, y: number): Element | undefined {
  let hit = document.elementFromPoint(x, y) ?? undefined;
  for (;;) {
    const inner = hit?.shadowRoot?.elementFromPoint(x, y);
    if (!inner || inner === hit) return hit;
    hit = inner;
  }
}
