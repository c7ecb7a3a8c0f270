import type { Region } from "../../contract/browsing/diff.ts";
import type { Box } from "../../contract/values.ts";
import { area, between, bottom, clip, grow, intersection, right, union } from "../boxes.ts";
import { areNear, group } from "../grouping.ts";
import { groundAround, isInk, kindFrom } from "../kinds.ts";
import { islands, type Marks, mark, nextSet, noMarks } from "../marks.ts";
import type { Pair, Side } from "../pair.ts";
import type { Shift } from "./shifts.ts";

/** What the mask's bytes are relabelled to. The low bits of CAME and LEFT hold the number of the shift. */
const OLD = 1;
const NEW = 2;
const CAME = 0x40;
const LEFT = 0x80;
const MOST_LEFT_OVER = 40;
const NONE = -1;

export interface Shifted {
  box: Box;
  shifts: Shift[];
}

/** Splits boxes into what moved, one region for each shift, and what is left once that is taken out of both sides. */
export function separateMoves(pair: Pair, mask: Uint8Array, parts: Shifted[]): Region[] {
  const shifts = [...new Set(parts.flatMap((part) => part.shifts))];
  const unexplained = noMarks(pair.shared);
  for (const part of parts) label(pair, mask, part, shifts, unexplained);
  const stride = pair.shared.width;
  const rest = group(islands(unexplained), MOST_LEFT_OVER).map((box) => ({
    ...box,
    kind: kindLeft(mask, stride, box),
  }));
  // Some pixels of a new thing match under a shift by chance, and must not stretch the box of what moved.
  const claim = (box: Box): void => erase(mask, stride, box);
  for (const region of rest) if (region.kind !== "removed") claim(region);
  const boxes = parts.map(({ box }) => box);
  const came = extents(mask, stride, boxes, CAME);
  for (const box of [...rest, ...came.values()]) claim(box);
  const left = extents(mask, stride, boxes, LEFT);
  const moved = shifts.flatMap((shift, index) =>
    places(shift, left.get(index), came.get(index)).map((box) => ({ ...box, kind: "moved" as const, ...shift })),
  );
  return [...moved, ...rest];
}

/** A thing that went far has a box where it was and one where it is, so as not to box all that lies between. */
function places({ dx, dy }: Shift, from: Box | undefined, to: Box | undefined): Box[] {
  if (!from || !to) return [to, from].filter((box) => box !== undefined);
  const landed = intersection({ ...from, x: from.x + dx, y: from.y + dy }, to);
  const wholeThing = area(landed) * 2 > Math.max(area(from), area(to));
  return wholeThing && !areNear(from, to) ? [to, from] : [union(from, to)];
}

function label(pair: Pair, mask: Uint8Array, { box, shifts }: Shifted, all: Shift[], unexplained: Marks): void {
  const { a, b, shared } = pair;
  // The box may fill the image, and then its own rim is the best guess at the ground.
  const ground = (side: Side) => groundAround(side, box) ?? groundAround(side, clip(grow(box, -4), box));
  const [groundA, groundB] = [ground(a), ground(b)];
  const wentTo = follower(b, shifts, all, 1);
  const cameFrom = follower(a, shifts, all, -1);
  for (let y = box.y; y < bottom(box); y++)
    for (let row = y * shared.width, at = row + box.x, end = at + box.width; ; at++) {
      at = nextSet(mask, at, end);
      if (at === end) break;
      const x = at - row;
      const before = a.colours[y * a.width + x] as number;
      const after = b.colours[y * b.width + x] as number;
      const left = before === groundA ? NONE : wentTo(x, y, before);
      const came = after === groundB ? NONE : cameFrom(x, y, after);
      const gone = left === NONE && isInk(before, groundA) ? OLD : 0;
      const fresh = came === NONE && isInk(after, groundB) ? NEW : 0;
      if (gone || fresh || (left === NONE && came === NONE)) {
        mask[at] = gone | fresh;
        mark(unexplained, x, y);
      } else mask[at] = came === NONE ? LEFT | left : CAME | came;
    }
}

/** Finds the shift under which a pixel is on the other side too. It keeps to one shift for as long as that fits. */
function follower({ colours, width, height }: Side, shifts: Shift[], all: Shift[], sign: number) {
  const steps = shifts.map((shift) => ({ dx: shift.dx * sign, dy: shift.dy * sign, number: all.indexOf(shift) }));
  let current = 0;
  return (x: number, y: number, colour: number): number => {
    for (let tried = 0; tried < steps.length; tried++) {
      const index = current + tried - (current + tried < steps.length ? 0 : steps.length);
      const { dx, dy, number } = steps[index] as (typeof steps)[number];
      if (x + dx < 0 || y + dy < 0 || x + dx >= width || y + dy >= height) continue;
      if (colours[(y + dy) * width + x + dx] !== colour) continue;
      current = index;
      return number;
    }
    return NONE;
  };
}

function kindLeft(mask: Uint8Array, stride: number, box: Box): Region["kind"] {
  let [gone, fresh] = [0, 0];
  for (let y = box.y; y < bottom(box); y++)
    for (let at = y * stride + box.x, end = at + box.width; at < end; at++) {
      const finding = mask[at] as number;
      if (finding >= CAME) continue;
      if (finding & OLD) gone++;
      if (finding & NEW) fresh++;
    }
  return kindFrom(gone, fresh);
}

function erase(mask: Uint8Array, stride: number, box: Box): void {
  for (let y = box.y; y < bottom(box); y++) mask.fill(0, y * stride + box.x, y * stride + right(box));
}

/** The box round the pixels that carry a flag, for each shift. */
function extents(mask: Uint8Array, stride: number, boxes: Box[], flag: number): Map<number, Box> {
  const found: { left: number; top: number; right: number; bottom: number }[] = [];
  for (const box of boxes)
    for (let y = box.y; y < bottom(box); y++)
      for (let row = y * stride, at = row + box.x, end = at + box.width; ; at++) {
        at = nextSet(mask, at, end);
        if (at === end) break;
        const finding = mask[at] as number;
        if (!(finding & flag)) continue;
        const x = at - row;
        const edges = found[finding - flag] ?? { left: x, top: y, right: x, bottom: y };
        edges.left = Math.min(edges.left, x);
        edges.top = Math.min(edges.top, y);
        edges.right = Math.max(edges.right, x + 1);
        edges.bottom = Math.max(edges.bottom, y + 1);
        found[finding - flag] = edges;
      }
  return new Map(found.flatMap((edges, index) => [[index, between(edges.left, edges.top, edges.right, edges.bottom)]]));
}
