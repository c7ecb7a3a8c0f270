import { bottom, right } from "./boxes.ts";
import { alphaOf, channel, luma, stepSize } from "./colour.ts";
import { CELL, type Pair } from "./pair.ts";

/** Compression leaves small peaks in the difference all over a cell; drawing leaves one or two. */
const RIPPLE_HEIGHT = 12;

/** What differs in each cell of the shared area. Sizes are on the scale of `distance`. */
export interface Cells {
  columns: number;
  /** The cells in which anything differs. */
  unequal: number[];
  /** 1 for each of those. */
  differs: Uint8Array;
  /** How many pixels pixelmatch counts, and the largest step in brightness among them. */
  counted: Uint8Array;
  peak: Uint8Array;
  /** How many pixels differ at least faintly, and by how much in all where one side is plain. */
  faint: Uint8Array;
  onPlain: Uint16Array;
  ripples: Uint8Array;
  /** The sum of B minus A. */
  red: Int16Array;
  green: Int16Array;
  blue: Int16Array;
}

export function measureCells(pair: Pair, counted: Uint8Array, faint: number): Cells {
  const columns = Math.ceil(pair.shared.width / CELL);
  const size = columns * Math.ceil(pair.shared.height / CELL);
  const cells: Cells = {
    columns,
    unequal: [],
    differs: new Uint8Array(size),
    counted: new Uint8Array(size),
    peak: new Uint8Array(size),
    faint: new Uint8Array(size),
    onPlain: new Uint16Array(size),
    ripples: new Uint8Array(size),
    red: new Int16Array(size),
    green: new Int16Array(size),
    blue: new Int16Array(size),
  };
  for (const patch of pair.patches)
    for (let y = patch.y; y < bottom(patch); y += CELL)
      for (let x = patch.x; x < right(patch); x += CELL) measure(pair, counted, faint, cells, x, y);
  return cells;
}

function measure(pair: Pair, counted: Uint8Array, least: number, cells: Cells, left: number, top: number): void {
  const { width, height } = pair.shared;
  const a = pair.sharedA.colours;
  const b = pair.sharedB.colours;
  const span = Math.min(CELL, width - left);
  if (isEqual(a, b, top * width + left, Math.min(height, top + CELL) * width, span, width)) return;
  let [count, peak, faint, onPlain, ripples, red, green, blue] = [0, 0, 0, 0, 0, 0, 0, 0];
  for (let start = top * width + left, end = Math.min(height, top + CELL) * width; start < end; start += width) {
    let last = 0;
    let slope = 0;
    for (let at = start; at < start + span; at++) {
      const from = a[at] as number;
      const to = b[at] as number;
      let brightness = 0;
      if (from !== to) {
        const r = channel(to, 0) - channel(from, 0);
        const g = channel(to, 8) - channel(from, 8);
        const bl = channel(to, 16) - channel(from, 16);
        const size = stepSize(r, g, bl) + Math.abs(alphaOf(from) - alphaOf(to)) / 2;
        brightness = luma(r, g, bl);
        red += r;
        green += g;
        blue += bl;
        if (size >= least) faint++;
        if (counted[at]) {
          count++;
          peak = Math.max(peak, Math.abs(brightness));
        } else if (count === 0 && size >= least && (isPlain(a, at, width) || isPlain(b, at, width))) onPlain += size;
      }
      const step = brightness - last;
      if (step * slope < 0 && last !== 0 && Math.abs(last) <= RIPPLE_HEIGHT && at > start + 1) ripples++;
      slope = step;
      last = brightness;
    }
  }
  const cell = (top / CELL) * cells.columns + left / CELL;
  cells.unequal.push(cell);
  cells.differs[cell] = 1;
  cells.counted[cell] = count;
  cells.peak[cell] = peak;
  cells.faint[cell] = faint;
  cells.onPlain[cell] = onPlain;
  cells.ripples[cell] = ripples;
  cells.red[cell] = red;
  cells.green[cell] = green;
  cells.blue[cell] = blue;
}

function isEqual(a: Int32Array, b: Int32Array, first: number, end: number, span: number, width: number): boolean {
  for (let start = first; start < end; start += width)
    for (let at = start; at < start + span; at++) if (a[at] !== b[at]) return false;
  return true;
}

function isPlain(colours: Int32Array, at: number, width: number): boolean {
  const colour = colours[at];
  if (colours[at - 1] !== colour || colours[at + 1] !== colour) return false;
  return colours[at - width] === colour && colours[at + width] === colour;
}

/** Over a cell and its eight neighbours. */
export function sumAround(values: Uint8Array | Int16Array, columns: number, cell: number): number {
  const column = cell % columns;
  const first = column > 0 ? -1 : 0;
  const last = column < columns - 1 ? 1 : 0;
  let sum = 0;
  for (let middle = cell - columns; middle <= cell + columns; middle += columns)
    if (middle >= 0 && middle < values.length)
      for (let at = middle + first; at <= middle + last; at++) sum += values[at] as number;
  return sum;
}
