import type { Box } from "../contract/values.ts";
import { between } from "./boxes.ts";
import { CELL } from "./pair.ts";

/** A set of pixels, kept only as exactly as boxes need: for each cell, a bit for each column and row that has one. */
export interface Marks {
  columns: number;
  rows: number;
  across: Uint8Array;
  down: Uint8Array;
}

export function noMarks({ width, height }: Box): Marks {
  const [columns, rows] = [Math.ceil(width / CELL), Math.ceil(height / CELL)];
  return { columns, rows, across: new Uint8Array(columns * rows), down: new Uint8Array(columns * rows) };
}

export function mark({ columns, across, down }: Marks, x: number, y: number): void {
  const cell = (y >> 3) * columns + (x >> 3);
  across[cell] = (across[cell] as number) | (1 << (x & 7));
  down[cell] = (down[cell] as number) | (1 << (y & 7));
}

/** The next byte of a mask that is not 0, or else `end`. Most are 0, and this loop passes them quickest. */
export function nextSet(mask: Uint8Array, from: number, end: number): number {
  let at = from;
  while (at < end && mask[at] === 0) at++;
  return at;
}

const firstBit = (bits: number): number => 31 - Math.clz32(bits & -bits);
const pastLastBit = (bits: number): number => 32 - Math.clz32(bits);

/** A tight box round each set of marked cells that touch. */
export function islands({ columns, rows, across, down }: Marks): Box[] {
  const boxes: Box[] = [];
  const unvisited = across.slice();
  for (let start = 0; start < unvisited.length; start++) {
    if (unvisited[start] === 0) continue;
    let [left, top, right, bottom] = [columns * CELL, rows * CELL, 0, 0];
    const pending = [start];
    unvisited[start] = 0;
    for (let cell = pending.pop(); cell !== undefined; cell = pending.pop()) {
      const column = cell % columns;
      const row = (cell - column) / columns;
      left = Math.min(left, column * CELL + firstBit(across[cell] as number));
      right = Math.max(right, column * CELL + pastLastBit(across[cell] as number));
      top = Math.min(top, row * CELL + firstBit(down[cell] as number));
      bottom = Math.max(bottom, row * CELL + pastLastBit(down[cell] as number));
      for (let y = Math.max(0, row - 1); y <= Math.min(rows - 1, row + 1); y++)
        for (let x = Math.max(0, column - 1); x <= Math.min(columns - 1, column + 1); x++) {
          if (unvisited[y * columns + x] === 0) continue;
          unvisited[y * columns + x] = 0;
          pending.push(y * columns + x);
        }
    }
    boxes.push(between(left, top, right, bottom));
  }
  return boxes;
}
