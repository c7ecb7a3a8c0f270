// The accessible name, by the library's rules. For each control it would search the whole document twice: for its
// labels, and for what claims its parts with `aria-owns`. An index answers both, so a long table takes linear time.
import { getName } from "aria-api";
import { queryAll, rootOf } from "./tree.ts";

export interface NameIndex {
  labels: Map<Element | null, HTMLLabelElement[]>;
  /** By the selector with which the library looks for them. */
  owners: Map<string, Element[]>;
}

/** It holds only while the page's scripts do not run. */
export function indexNames(): NameIndex {
  const owners = new Map<string, Element[]>();
  for (const owner of queryAll("[aria-owns]"))
    for (const id of owner.getAttribute("aria-owns")?.split(/\s+/) ?? []) {
      const css = `[aria-owns~="${CSS.escape(id)}"]`;
      owners.set(css, [...(owners.get(css) ?? []), owner]);
    }
  return { labels: Map.groupBy(queryAll<HTMLLabelElement>("label"), (label) => label.control), owners };
}

export function ariaName(element: Element, index?: NameIndex): string {
  if (!index) return getName(element);
  const root = rootOf(element);
  const ownerBy = (css: string) => index.owners.get(css)?.find((owner) => rootOf(owner) === root) ?? null;
  // These properties exist in our own world only.
  Object.defineProperty(element, "labels", { value: index.labels.get(element) ?? [], configurable: true });
  Object.defineProperty(root, "querySelector", { value: ownerBy, configurable: true });
  try {
    return getName(element);
  } finally {
    Reflect.deleteProperty(element, "labels");
    Reflect.deleteProperty(root, "querySelector");
  }
}
