import { type Cells, measureCells, sumAround } from "./cells.ts";
import { distance, luma, stepSize } from "./colour.ts";
import { type Marks, mark, noMarks } from "./marks.ts";
import { CELL, type Pair } from "./pair.ts";

/** Each is a multiple of the threshold. */
const FAINT = 0.2;
const FAINT_SUM = 4;
const STRONG = 4;
const BRIGHTNESS_SHIFT = 0.33;
const CELL_SHIFT = 0.6;
const WIDE_SHIFT = 0.18;

/** Ripples in the average unequal cell, from which the difference is taken to hold compression noise. */
const NOISE = 4;
const CELL_AREA = CELL * CELL;

export interface Visible {
  /** One byte for each pixel of the shared area. */
  mask: Uint8Array;
  marks: Marks;
}

/** The pixels of every difference that a person could see. */
export function visiblePixels(pair: Pair, counted: Uint8Array, threshold: number): Visible {
  const level = threshold * 255;
  const faint = Math.max(Math.floor(level * FAINT), 0.01);
  const cells = measureCells(pair, counted, faint);
  const { columns, unequal, differs, ripples } = cells;
  const seen = new Uint8Array(differs.length);
  const noisy = new Uint8Array(differs.length);
  const everywhere = threshold > 0 && (pair.lossy || isRippled(cells));
  const full = Math.min(CELL, pair.shared.width) * Math.min(CELL, pair.shared.height);
  for (const cell of unequal) {
    const here =
      threshold > 0 && sumAround(ripples, columns, cell) >= NOISE * Math.max(4, sumAround(differs, columns, cell));
    noisy[cell] = Number(everywhere || here);
    seen[cell] = Number((noisy[cell] ? standsOutOfNoise : standsOut)(cells, cell, level, full));
  }
  const visible = { mask: new Uint8Array(counted.length), marks: noMarks(pair.shared) };
  for (const cell of unequal) {
    // A cell beside a visible one holds the soft edge of the same thing.
    if (!seen[cell] && sumAround(seen, columns, cell) === 0) continue;
    const drownsFaint = noisy[cell] && (cells.faint[cell] !== full || !seen[cell]);
    markCell(pair, counted, visible, cell, drownsFaint ? level : faint);
  }
  return visible;
}

function isRippled({ unequal, ripples }: Cells): boolean {
  const rippled = unequal.filter((cell) => (ripples[cell] as number) >= NOISE).length;
  return rippled > 16 && rippled > unequal.length / 3;
}

function standsOut({ counted, onPlain, faint }: Cells, cell: number, level: number, full: number): boolean {
  return counted[cell] !== 0 || (onPlain[cell] as number) > level * FAINT_SUM || faint[cell] === full;
}

/** Compression blurs colour and rings round edges, but it keeps sharp steps in brightness and the mean of an area. */
function standsOutOfNoise(cells: Cells, cell: number, level: number, full: number): boolean {
  const { columns, red, green, blue } = cells;
  if ((cells.peak[cell] as number) > level * STRONG) return true;
  const sums = [red[cell], green[cell], blue[cell]] as [number, number, number];
  const shift = stepSize(...sums) / CELL_AREA;
  const brightness = Math.abs(luma(...sums)) / CELL_AREA;
  // Colour that is blurred out of range is clipped, which shifts brightness too, but by less than it shifts hue.
  if (cells.counted[cell] !== 0 && brightness > level * BRIGHTNESS_SHIFT && brightness > shift * 0.7) return true;
  const isTint = cells.faint[cell] === full && sumAround(cells.peak, columns, cell) < level * 2;
  if (!isTint && shift <= level * CELL_SHIFT) return false;
  const around = (values: Int16Array): number => sumAround(values, columns, cell);
  return stepSize(around(red), around(green), around(blue)) / (9 * CELL_AREA) > level * WIDE_SHIFT;
}

function markCell(pair: Pair, counted: Uint8Array, { mask, marks }: Visible, cell: number, least: number): void {
  const { width, height } = pair.shared;
  const a = pair.sharedA.colours;
  const b = pair.sharedB.colours;
  const left = (cell % marks.columns) * CELL;
  const top = Math.floor(cell / marks.columns) * CELL;
  for (let y = top, endY = Math.min(height, top + CELL), endX = Math.min(width, left + CELL); y < endY; y++)
    for (let x = left; x < endX; x++) {
      const at = y * width + x;
      if (a[at] === b[at] || (!counted[at] && distance(a[at] as number, b[at] as number) < least)) continue;
      mask[at] = 1;
      mark(marks, x, y);
    }
}
