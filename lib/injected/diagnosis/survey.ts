// One walk over the page, which all the layout checks share. It holds only while the page's scripts do not run.
import type { LayoutFault } from "../../contract/diagnosis/layout.ts";
import { type Appearances, readAppearances } from "../dom/appearance.ts";
import { area, type Edges, intersect } from "../dom/rect.ts";
import { drawsText } from "../dom/sight.ts";
import { childrenOf, lineage, squeeze } from "../dom/tree.ts";

/** One line of one text node, in the viewport's coordinates. */
export interface Line {
  element: Element;
  node: Text;
  whole: Edges;
  /** The part that is not clipped away. */
  shown: Edges;
}

export interface Survey {
  appearanceOf: Appearances;
  /** Those that are displayed, parents first. */
  elements: Element[];
  lines: Line[];
}

export interface Found {
  kind: LayoutFault["kind"];
  element: Element;
  detail: string;
  text?: string;
}

const MOST_ELEMENTS = 15_000;
/** Their content is not laid out as the page's text is. */
const OPAQUE = "svg, math, canvas, video, audio, iframe, object, select, textarea, noscript, nextjs-portal";

export function survey(): Survey {
  const appearanceOf = readAppearances();
  const [elements, lines]: [Element[], Line[]] = [[], []];
  const range = document.createRange();
  function visit(element: Element): void {
    const { style, clips } = appearanceOf(element);
    if (style.display === "none" || elements.push(element) > MOST_ELEMENTS || element.matches(OPAQUE)) return;
    for (const node of childrenOf(element)) {
      if (node instanceof Element) visit(node);
      if (!(node instanceof Text && /[\p{L}\p{N}]/u.test(node.data) && drawsText(element, appearanceOf))) continue;
      range.selectNodeContents(node);
      for (const whole of range.getClientRects())
        if (area(whole) > 0) lines.push({ element, node, whole, shown: intersect(whole, clips.flow) });
    }
  }
  if (document.body) visit(document.body);
  return { appearanceOf, elements, lines };
}

export const widthOf = ({ left, right }: Edges): number => right - left;
export const heightOf = ({ top, bottom }: Edges): number => bottom - top;
export const isReadable = ({ shown }: Line): boolean => widthOf(shown) > 3 && heightOf(shown) > 4;
export const excerpt = (text: string | null | undefined): string => squeeze(text).slice(0, 80).toWellFormed();

/** The element and its ancestors, as far as the first that also holds `other`, which is left out. */
export function branchOf(element: Element, other: Element): Element[] {
  const shared = new Set(lineage(other));
  return [...lineage(element)].filter((at) => !shared.has(at));
}

/** What lies at a point of an element, front first, once that point has been scrolled to the middle of the screen. */
export function stackAt(element: Element, point: { x: number; y: number }): Element[] {
  const before = element.getBoundingClientRect();
  const scrolled = [...lineage(element)].map((at) => ({ at, left: at.scrollLeft, top: at.scrollTop }));
  element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  const after = element.getBoundingClientRect();
  const root = element.getRootNode() as Document | ShadowRoot;
  const stack = root.elementsFromPoint(point.x + after.left - before.left, point.y + after.top - before.top);
  for (const { at, left, top } of scrolled)
    if (at.scrollLeft !== left || at.scrollTop !== top) at.scrollTo({ left, top, behavior: "instant" });
  return stack;
}
