import type { Box } from "../contract/values.ts";
import type { EncodedImage } from "../contract/workers/work.ts";
import { between, bottom, clip, grow, right, union, whole } from "./boxes.ts";
import { coloursOf } from "./colour.ts";
import type { Pixels } from "./decode.ts";
import { encodePng } from "./encode.ts";

const RED = 0xff0000ff;
const WHITE = 0xffffffff;
const PADDING = 0xffd0d0d0;
const LINE = 2;

/** B with a red box round each region, as a PNG. Where a region lies beyond B, the picture is padded with grey. */
export function highlight(b: Pixels, regions: Box[]): Promise<EncodedImage> {
  if (regions.length === 0) return encodePng(b);
  const reached = regions.reduce(union, whole(b));
  const canvas = padded(b, Math.ceil(right(reached)), Math.ceil(bottom(reached)));
  // The line stands clear of what changed, and its white rim shows it on a red page.
  for (const region of regions) outline(canvas, grow(region, LINE + 2), 1, WHITE);
  for (const region of regions) outline(canvas, grow(region, LINE + 1), LINE, RED);
  return encodePng(canvas);
}

function padded(image: Pixels, width: number, height: number): Pixels {
  if (width === image.width && height === image.height) return { data: Buffer.from(image.data), width, height };
  const canvas = { data: Buffer.allocUnsafe(width * height * 4), width, height };
  coloursOf(canvas).fill(PADDING);
  const stride = image.width * 4;
  for (let y = 0; y < image.height; y++) image.data.copy(canvas.data, y * width * 4, y * stride, (y + 1) * stride);
  return canvas;
}

function outline(canvas: Pixels, around: Box, thickness: number, colour: number): void {
  const colours = coloursOf(canvas);
  const box = clip(around, canvas);
  const sides = [
    { ...box, height: thickness },
    { ...box, width: thickness },
    between(box.x, bottom(box) - thickness, right(box), bottom(box)),
    between(right(box) - thickness, box.y, right(box), bottom(box)),
  ];
  for (const side of sides.map((each) => clip(each, canvas)))
    for (let y = side.y; y < bottom(side); y++)
      colours.fill(colour, y * canvas.width + side.x, y * canvas.width + right(side));
}
