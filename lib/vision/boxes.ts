import type { Box } from "../contract/values.ts";

export const right = (box: Box): number => box.x + box.width;
export const bottom = (box: Box): number => box.y + box.height;
export const area = (box: Box): number => box.width * box.height;
export const whole = ({ width, height }: { width: number; height: number }): Box => ({ x: 0, y: 0, width, height });

export function between(left: number, top: number, rightEdge: number, bottomEdge: number): Box {
  return { x: left, y: top, width: Math.max(0, rightEdge - left), height: Math.max(0, bottomEdge - top) };
}

export function union(a: Box, b: Box): Box {
  return between(Math.min(a.x, b.x), Math.min(a.y, b.y), Math.max(right(a), right(b)), Math.max(bottom(a), bottom(b)));
}

/** Has no area if the two do not overlap. */
export function intersection(a: Box, b: Box): Box {
  return between(Math.max(a.x, b.x), Math.max(a.y, b.y), Math.min(right(a), right(b)), Math.min(bottom(a), bottom(b)));
}

export const overlaps = (a: Box, b: Box): boolean => area(intersection(a, b)) > 0;

export function grow(box: Box, margin: number): Box {
  return between(box.x - margin, box.y - margin, right(box) + margin, bottom(box) + margin);
}

/** The whole pixels of an image that a box touches. */
export function clip(box: Box, image: { width: number; height: number }): Box {
  const outward = between(Math.floor(box.x), Math.floor(box.y), Math.ceil(right(box)), Math.ceil(bottom(box)));
  return intersection(outward, whole(image));
}

export function contains(outer: Box, inner: Box): boolean {
  return inner.x >= outer.x && inner.y >= outer.y && right(inner) <= right(outer) && bottom(inner) <= bottom(outer);
}

/** Negative where the boxes overlap along that axis. */
export const gapX = (a: Box, b: Box): number => Math.max(a.x - right(b), b.x - right(a));
export const gapY = (a: Box, b: Box): number => Math.max(a.y - bottom(b), b.y - bottom(a));

export const rounded = ({ x, y, width, height }: Box): Box => ({
  x: Math.round(x),
  y: Math.round(y),
  width: Math.round(width),
  height: Math.round(height),
});
