// Whether something lies in front of an element. In doubt the answer is "doubtful", and Node asks the pixels.

import { type Appearances, clickThroughCovers } from "./appearance.ts";
import { rgba } from "./colour.ts";
import { area, centre, type Edges, intersect, inViewport, shareOfViewport, viewport } from "./rect.ts";
import { closest, contains, lineage, rootOf } from "./tree.ts";

export type Sight = "seen" | "doubtful" | "hidden";

export const PICTURES = "img, video, canvas, iframe, embed, object, svg";
const OPAQUE = 0.9;

/** How much of what lies behind an element its background hides, from 0 to 1. */
export function paintOf(element: Element, appearanceOf: Appearances): number {
  const { style, opacity } = appearanceOf(element);
  const frosted = Number(/blur\(([\d.]+)px/.exec(style.backdropFilter)?.[1]) >= 4;
  return opacity * (frosted ? 1 : rgba(style.backgroundColor)[3]);
}

/** The same for its `::before` and `::after`, where they are laid over other things. */
function pseudoPaintOf(element: Element): number {
  const paints = ["::before", "::after"].map((pseudo) => {
    const { content, position, backgroundColor, opacity } = getComputedStyle(element, pseudo);
    return content !== "none" && /absolute|fixed/.test(position) ? rgba(backgroundColor)[3] * Number(opacity) : 0;
  });
  return Math.max(...paints);
}

export function coverOf(element: Element, part: Edges, appearanceOf: Appearances): Sight {
  if (!inViewport(part)) {
    const sheet = sheetOverScreen(appearanceOf);
    return sheet && !contains(sheet, element) ? "hidden" : "seen";
  }
  const { x, y } = centre(intersect(part, viewport()));
  const stack = stackAt(x, y, element, appearanceOf);
  const depth = stack.findIndex((other) => contains(element, other));
  if (depth === 0) return "seen";
  const above = depth < 0 ? stack.filter((other) => !contains(other, element)) : stack.slice(0, depth);
  const covers = above.filter((other) => !scrollsClearOf(element, other, part, appearanceOf));
  // An ancestor, a modal dialog's backdrop or a pseudo-element is hit where the element's own background is not in front.
  const direct = covers.filter((other) => holdsPoint(other, x, y) && !contains(other, element));
  const paint = (other: Element) => (direct.includes(other) ? paintOf(other, appearanceOf) : pseudoPaintOf(other));
  const isHidden = 1 - covers.reduce((clear, other) => clear * (1 - paint(other)), 1) >= OPAQUE;
  // What ignores the pointer is missing from the stack, so the others may as well lie behind it, as under a toast.
  if (depth < 0 && appearanceOf(element).style.pointerEvents === "none")
    return appearanceOf(element).pinned || !isHidden ? "seen" : "doubtful";
  // So is what is inert, as a popover is while a modal dialog is open.
  if (isHidden) return depth < 0 && closest(element, ":popover-open, [inert]") ? "doubtful" : "hidden";
  const mayHide = (other: Element) =>
    other.matches(PICTURES) ||
    appearanceOf(other).style.backgroundImage !== "none" ||
    Math.max(paintOf(other, appearanceOf), pseudoPaintOf(other)) >= OPAQUE;
  return covers.some((other) => holdsPoint(other, x, y) && mayHide(other)) ? "doubtful" : "seen";
}

/** What lies at a point, front first, down to the element at least. */
function stackAt(x: number, y: number, element: Element, appearanceOf: Appearances): Element[] {
  const root = rootOf(element);
  const missed = [...clickThroughCovers].filter((other) => holdsPoint(other, x, y) && !contains(other, element));
  if (missed.length === 0) return root.elementFromPoint(x, y) === element ? [element] : root.elementsFromPoint(x, y);
  // An animation lends them to the pointer without changing a node, so the page cannot notice.
  const painted = missed.filter((other) => paintOf(other, appearanceOf) >= OPAQUE);
  const lent = painted.map((other) => other.animate({ pointerEvents: ["auto", "auto"] }, 1000));
  const stack = root.elementsFromPoint(x, y);
  for (const animation of lent) animation.cancel();
  return stack;
}

function holdsPoint(element: Element, x: number, y: number): boolean {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  return x >= left && x <= right && y >= top && y <= bottom;
}

/** A sticky header hides a line only until the reader scrolls, and a row outside its list's port is not covered at all. */
function scrollsClearOf(element: Element, cover: Element, part: Edges, appearanceOf: Appearances): boolean {
  const rect = cover.getBoundingClientRect();
  const { pinned } = appearanceOf(cover);
  if (pinned && shareOfViewport(rect) > 0.8) return false;
  for (const at of lineage(element)) {
    if (contains(at, cover) && !pinned) return false;
    const isPage = at === document.documentElement;
    const { scrollHeight, scrollWidth, clientHeight, clientWidth, scrollTop } = isPage
      ? (document.scrollingElement ?? at)
      : at;
    const overflows = scrollHeight + scrollWidth > clientHeight + clientWidth;
    if (overflows && (isPage || /auto|scroll/.test(appearanceOf(at).style.overflow))) {
      const outsidePort = !isPage && area(intersect(part, at.getBoundingClientRect())) === 0;
      const clearsBelow = scrollTop >= rect.bottom - part.top;
      const clearsAbove = rect.top > 0 && scrollHeight - clientHeight - scrollTop >= part.bottom - rect.top;
      if (outsidePort || clearsBelow || clearsAbove) return true;
    }
    if (appearanceOf(at).style.position === "fixed") return false;
  }
  return false;
}

const sheets = new WeakMap<Appearances, Element | undefined>();

/** The opaque sheet, if any, that is fixed over the whole screen and so hides what is scrolled out of view too. */
function sheetOverScreen(appearanceOf: Appearances): Element | undefined {
  if (!sheets.has(appearanceOf)) sheets.set(appearanceOf, findSheet(appearanceOf));
  return sheets.get(appearanceOf);
}

function findSheet(appearanceOf: Appearances): Element | undefined {
  const stack = document.elementsFromPoint(innerWidth / 2, innerHeight / 2);
  const sheet = stack.find(
    (each) => paintOf(each, appearanceOf) >= OPAQUE && shareOfViewport(each.getBoundingClientRect()) > 0.95,
  );
  if (!sheet) return undefined;
  const { position, zIndex } = appearanceOf(sheet).style;
  const isInFront = stack
    .slice(0, stack.indexOf(sheet))
    .every((other) => contains(sheet, other) || appearanceOf(other).pinned);
  return position === "fixed" && !zIndex.startsWith("-") && isInFront ? sheet : undefined;
}
