import type { Box } from "../../contract/values.ts";
import { area, bottom, clip, grow, right } from "../boxes.ts";
import type { Pair, Side } from "../pair.ts";

export interface Shift {
  dx: number;
  dy: number;
}

const MOST_SHIFTS = 8;
const MOST_LANDMARKS = 30_000;
const LARGE_AREA = 200_000;
/** Positions and shifts are packed into one number: no side is longer than half of this. */
const SPAN = 65_536;

/** A landmark is known by these pixels round it: about a letter, or where much has changed, about a word. */
const LETTER = [-1, 0, 2, 4, 7, 10].flatMap((dy) => [-1, 0, 2, 4, 7, 11].map((dx) => ({ dx, dy })));
const WORD = [...LETTER, ...[2, 5].flatMap((dy) => [15, 19, 24, 28, 33, 37, 42, 46].map((dx) => ({ dx, dy })))];

/** Where a look is first and last seen. */
type Sightings = Map<number, { first: number; last: number }>;

/** The shifts by which content in these boxes may have moved, likeliest first: corners that both sides have vote. */
export function likelyShifts({ a, b }: Pair, boxes: Box[]): Shift[] {
  const sparseness = Math.ceil(boxes.reduce((sum, box) => sum + area(box), 0) / LARGE_AREA);
  const before = landmarks(a, b, boxes, sparseness);
  if (before.size === 0) return [];
  const votes = new Map<number, number>();
  const vote = (packed: number, weight: number) => votes.set(packed, (votes.get(packed) ?? 0) + weight);
  for (const [look, to] of landmarks(b, a, boxes, sparseness)) {
    const from = before.get(look);
    if (!from) continue;
    const weight = from.first === from.last && to.first === to.last ? 4 : 1;
    vote(to.first - from.first, weight);
    vote(to.last - from.last, weight);
  }
  return [...votes]
    .sort((one, other) => other[1] - one[1] || Math.abs(one[0]) - Math.abs(other[0]))
    .slice(0, MOST_SHIFTS)
    .map(([packed]) => {
      const dy = Math.round(packed / SPAN) || 0;
      return { dx: packed - dy * SPAN, dy };
    });
}

/** Top left corners that the other side lacks, by their look. They are thinned by look too, so both keep the same. */
function landmarks(side: Side, other: Side, boxes: Box[], sparseness: number): Sightings {
  const { colours, width } = side;
  const probes = sparseness > 1 ? WORD : LETTER;
  const [lookHere, lookThere] = [lookerAt(side, probes), lookerAt(other, probes)];
  const kept = Math.min(sparseness, 8);
  const found: Sightings = new Map();
  for (const box of boxes.map((each) => clip(grow(each, 1), side)))
    for (let y = Math.max(1, box.y); y < bottom(box) && found.size < MOST_LANDMARKS; y++)
      for (let at = y * width + Math.max(1, box.x), end = y * width + right(box); ; at++) {
        at = nextCorner(colours, width, at, end);
        if (at >= end) break;
        const x = at - y * width;
        const colour = colours[at] as number;
        const solid = colour === colours[at + 1] && colour === colours[at + width];
        if (!solid && (Math.imul(colour, 0x9e3779b1) >>> 16) % kept !== 0) continue;
        const look = lookHere(x, y);
        if (colour === other.colours[y * other.width + x] && look === lookThere(x, y)) continue;
        const place = y * SPAN + x;
        const known = found.get(look);
        if (!known) found.set(look, { first: place, last: place });
        else if (place > known.last) known.last = place;
        else known.first = Math.min(known.first, place);
      }
  return found;
}

/** The next pixel that differs from one colour both beside and above it, or else `end`. */
function nextCorner(colours: Int32Array, width: number, from: number, end: number): number {
  let at = from;
  for (let beside = colours[at - 1]; at < end; at++) {
    const colour = colours[at];
    if (colour !== beside && beside === colours[at - width]) break;
    beside = colour;
  }
  return at;
}

/** Gives the look of a place. Near the right or the bottom, the probes stop at the edge. */
function lookerAt({ colours, width, height }: Side, probes: Shift[]): (x: number, y: number) => number {
  const [across, down] = [Math.max(...probes.map(({ dx }) => dx)), Math.max(...probes.map(({ dy }) => dy))];
  const offsetsAt = (x: number, y: number) =>
    Int32Array.from(probes, ({ dx, dy }) => Math.min(height - 1 - y, dy) * width + Math.min(width - 1 - x, dx));
  const usual = offsetsAt(-across, -down);
  return (x, y) => {
    const offsets = x + across < width && y + down < height ? usual : offsetsAt(x, y);
    let hash = 0;
    for (let probe = 0, at = y * width + x; probe < offsets.length; probe++)
      hash = Math.imul(hash ^ (hash >>> 15) ^ (colours[at + (offsets[probe] as number)] as number), 0x9e3779b1);
    return hash >> 1;
  };
}
