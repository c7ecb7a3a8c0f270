// Things that lie on one another: text on text, and anything on a control.
import { rgba } from "../dom/colour.ts";
import { paintOf } from "../dom/cover.ts";
import { area, centre, type Edges, intersect, shareOfViewport } from "../dom/rect.ts";
import { isShown } from "../dom/sight.ts";
import { closest, contains, lineage } from "../dom/tree.ts";
import { sketch } from "../selectors/describe.ts";
import {
  branchOf,
  excerpt,
  type Found,
  heightOf,
  isReadable,
  type Line,
  type Survey,
  stackAt,
  widthOf,
} from "./survey.ts";

const MOST_PAIRS = 200;
const MOST_CONTROLS = 600;
const CONTROLS = "a[href], button, input:not([type=hidden]), select, textarea, summary, [role=button], [role=tab]";
const DIALOGS = "dialog[open], [role$=dialog], [aria-modal=true], [role=menu], [role=listbox], :popover-open";
const OUT_OF_FLOW = /absolute|fixed|sticky/;

export function findOverlaps(page: Survey): Found[] {
  const inked = page.lines
    .filter((line) => isReadable(line) && page.appearanceOf(line.element).opacity > 0.3)
    .map((line) => ({ line, ink: inkOf(line, page) }))
    .sort((a, b) => a.ink.top - b.ink.top);
  const found: Found[] = [];
  let pairs = 0;
  for (const [index, one] of inked.entries())
    for (let next = index + 1; pairs < MOST_PAIRS; next++) {
      const other = inked[next];
      if (!other || other.ink.top >= one.ink.bottom) break;
      const shared = intersect(one.ink, other.ink);
      const least = Math.min(heightOf(one.ink), heightOf(other.ink));
      if (widthOf(shared) < Math.max(4, least / 2) || heightOf(shared) < Math.max(2, least * 0.3)) continue;
      pairs++;
      const overlap = overlapOf(one.line, other.line, shared, page);
      if (overlap) found.push(overlap);
    }
  return found;
}

/** About as high as its capitals. */
function inkOf({ element, whole, shown }: Line, { appearanceOf }: Survey): Edges {
  const half = Math.min(0.36 * Number.parseFloat(appearanceOf(element).style.fontSize), heightOf(whole) / 2);
  const { y } = centre(whole);
  return intersect(shown, { ...shown, top: y - half, bottom: y + half });
}

function overlapOf(a: Line, b: Line, shared: Edges, page: Survey): Found | undefined {
  const styleOf = (element: Element) => page.appearanceOf(element).style;
  const [ofA, ofB] = [branchOf(a.element, b.element), branchOf(b.element, a.element)];
  const [sizeA = 1, sizeB = 1] = [a, b].map(({ element }) => Number.parseFloat(styleOf(element).fontSize));
  const isTwin =
    a.node !== b.node && a.node.data.trim() === b.node.data.trim() && Math.abs(a.whole.left - b.whole.left) < 4;
  const isArt = Math.max(sizeA / sizeB, sizeB / sizeA) > 3 || isTwin;
  const isInkless = [a, b].some(({ element }) => rgba(styleOf(element).webkitTextFillColor)[3] < 0.1);
  // The box of turned text is larger than the text.
  const isTurned = [...lineage(a.element), ...ofB].some((at) => isRotated(styleOf(at)));
  if (isArt || isInkless || isTurned) return undefined;
  // Text that is scrolled out of its list only seems to lie on what follows the list.
  const isScrolledOut = (at: Element) =>
    styleOf(at).overflow !== "visible" &&
    !at.matches("html, body") &&
    area(intersect(shared, at.getBoundingClientRect())) < area(shared) / 2;
  if ([...ofA, ...ofB].some(isScrolledOut)) return undefined;
  // Text that ends in an ellipsis has two boxes on one line.
  if (a.node === b.node && Math.abs(a.whole.top - b.whole.top) < 1) return undefined;
  if (a.node === b.node)
    return { kind: "overlap", element: a.element, text: excerpt(a.node.data), detail: "Its lines overlap." };

  const floats = (branch: Element[]) => branch.some((at) => OUT_OF_FLOW.test(styleOf(at).position));
  const isFixed = (branch: Element[]) => branch.some((at) => /fixed|sticky/.test(styleOf(at).position));
  const stack = stackAt((isFixed(ofA) ? b : a).element, centre(shared));
  const depthOf = (line: Line) => stack.indexOf(line.element);
  // One of them has scrolled clear of the other.
  if ((isFixed(ofA) || isFixed(ofB)) && (depthOf(a) < 0 || depthOf(b) < 0)) return undefined;
  const lowest = Math.max(depthOf(a), depthOf(b));
  const above = lowest < 0 || Math.min(depthOf(a), depthOf(b)) < 0 ? [...ofA, ...ofB] : stack.slice(0, lowest);
  const isPainted = above.some(
    (each) => paintOf(each, page.appearanceOf) > 0.5 || styleOf(each).backgroundImage !== "none",
  );
  // A badge, a menu or a dialog is meant to lie on other things, and has a background for that.
  if (isPainted && (floats(ofA) || floats(ofB) || !above.some((each) => [...ofA, ...ofB].includes(each))))
    return undefined;

  const [mover, other] = displacement(a, ofA, page) > displacement(b, ofB, page) ? [a, b] : [b, a];
  const branch = mover === a ? ofA : ofB;
  const element = branch.find((at) => isDisplaced(styleOf(at))) ?? branch.find(spills) ?? mover.element;
  const detail = `It overlaps the text "${excerpt(other.node.data)}" of ${sketch(other.element)}.`;
  return { kind: "overlap", element, text: excerpt(mover.node.data), detail };
}

function isRotated({ transform, rotate }: CSSStyleDeclaration): boolean {
  if (transform === "none") return rotate !== "none";
  const { a, b, is2D } = new DOMMatrix(transform);
  return Math.abs(b) > 0.01 || a < 0 || (!is2D && Math.abs(a) < 0.99);
}

const isDisplaced = (style: CSSStyleDeclaration): boolean =>
  OUT_OF_FLOW.test(style.position) ||
  style.transform !== "none" ||
  style.translate !== "none" ||
  (style.position === "relative" && (style.top !== "0px" || style.left !== "0px")) ||
  [style.marginTop, style.marginBottom, style.marginLeft, style.marginRight].some(
    (each) => Number.parseFloat(each) < -15,
  );

const spills = (element: Element): boolean =>
  element.clientWidth > 0 &&
  (element.scrollWidth > element.clientWidth + 4 || element.scrollHeight > element.clientHeight + 8);

/** How likely it is that this side is the one out of place. */
const displacement = ({ element }: Line, branch: Element[], { appearanceOf }: Survey): number =>
  2 * Number(branch.some((at) => isDisplaced(appearanceOf(at).style))) + Number([element, ...branch].some(spills));

export function findCovered(page: Survey): Found[] {
  if (document.querySelector(":modal")) return [];
  const controls = page.elements
    .filter((each) => each.matches(CONTROLS) && isUsable(each, page))
    .slice(0, MOST_CONTROLS);
  const covered = controls.flatMap((control) => {
    const cover = coverOver(control);
    return cover && !isMeantToCover(cover, control, page) ? [{ control, cover: layerOf(cover, control, page) }] : [];
  });
  return [...Map.groupBy(covered, ({ cover }) => cover)].flatMap(([cover, [first, ...others]]): Found[] => {
    const more =
      others.length > 0
        ? `, as ${others.length === 1 ? "does 1 more control" : `do ${others.length} more controls`}`
        : "";
    return first ? [{ kind: "covered", element: first.control, detail: `It lies under ${sketch(cover)}${more}.` }] : [];
  });
}

/** The whole of what was laid over the control, and not the part of it that happens to be there. */
const layerOf = (cover: Element, control: Element, { appearanceOf }: Survey): Element =>
  branchOf(cover, control).find((at) => isDisplaced(appearanceOf(at).style)) ?? cover;

function isUsable(control: Element, { appearanceOf }: Survey): boolean {
  const { style, ownClip } = appearanceOf(control);
  const rect = control.getBoundingClientRect();
  return (
    Math.min(rect.width, rect.height) > 6 &&
    style.pointerEvents !== "none" &&
    area(intersect(rect, ownClip)) > 0.9 * area(rect) &&
    isShown(control, appearanceOf) &&
    !control.matches(":disabled, [tabindex='-1']") &&
    !closest(control, "[inert], [aria-hidden=true]")
  );
}

/** What takes a click at its middle, where that is so for most of it. */
function coverOver(control: Element): Element | undefined {
  const rect = [...control.getClientRects()].sort((a, b) => area(b) - area(a))[0];
  if (!rect) return undefined;
  const labels = [...((control as HTMLInputElement).labels ?? [])];
  const coverAt = (across: number, down: number): Element | undefined => {
    const point = { x: rect.left + across * rect.width, y: rect.top + down * rect.height };
    if (isClearWhereItIs(control, point)) return undefined;
    const stack = stackAt(control, point);
    const [front] = stack;
    if (!front || !stack.some((each) => contains(control, each))) return undefined;
    const isOwn = [control, ...labels].some((each) => contains(each, front));
    return isOwn ? undefined : front;
  };
  const cover = coverAt(0.5, 0.5);
  return cover && [coverAt(0.2, 0.3), coverAt(0.8, 0.7)].some(Boolean) ? cover : undefined;
}

function isClearWhereItIs(control: Element, { x, y }: { x: number; y: number }): boolean {
  const front = (control.getRootNode() as Document).elementFromPoint(x, y);
  return front !== null && contains(control, front);
}

function isMeantToCover(cover: Element, control: Element, { elements, appearanceOf }: Survey): boolean {
  const branch = branchOf(cover, control);
  const link = closest(cover, "a[href]") as HTMLAnchorElement | undefined;
  if (link?.href && link.href === (control as HTMLAnchorElement).href) return true;
  // A widget draws its own face over a field, and passes the click on.
  const holder = branch.at(-1)?.parentElement ?? cover;
  const isSnug = area(holder.getBoundingClientRect()) < 3 * area(control.getBoundingClientRect());
  if (control.matches("input, select, textarea") && isSnug && !cover.matches(CONTROLS)) return true;
  if (branch.some((at) => at.matches(DIALOGS))) return true;
  const layer = branch.findLast((at) => appearanceOf(at).style.position === "fixed");
  if (!layer) return false;
  if (/cookie|consent/i.test(layer.textContent ?? "") && layer.querySelector("button, a")) return true;
  // A backdrop belongs to whatever is open in it or over it. One with nothing to click has been left behind.
  const isBackdrop = branch.some((at) => shareOfViewport(at.getBoundingClientRect()) > 0.8);
  const isWayOut = (each: Element) =>
    each.matches(CONTROLS) && appearanceOf(each).pinned && isClearWhereItIs(each, centre(each.getBoundingClientRect()));
  return isBackdrop && elements.some(isWayOut);
}
