import { invalidRequest } from "../../contract/errors.ts";
import { LIMITS } from "../../contract/limits.ts";
import type { Box } from "../../contract/values.ts";
import type { Extent } from "../../injected/dom/scrolling.ts";
import { area, clip } from "../../vision/boxes.ts";
import type { Visit } from "../page/visit.ts";
import { pixelScale } from "./pixels.ts";

/** A slice must stay under Chromium's 16,384 px across as well. */
const WIDEST_PX = 16_000;

interface Bounds {
  /** The most rows that the screenshot's format can hold. */
  tallest?: number;
  /** In CSS pixels. */
  maxHeight?: number;
  /** The option that chose the box. */
  field?: "selector" | "clip";
}

/** As much of a box as is on the page and fits in an image. It warns of what it cuts. */
export function withinLimits(
  visit: Visit,
  wanted: Box,
  extent: Extent,
  { tallest = LIMITS.imageSide, maxHeight, field }: Bounds,
): Box {
  const scale = pixelScale(visit, extent);
  const page = { width: Math.max(extent.width, extent.scrollX + extent.viewWidth), height: extent.height };
  const onPage = field ? clip(wanted, page) : wanted;
  if (field && area(onPage) === 0)
    throw invalidRequest([{ path: field, message: `lies outside the ${extent.width}x${extent.height} page` }]);
  const width = Math.min(onPage.width, Math.floor(Math.min(tallest, WIDEST_PX) / scale));
  const allowed = Math.floor(Math.min(tallest, LIMITS.imagePixels / Math.ceil(width * scale)) / scale);
  const height = Math.min(onPage.height, allowed, maxHeight ?? allowed);
  if (height < wanted.height - 1 || width < wanted.width - 1) {
    const sizeOf = (box: Pick<Box, "width" | "height">) => `${Math.round(box.width)}x${Math.round(box.height)}`;
    visit.page.journal.warn(
      "truncated",
      `The screenshot shows ${sizeOf({ width, height })} of ${sizeOf(wanted)} CSS pixels.`,
    );
  }
  return { ...onPage, width, height };
}
