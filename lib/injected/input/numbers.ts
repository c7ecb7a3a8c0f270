// Controls that tell their number by ARIA: sliders, and the sections of a date or a time.
import { elementOf, idOf } from "../dom/handles.ts";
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
  const isThumb = thumb.role === "slider" && lengthOf(thumb) <= 64;
  const rail = lineage(thumb)
    .take(4)
    .find((at) => lengthOf(at) > lengthOf(thumb) * 3);
  if (!isThumb || !rail) return numbered(thumb);
  const length = upright || getComputedStyle(rail).direction === "rtl" ? -lengthOf(rail) : lengthOf(rail);
  return { ...numbered(thumb), track: upright ? { x: 0, y: length } : { x: length, y: 0 } };
}
