// Whether a person could see something.

import type { Appearances } from "./appearance.ts";
import { distance, over, rgba } from "./colour.ts";
import { coverOf, PICTURES, paintOf, type Sight } from "./cover.ts";
import { area, centre, drawnRect, type Edges, intersect } from "./rect.ts";
import { contains, lineage, rootOf } from "./tree.ts";

const FAINTEST_OPACITY = 0.1;
const FAINTEST_COLOUR_DISTANCE = 30;
const SMALLEST_TEXT_PX = 5;

/** It takes up room. That is enough to be acted on: many real inputs are transparent and lie over a drawn one. */
export function isLaidOut(element: Element): boolean {
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  return area(drawnRect(element)) > 0 || [...element.children].some(isLaidOut);
}

/** Laid out, not transparent and not clipped away. It may still be covered. */
export function isShown(element: Element, appearanceOf: Appearances): boolean {
  if (!element.checkVisibility({ visibilityProperty: true }))
    return (
      appearanceOf(element).style.display === "contents" &&
      [...element.children].some((child) => isShown(child, appearanceOf))
    );
  const { opacity, ownClip } = appearanceOf(element);
  if (opacity < FAINTEST_OPACITY) return false;
  const rect = drawnRect(element);
  if (area(rect) === 0) return [...element.children].some((child) => isShown(child, appearanceOf));
  return area(intersect(rect, ownClip)) > 1;
}

export function isSeen(element: Element, appearanceOf: Appearances): boolean {
  if (!isShown(element, appearanceOf)) return false;
  const shown = intersect(element.getBoundingClientRect(), appearanceOf(element).ownClip);
  const middle = centre(shown);
  const quarters = [
    { ...shown, right: middle.x, bottom: middle.y },
    { ...shown, left: middle.x, top: middle.y },
  ];
  return area(shown) === 0 || [shown, ...quarters].some((part) => coverOf(element, part, appearanceOf) !== "hidden");
}

/** Whether text in `element` can be drawn at all, wherever it lies. */
export function drawsText(element: Element, appearanceOf: Appearances): boolean {
  const { style, opacity } = appearanceOf(element);
  if (opacity < FAINTEST_OPACITY || style.visibility !== "visible" || style.contentVisibility === "hidden")
    return false;
  const boxed = lineage(element).find((at) => appearanceOf(at).style.display !== "contents");
  return boxed?.checkVisibility() === true && !element.matches("details:not([open])");
}

/** The part of a line of text that is not clipped away, if enough is left to read. */
export function readablePart(line: Edges, element: Element, appearanceOf: Appearances): Edges | undefined {
  const part = intersect(line, appearanceOf(element).clips.flow);
  const height = part.bottom - part.top;
  return part.right - part.left > 1 && height >= SMALLEST_TEXT_PX && height > (line.bottom - line.top) / 2
    ? part
    : undefined;
}

export function sightOfText(element: Element, line: Edges, appearanceOf: Appearances): Sight {
  const cover = coverOf(element, line, appearanceOf);
  if (cover !== "seen") return cover;
  return standsOut(element, line, appearanceOf) ? "seen" : "doubtful";
}

/** Text whose glyphs are filled with a picture, or drawn by SVG, has no colour that we could read or switch off. */
export function hasPlainInk(element: Element, appearanceOf: Appearances): boolean {
  return (
    !(element instanceof SVGElement) && !lineage(element).some((at) => appearanceOf(at).style.backgroundClip === "text")
  );
}

/** `findBehind` stands in for the hit test, which reaches only the screen. */
export function standsOut(
  element: Element,
  line: Edges,
  appearanceOf: Appearances,
  findBehind?: (line: Edges) => Element[],
): boolean {
  const { style, opacity, background } = appearanceOf(element);
  const ink = rgba(style.webkitTextFillColor);
  const contrast = background && distance(over(ink, background), background) * opacity;
  if (contrast === undefined ? ink[3] * opacity > FAINTEST_OPACITY : contrast >= FAINTEST_COLOUR_DISTANCE) return true;
  if (!hasPlainInk(element, appearanceOf) || style.textShadow !== "none" || style.webkitTextStrokeWidth !== "0px")
    return true;
  if (ink[3] * opacity <= FAINTEST_OPACITY) return false;
  // Light text often lies over a picture or a panel that is no ancestor of it.
  const { x, y } = centre(line);
  if (findBehind) return findBehind(line).some((other) => !contains(other, element));
  const behind = rootOf(element).elementsFromPoint(x, y);
  return behind.some(
    (other) => !contains(other, element) && (other.matches(PICTURES) || paintOf(other, appearanceOf) > 0.3),
  );
}
