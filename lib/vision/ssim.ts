import { windowCovariance, windowSums, windowVariance } from "ssim.js/dist/weberSsim.js";
import type { Box } from "../contract/values.ts";
import { area, between, bottom, clip, intersection, right, union } from "./boxes.ts";
import type { Pair, Side } from "./pair.ts";

/** ssim.js's defaults: it averages the images down until the shorter side is about 256, and slides an 11x11 window. */
const SHORTER_SIDE = 256;
const WINDOW = 11;
const BAND = 128;
/** SSIM's two constants, for 8 bits. */
const [C1, C2] = [(0.01 * 255) ** 2, (0.03 * 255) ** 2];
/** ssim.js keeps variances as whole numbers, multiplied by this. */
const FIXED_POINT = 1024;

type Greys = { data: Int32Array; width: number; height: number };

/**
 * What ssim.js gives for the whole images. A window that holds no difference scores exactly 1, so it is handed only
 * the others, band by band, already averaged down.
 */
export function similarity(pair: Pair): number {
  const { canvas } = pair;
  const factor = Math.max(1, Math.round(Math.min(canvas.width, canvas.height) / SHORTER_SIDE));
  const small = { width: Math.ceil(canvas.width / factor), height: Math.ceil(canvas.height / factor) };
  const windowSize = Math.min(WINDOW, small.width, small.height);
  const reach = windowSize - 1;
  // Windows are named by their top left corners.
  const windows = between(0, 0, small.width - reach, small.height - reach);
  // Rounded before they are boxes: after one box with a fraction V8 holds all as floats, which slows every pixel loop.
  const touched = [...pair.patches, ...pair.extra].map((box) =>
    clip(
      between(
        Math.floor(box.x / factor) - reach,
        Math.floor(box.y / factor) - reach,
        Math.ceil(right(box) / factor) + 1,
        Math.ceil(bottom(box) / factor) + 1,
      ),
      windows,
    ),
  );
  let loss = 0;
  for (let y = 0; y < windows.height; y += BAND) {
    const parts = touched.map((box) => intersection(box, { ...windows, y, height: BAND })).filter(area);
    if (parts.length === 0) continue;
    const scored = parts.reduce(union);
    const view = { ...scored, width: scored.width + reach, height: scored.height + reach };
    const [a, b] = [greys(pair, pair.a, view, factor), greys(pair, pair.b, view, factor)];
    loss += lossOver(a, b, windowSize);
  }
  return 1 - loss / area(windows);
}

/** How far all windows together fall short of 1. ssim.js's own entry point spends most of its time copying its input. */
function lossOver(a: Greys, b: Greys, windowSize: number): number {
  const [sumsA, sumsB] = [windowSums(a, windowSize), windowSums(b, windowSize)];
  const varianceA = windowVariance(a, sumsA, windowSize).data;
  const varianceB = windowVariance(b, sumsB, windowSize).data;
  const covariance = windowCovariance(a, b, sumsA, sumsB, windowSize).data;
  let loss = 0;
  for (let at = 0; at < covariance.length; at++) {
    const meanA = (sumsA.data[at] as number) / windowSize ** 2;
    const meanB = (sumsB.data[at] as number) / windowSize ** 2;
    const spread = ((varianceA[at] as number) + (varianceB[at] as number)) / FIXED_POINT;
    const brightness = (2 * meanA * meanB + C1) / (meanA * meanA + meanB * meanB + C1);
    loss += 1 - (brightness * ((2 * (covariance[at] as number)) / FIXED_POINT + C2)) / (spread + C2);
  }
  return loss;
}

/** A part of the image as ssim.js would average it down. */
function greys(pair: Pair, side: Side, view: Box, factor: number): Greys {
  const columns = sourceLines(view.x, view.width, factor, pair.canvas.width);
  const rows = sourceLines(view.y, view.height, factor, pair.canvas.height);
  const data = new Int32Array(area(view));
  const line = new Int32Array(view.width);
  let last: Uint8Array | undefined;
  for (const [index, y] of rows.entries()) {
    const row = paddedRow(pair, side, y);
    const bytes = new Uint8Array(row.buffer, row.byteOffset, row.byteLength);
    // Most rows of a page are the same as the one above.
    if (!last || Buffer.compare(last, bytes) !== 0) sumGreys(row, columns, factor, line);
    last = bytes;
    for (let x = 0, at = Math.floor(index / factor) * view.width; x < line.length; x++, at++)
      data[at] = (data[at] as number) + (line[x] as number);
  }
  for (let at = 0; at < data.length; at++) data[at] = Math.round((data[at] as number) / factor ** 2);
  return { data, width: view.width, height: view.height };
}

function sumGreys(row: Int32Array, columns: Int32Array, factor: number, sums: Int32Array): void {
  for (let next = 0, at = 0; next < columns.length; at++) {
    let sum = 0;
    for (const end = next + factor; next < end; next++) {
      const colour = row[columns[next] as number] as number;
      sum += (77 * (colour & 255) + 150 * ((colour >> 8) & 255) + 29 * ((colour >> 16) & 255) + 128) >> 8;
    }
    sums[at] = sum;
  }
}

/** Padding is black. Where it is ignored, it is whatever the other image has. */
function paddedRow({ a, b, canvas, extra }: Pair, side: Side, y: number): Int32Array {
  const rowOf = ({ colours, width }: Side) => colours.subarray(y * width, (y + 1) * width);
  const own = rowOf(side);
  if (own.length === canvas.width) return own;
  const row = new Int32Array(canvas.width);
  row.set(rowOf(side === a ? b : a));
  for (const box of extra) if (y >= box.y && y < bottom(box)) row.fill(0, box.x, right(box));
  row.set(own);
  return row;
}

/** The rows or columns that are averaged into `count` small ones: centred on each, and mirrored at the edges. */
function sourceLines(first: number, count: number, factor: number, size: number): Int32Array {
  return new Int32Array(count * factor).map((_, index) => {
    const line = first * factor - Math.floor(factor / 2) + index;
    return line < 0 ? -line - 1 : Math.min(line, 2 * size - line - 1);
  });
}
