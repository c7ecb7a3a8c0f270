// Controls that tell their number by ARIA: sliders, and the sections of a date or a time.
import { faceOf } from "../dom/drawn-widgets.ts";
import { elementOf, idOf } from "../dom/handles.ts";
import { centre } from "../dom/rect.ts";
import { lineage, squeeze } from "../dom/tree.ts";
import { sectionsOf } from "./controls.ts";

export interface Numbered {
  id: number;
  /** Absent while a section is empty. */
  now?: number;
  min?: number;
  max?: number;
  text: string;
}

const LONGEST_THUMB_PX = 64;

function numbered(element: Element): Numbered {
  const [now, min, max] = [element.ariaValueNow, element.ariaValueMin, element.ariaValueMax].map((value) =>
    value ? Number(value) : undefined,
  );
  return { id: idOf(element), now, min, max, text: squeeze(element.textContent.replace(/\p{Cf}/gu, "")) };
}

export const sectionsIn = (id: number): Numbered[] => sectionsOf(elementOf(id)).map(numbered);

/** `track` is the way, in pixels, from its least value to its greatest, if it has a thumb that can be dragged. */
export function sliderOf(id: number): Numbered & { track?: { x: number; y: number } } {
  const thumb = elementOf(id);
  const upright = thumb.ariaOrientation === "vertical";
  const lengthOf = (element: Element) => element.getBoundingClientRect()[upright ? "height" : "width"];
  const isThumb = thumb.role === "slider" && lengthOf(thumb) <= LONGEST_THUMB_PX;
  const rail = lineage(thumb)
    .take(4)
    .find((at) => lengthOf(at) > lengthOf(thumb) * 3);
  if (!isThumb || !rail) return numbered(thumb);
  const length = upright || getComputedStyle(rail).direction === "rtl" ? -lengthOf(rail) : lengthOf(rail);
  return { ...numbered(thumb), track: upright ? { x: 0, y: length } : { x: length, y: 0 } };
}

/** The values of the thumbs on either side, on a slider that has several. Past one, a thumb swaps with it or pushes it. */
export function neighboursOf(thumb: Element): [below?: number, above?: number] {
  const rail = thumb.matches("input") ? (faceOf(thumb)?.parentElement ?? undefined) : thumb.parentElement;
  const thumbs = [...(rail?.querySelectorAll("[role=slider], input[type=range]") ?? [])];
  const { x, y } = centre(thumb.getBoundingClientRect());
  const [along, across] = thumb.ariaOrientation === "vertical" ? (["y", "x"] as const) : (["x", "y"] as const);
  const inLine = thumbs.filter((each) => {
    const edges = each.getBoundingClientRect();
    const length = along === "x" ? edges.width : edges.height;
    return length <= LONGEST_THUMB_PX && Math.abs(centre(edges)[across] - { x, y }[across]) < 4;
  });
  const at = inLine.indexOf(thumb);
  const valueAt = (index: number) => (at < 0 ? undefined : inLine[index] && numbered(inLine[index]).now);
  return [valueAt(at - 1), valueAt(at + 1)];
}
