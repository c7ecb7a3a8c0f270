// Where a click is on the element itself, and not on a child item, a control inside it, or the gap in a drawing.
import type { Point } from "../../contract/browsing/pointer.ts";
import { area, type Edges } from "../dom/rect.ts";
import { childrenOf, closest, contains, squeeze } from "../dom/tree.ts";
import { CONTROLS, listensToClicks } from "../selectors/actionable.ts";

const ITEMS = "li, details, [role=treeitem], [role=menuitem], [role=listitem]";
const INNER_CONTROLS =
  "button, [role=button], [role=checkbox], [role=switch], [role=option], input:is([type=checkbox], [type=button], [type=submit])";
/** Shares of a stroke's length, from its middle outwards. Its ends are often under other shapes. */
const ALONG = [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.1, 0.9, 0.45, 0.55, 0.03, 0.97];
const MOST_SHAPES = 8;

/** For an item of a tree or a menu whose children are showing: the box of its own first words. */
export function labelOfBranch(element: Element): Edges[] {
  if (!element.matches(ITEMS)) return [];
  const range = document.createRange();
  let hasChildren = false;
  function* ownTexts(parent: Element): Generator<Text> {
    for (const child of childrenOf(parent))
      if (child instanceof Text && /[\p{L}\p{N}]/u.test(child.data)) yield child;
      else if (!(child instanceof Element)) continue;
      else if (child.matches(ITEMS)) hasChildren ||= child.checkVisibility();
      else if (child.checkVisibility() || child.matches("slot")) yield* ownTexts(child);
  }
  const lines = [...ownTexts(element)].flatMap((text) => {
    range.selectNodeContents(text);
    return [...range.getClientRects()].filter((line) => area(line) > 1);
  });
  return hasChildren || element.matches("details[open]") ? lines.slice(0, 1) : [];
}

export function isOwnPart(hit: Element, element: Element): boolean {
  if (!contains(element, hit)) return true;
  if (element.matches(ITEMS) && closest(hit, ITEMS) !== element) return false;
  const inner = closest(hit, INNER_CONTROLS);
  if (!inner || inner === element || !contains(element, inner)) return true;
  // A mere wrapper stands for the control in it. A row that can be clicked does not stand for its Delete button.
  const acts =
    element.matches(`${CONTROLS}, tr, [role=row]`) ||
    listensToClicks(element) ||
    getComputedStyle(element).cursor === "pointer";
  return !acts || !!element.shadowRoot || squeeze(inner.textContent) === squeeze(element.textContent);
}

/** Points along the outline of an SVG shape, or of the shapes in a group. */
export function* pointsOnShape(element: Element): Generator<Point> {
  if (!(element instanceof SVGElement)) return;
  const shapes = [element, ...element.querySelectorAll("*")].filter((each) => each instanceof SVGGeometryElement);
  for (const shape of shapes.filter((each) => each.checkVisibility()).slice(0, MOST_SHAPES)) {
    const [length, toScreen] = [shape.getTotalLength(), shape.getScreenCTM()];
    if (length > 0 && toScreen)
      for (const share of ALONG) yield shape.getPointAtLength(length * share).matrixTransform(toScreen);
  }
}
