import type { Deadline } from "../../contract/deadline.ts";
import { ApiError } from "../../contract/errors.ts";
import { LIMITS } from "../../contract/limits.ts";
import type { Box } from "../../contract/values.ts";
import type { ReadLine } from "../../contract/workers/vision-task.ts";
import { area, between, clip, intersection, whole } from "../boxes.ts";
import { crop } from "../crop.ts";
import type { Pixels } from "../decode.ts";
import { findGlyphs } from "./glyphs.ts";
import { inReadingOrder } from "./lines.ts";
import { findRuns, type Run } from "./runs.ts";
import { restoreSpaces } from "./spaces.ts";
import { stripOf } from "./strip.ts";
import { recognize } from "./tesseract.ts";

/** Below this, what tesseract offers is nearly always its guess at an icon or a photograph. */
const isCredible = ({ text, confidence }: { text: string; confidence: number }): boolean =>
  confidence >= (text.length > 3 ? 10 : 50);

/**
 * tesseract's own page analysis is made for paper, and passes over buttons, badges and pale text. So the text is
 * found here, and tesseract reads it one run at a time.
 */
export async function readLines(image: Pixels, region: Box | undefined, deadline: Deadline): Promise<ReadLine[]> {
  const origin = clip(region ?? whole(image), image);
  if (area(origin) > LIMITS.ocrPixels) {
    const message = `${origin.width}x${origin.height} is more than OCR reads in one call, ${LIMITS.ocrPixels / 1e6} megapixels.`;
    throw new ApiError("too_large", message, { hint: "Read it in parts, with region." });
  }
  const pixels = { ...crop(image, origin), lossy: image.lossy ?? false };
  const runs: ReadLine["words"][] = [];
  for (const run of findRuns(findGlyphs(pixels))) {
    const words = await readRun(pixels, run, deadline);
    runs.push(words.map((word) => ({ ...word, x: word.x + origin.x, y: word.y + origin.y })));
  }
  // Arrows, rules and icons come out as lines of nothing but signs.
  return inReadingOrder(runs).filter(({ words }) => words.some(({ text }) => /[\p{L}\p{N}]/u.test(text)));
}

async function readRun(pixels: Pixels, run: Run, deadline: Deadline): Promise<ReadLine["words"]> {
  const { picture, view, scale, gaps } = await stripOf(pixels, run);
  const words = restoreSpaces(await recognize(picture, deadline), gaps);
  return words
    .map(({ text, confidence, bbox: { x0, y0, x1, y1 } }) => {
      const box = between(view.x + x0 / scale, view.y + y0 / scale, view.x + x1 / scale, view.y + y1 / scale);
      return { text: text.trim(), confidence: Math.round(confidence), ...clip(intersection(box, run.box), pixels) };
    })
    .filter((word) => word.text !== "" && isCredible(word) && area(word) > 0);
}
