import { over, type Rgba, rgba } from "./colour.ts";
import { area, type Edges, intersect, NOWHERE, viewport } from "./rect.ts";
import { parentOf } from "./tree.ts";

/** What an element's ancestors, and its own style, do to whatever is drawn inside it. */
export interface Appearance {
  style: CSSStyleDeclaration;
  opacity: number;
  /** The colour behind its content, unless a picture is. */
  background: Rgba | undefined;
  /** It stays put when the page scrolls. */
  pinned: boolean;
  /** It is out of the flow, or shifted, and so may lie over something. */
  isPositioned: boolean;
  /** Where its own box can be seen, scrolling if need be. */
  ownClip: Edges;
  /** The same for its content, by how that is positioned: absolute and fixed boxes escape some ancestors' clips. */
  clips: { flow: Edges; absolute: Edges; fixed: Edges };
}

export type Appearances = (element: Element) => Appearance;

/** Nobody scrolls this far sideways to find something that was positioned there. */
const FARTHEST_SIDEWAYS = 4000;
const UNREADABLE_BLUR_PX = 3;
const CLIPPING = /hidden|clip/;

/** Painted boxes that ignore the pointer, among all whose style has been read. They can cover text, and no hit test finds them. */
export const clickThroughCovers = new Set<Element>();
const MOST_CLICK_THROUGH_COVERS = 50;

/** Styles are read once for each element, so the answer holds only while the page's scripts do not run. */
export function readAppearances(): Appearances {
  const known = new Map<Element, Appearance>();
  let page: Inherited | undefined;
  return function appearanceOf(element) {
    let appearance = known.get(element);
    if (!appearance) {
      const parent = parentOf(element);
      page ??= pageAppearance();
      appearance = derive(element, parent && !element.matches(":modal, :popover-open") ? appearanceOf(parent) : page);
      known.set(element, appearance);
      noteIfClickThrough(element, appearance.style, parent && known.get(parent)?.style);
    }
    return appearance;
  };
}

function noteIfClickThrough(element: Element, style: CSSStyleDeclaration, outer?: CSSStyleDeclaration | null): void {
  const ignoresPointer =
    style.position !== "static" && style.pointerEvents === "none" && outer?.pointerEvents !== "none";
  if (ignoresPointer && rgba(style.backgroundColor)[3] > 0.5 && clickThroughCovers.size < MOST_CLICK_THROUGH_COVERS)
    clickThroughCovers.add(element);
}

type Inherited = Omit<Appearance, "style" | "ownClip" | "isPositioned">;

function pageAppearance(): Inherited {
  const root = getComputedStyle(document.documentElement);
  const { overflowX, overflowY, direction } =
    root.overflow === "visible" && document.body ? getComputedStyle(document.body) : root;
  // A dialog locks scrolling only while it is open; what lies below the fold is still part of the page.
  const locked =
    CLIPPING.test(overflowY) &&
    ![...document.querySelectorAll("dialog, [role$=dialog]")].some((d) => d.checkVisibility());
  const scroller = document.scrollingElement ?? document.documentElement;
  const flow = reach(scroller, viewport(), direction, !CLIPPING.test(overflowX), !locked);
  const sideways = { ...flow, left: -FARTHEST_SIDEWAYS, right: Math.max(innerWidth, FARTHEST_SIDEWAYS) };
  const dark =
    root.colorScheme === "dark" ||
    (root.colorScheme.includes("dark") && matchMedia("(prefers-color-scheme: dark)").matches);
  return {
    opacity: 1,
    background: dark ? [18, 18, 18, 1] : [255, 255, 255, 1],
    pinned: false,
    clips: { flow, absolute: intersect(flow, sideways), fixed: viewport() },
  };
}

function derive(element: Element, outer: Inherited): Appearance {
  const style = getComputedStyle(element);
  const { position, filter } = style;
  const inherited = position === "fixed" || position === "absolute" ? outer.clips[position] : outer.clips.flow;
  const ownClip = shape(element, style, inherited);
  const flow = overflow(element, style, ownClip);
  const holdsFixed = style.transform !== "none" || filter !== "none";
  const shaped = ownClip === inherited ? outer.clips : { absolute: ownClip, fixed: ownClip };
  const fill = rgba(style.backgroundColor);
  const behind = fill[3] === 1 ? fill : outer.background && over(fill, outer.background);
  return {
    style,
    opacity: outer.opacity * Number(style.opacity) * filterOpacity(filter),
    background: style.backgroundImage === "none" ? behind : undefined,
    pinned: outer.pinned || position === "fixed" || position === "sticky",
    isPositioned: position !== "static" || holdsFixed,
    ownClip,
    clips: {
      flow,
      absolute: position !== "static" || holdsFixed ? flow : shaped.absolute,
      fixed: holdsFixed ? flow : shaped.fixed,
    },
  };
}

function filterOpacity(filter: string): number {
  if (filter === "none") return 1;
  if (Number(/blur\(([\d.]+)px/.exec(filter)?.[1]) >= UNREADABLE_BLUR_PX) return 0;
  return Number(/opacity\(([\d.]+)/.exec(filter)?.[1] ?? 1);
}

/** `clip` and `clip-path`, as far as they are used to hide things. */
function shape(element: Element, style: CSSStyleDeclaration, clip: Edges): Edges {
  const { clipPath } = style;
  if (/^(?:circle|ellipse)\(0(?:px|%)/.test(clipPath)) return NOWHERE;
  const inset = /^inset\(([^()r]+)/.exec(clipPath)?.[1]?.trim().split(" ");
  const legacy = /absolute|fixed/.test(style.position) ? style.getPropertyValue("clip").match(/-?[\d.]+(?=px)/g) : null;
  if (!inset && legacy?.length !== 4) return clip;
  const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
  if (!inset) {
    const [t = 0, r = 0, b = 0, l = 0] = (legacy ?? []).map(Number);
    return intersect(clip, { left: left + l, top: top + t, right: left + r, bottom: top + b });
  }
  const [t = "0", r = t, b = t, l = r] = inset;
  const px = (length: string, whole: number) => Number.parseFloat(length) * (length.endsWith("%") ? whole / 100 : 1);
  return intersect(clip, {
    left: left + px(l, width),
    top: top + px(t, height),
    right: right - px(r, width),
    bottom: bottom - px(b, height),
  });
}

function overflow(element: Element, style: CSSStyleDeclaration, clip: Edges): Edges {
  const { overflowX, overflowY } = style;
  if (overflowX === "visible" && overflowY === "visible") return clip;
  const givenToViewport =
    element === document.body && getComputedStyle(document.documentElement).overflow === "visible";
  if (element === document.documentElement || givenToViewport || /^(?:inline|contents)$/.test(style.display))
    return clip;
  const port = element.getBoundingClientRect();
  const [x, y] = [overflowX, overflowY].map((value) => value !== "visible" && !CLIPPING.test(value));
  const inside = intersect(clip, {
    left: overflowX === "visible" ? clip.left : port.left,
    right: overflowX === "visible" ? clip.right : port.right,
    top: overflowY === "visible" ? clip.top : port.top,
    bottom: overflowY === "visible" ? clip.bottom : port.bottom,
  });
  return area(inside) < 4
    ? NOWHERE
    : reach(element, inside, style.direction, !!x, !!y, style.flexDirection === "column-reverse");
}

/** Widens a scroll port by as much as it can be scrolled each way. */
function reach(scroller: Element, port: Edges, direction: string, x: boolean, y: boolean, upwards = false): Edges {
  const spareX = x ? scroller.scrollWidth - scroller.clientWidth : 0;
  const spareY = y ? scroller.scrollHeight - scroller.clientHeight : 0;
  const behindX = x ? scroller.scrollLeft + (direction === "rtl" ? spareX : 0) : 0;
  const behindY = y ? scroller.scrollTop + (upwards ? spareY : 0) : 0;
  return {
    left: port.left - behindX,
    right: port.right + spareX - behindX,
    top: port.top - behindY,
    bottom: port.bottom + spareY - behindY,
  };
}
