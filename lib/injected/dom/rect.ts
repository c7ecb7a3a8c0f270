import type { Box } from "../../contract/values.ts";

export interface Edges {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export const NOWHERE: Edges = { left: 0, top: 0, right: 0, bottom: 0 };

export const viewport = (): Edges => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });

export const intersect = (a: Edges, b: Edges): Edges => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

export const enclose = (a: Edges, b: Edges): Edges => ({
  left: Math.min(a.left, b.left),
  top: Math.min(a.top, b.top),
  right: Math.max(a.right, b.right),
  bottom: Math.max(a.bottom, b.bottom),
});

export const area = ({ left, top, right, bottom }: Edges): number =>
  Math.max(0, right - left) * Math.max(0, bottom - top);
export const centre = ({ left, top, right, bottom }: Edges) => ({ x: (left + right) / 2, y: (top + bottom) / 2 });
export const toBox = ({ left, top, right, bottom }: Edges): Box => ({
  x: left,
  y: top,
  width: right - left,
  height: bottom - top,
});
export const boxOf = (element: Element): Box => toBox(element.getBoundingClientRect());
/** With the stroke of an SVG shape, without which a level or an upright line has no area. */
export function drawnRect(element: Element): Edges {
  const rect = element.getBoundingClientRect();
  if (area(rect) > 0 || !(element instanceof SVGGeometryElement) || rect.width + rect.height === 0) return rect;
  const { stroke, strokeWidth } = getComputedStyle(element);
  const half = stroke === "none" ? 0 : Number.parseFloat(strokeWidth) / 2;
  return { left: rect.left - half, top: rect.top - half, right: rect.right + half, bottom: rect.bottom + half };
}

export const inViewport = (edges: Edges): boolean => area(intersect(edges, viewport())) > 0;
export const shareOfViewport = (edges: Edges): number => area(intersect(edges, viewport())) / (area(viewport()) || 1);
