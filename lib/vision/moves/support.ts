import type { Box } from "../../contract/values.ts";
import { area, bottom, right } from "../boxes.ts";
import { nextSet } from "../marks.ts";
import type { Pair, Side } from "../pair.ts";
import type { Shift } from "./shifts.ts";

const NEARLY_ALL = 0.97;
const MUCH = 0.4;
/** A changed thing smaller than this is reported whole: a label that grew by a letter did not "move". */
const SMALLEST_TO_SPLIT = 48;
const CORNERS_OF_A_LINE = 150;
const MOST_SAMPLES = 200_000;

/** How many of a box's changed edge pixels a shift finds again on the other side. */
interface Tally {
  edges: number;
  corners: number;
  found: Int32Array;
  /** Corners that no likelier shift had found. */
  foundFirst: Int32Array;
}

/** For each box, the shifts that its content really made, best first. */
export function supportedShifts(pair: Pair, mask: Uint8Array, boxes: Box[], shifts: Shift[]): Shift[][] {
  const back = shifts.map(({ dx, dy }) => ({ dx: -dx, dy: -dy }));
  const rowStep = Math.ceil(boxes.reduce((sum, box) => sum + area(box), 0) / MOST_SAMPLES);
  const tallies = boxes.map((box) => {
    const within = { box, mask, stride: pair.shared.width, rowStep: Math.min(rowStep, Math.ceil(box.height / 4)) };
    return { box, left: tally(pair.a, pair.b, shifts, within), came: tally(pair.b, pair.a, back, within) };
  });
  const votes = tallies.map(({ box, left, came }) => {
    const found = (index: number): number => count(left.found, index) + count(came.found, index);
    const ranked = shifts.map((_, index) => index).sort((one, other) => found(other) - found(one));
    const sole = ranked.slice(0, 1).filter((index) => found(index) > NEARLY_ALL * (left.edges + came.edges));
    // In a table that moved, a value that repeats may happen to fit another shift as well.
    const fillsSide = (index: number) =>
      [left, came].some((side) => count(side.found, index) > NEARLY_ALL * side.edges);
    const byChance = sole.some((index) => ranked.some((likelier) => likelier < index && fillsSide(likelier)));
    if (sole.length > 0 && !byChance) return { proves: sole, takes: sole };
    const large = Math.min(box.width, box.height) >= SMALLEST_TO_SPLIT;
    const proves = ranked.filter((index) => large && movesBlock(left, index) && movesBlock(came, index));
    const explainsMuch = (index: number) => [left, came].some((side) => count(side.found, index) > MUCH * side.edges);
    return { proves, takes: ranked.filter((index) => proves.includes(index) || explainsMuch(index)) };
  });
  // A plain box that grew matches itself under a shift too, but nothing left the place that it came from.
  const leftAndCame = (index: number): boolean =>
    tallies.some(({ left }) => count(left.found, index)) && tallies.some(({ came }) => count(came.found, index));
  const real = new Set(votes.flatMap(({ proves }) => proves).filter(leftAndCame));
  return votes.map(({ takes }) => takes.filter((index) => real.has(index)).map((index) => shifts[index] as Shift));
}

const count = (counts: Int32Array, index: number): number => counts[index] ?? 0;

function movesBlock({ corners, foundFirst }: Tally, index: number): boolean {
  return count(foundFirst, index) > Math.min(corners * MUCH, Math.max(CORNERS_OF_A_LINE, corners * 0.1));
}

function tally(
  side: Side,
  other: Side,
  shifts: Shift[],
  { box, mask, stride, rowStep }: { box: Box; mask: Uint8Array; stride: number; rowStep: number },
): Tally {
  const { colours, width } = side;
  const [across, down] = [Int32Array.from(shifts, ({ dx }) => dx), Int32Array.from(shifts, ({ dy }) => dy)];
  const { colours: others, width: otherWidth, height: otherHeight } = other;
  const [found, foundFirst] = [new Int32Array(shifts.length), new Int32Array(shifts.length)];
  let [edges, corners] = [0, 0];
  for (let y = Math.max(1, box.y), last = bottom(box); y < last; y += rowStep)
    for (let x = Math.max(1, box.x), end = right(box); x < end; x++) {
      x = nextSet(mask, y * stride + x, y * stride + end) - y * stride;
      if (x === end) break;
      const here = colours[y * width + x];
      const beside = colours[y * width + x - 1];
      const above = colours[(y - 1) * width + x];
      if (here === beside && here === above) continue;
      let unclaimed = here !== beside && here !== above;
      edges++;
      if (unclaimed) corners++;
      for (let index = 0; index < across.length; index++) {
        const toX = x + (across[index] as number);
        const toY = y + (down[index] as number);
        if (toX < 1 || toY < 1 || toX >= otherWidth || toY >= otherHeight) continue;
        const there = toY * otherWidth + toX;
        if (others[there] !== here || others[there - 1] !== beside || others[there - otherWidth] !== above) continue;
        found[index] = (found[index] as number) + 1;
        if (unclaimed) foundFirst[index] = (foundFirst[index] as number) + 1;
        unclaimed = false;
      }
    }
  return { edges, corners, found, foundFirst };
}
