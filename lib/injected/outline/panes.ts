// Parts of a page that scroll by themselves. A virtual list draws only the rows in view, so its pane is the only sign of the rest.
import type { Appearances } from "../dom/appearance.ts";
import { FIELDS } from "../dom/roles.ts";
import { pageScroller } from "../dom/scrolling.ts";

/** Less than this is a margin or a scroll bar. */
const LEAST_SPARE_PX = 24;
const SCROLLS = /auto|scroll/;

/** The ways in which there is more to scroll to. */
export function waysToScroll(element: Element, style: CSSStyleDeclaration): string[] {
  if (element === pageScroller() || element.matches(`html, pre, code, ${FIELDS}`)) return [];
  const { scrollTop, scrollLeft, scrollHeight, scrollWidth, clientHeight, clientWidth } = element;
  const spareY = SCROLLS.test(style.overflowY) ? scrollHeight - clientHeight : 0;
  const spareX = SCROLLS.test(style.overflowX) ? scrollWidth - clientWidth : 0;
  const above = scrollTop + (style.flexDirection === "column-reverse" ? spareY : 0);
  const before = scrollLeft + (style.direction === "rtl" ? spareX : 0);
  const room = { up: above, down: spareY - above, left: before, right: spareX - before };
  return Object.entries(room).flatMap(([way, px]) => (px > LEAST_SPARE_PX ? way : []));
}

export function isPane(element: Element, appearanceOf: Appearances): boolean {
  const { clips, ownClip, style } = appearanceOf(element);
  return clips.flow !== ownClip && waysToScroll(element, style).length > 0;
}
