import type { Region } from "../contract/browsing/diff.ts";
import type { Box } from "../contract/values.ts";
import { bottom, clip, grow, right } from "./boxes.ts";
import { distance } from "./colour.ts";
import type { Pair, Side } from "./pair.ts";

const SAME_COLOUR = 4;
const EDGE = 24;
const SAMPLES_A_SIDE = 48;
const MOST_SAMPLES = 250_000;

/** The commonest colour just outside a box. A box that fills the image has none. */
export function groundAround({ colours, width, height }: Side, box: Box): number | undefined {
  const counts = new Map<number, number>();
  const sample = (x: number, y: number): void => {
    if (x < 0 || y < 0 || x >= width || y >= height) return;
    const colour = colours[y * width + x] as number;
    counts.set(colour, (counts.get(colour) ?? 0) + 1);
  };
  const step = Math.ceil(Math.max(box.width, box.height) / SAMPLES_A_SIDE);
  for (const ring of [grow(box, 1), grow(box, 2), grow(box, 4)]) {
    for (let x = ring.x; x < right(ring); x += step) for (const y of [ring.y, bottom(ring) - 1]) sample(x, y);
    for (let y = ring.y; y < bottom(ring); y += step) for (const x of [ring.x, right(ring) - 1]) sample(x, y);
  }
  return [...counts].sort((one, other) => other[1] - one[1])[0]?.[0];
}

export const isInk = (colour: number, ground: number | undefined): boolean =>
  ground === undefined || distance(colour, ground) > SAME_COLOUR;

/** From how much each side shows: something came if next to nothing was there. */
export function kindFrom(before: number, after: number): Region["kind"] {
  if (before * 20 < after) return "added";
  return after * 20 < before ? "removed" : "changed";
}

/** Judges by colour on a plain ground, and by edges on a gradient, a soft picture or compression noise. */
export function kindOf({ sharedA, sharedB }: Pair, mask: Uint8Array, box: Box): Region["kind"] {
  const byColour = kindFrom(inkIn(sharedA, mask, box), inkIn(sharedB, mask, box));
  return byColour === "changed" ? kindFrom(edgesIn(sharedA, box), edgesIn(sharedB, box)) : byColour;
}

const rowStep = (box: Box): number => Math.ceil((box.width * box.height) / MOST_SAMPLES);

function inkIn(side: Side, mask: Uint8Array, box: Box): number {
  const ground = groundAround(side, box);
  let ink = 0;
  for (let y = box.y; y < bottom(box); y += rowStep(box))
    for (let at = y * side.width + box.x, end = at + box.width; at < end; at++)
      if (mask[at] && isInk(side.colours[at] as number, ground)) ink++;
  return ink;
}

function edgesIn(side: Side, box: Box): number {
  const { colours, width } = side;
  const view = clip(grow(box, 1), side);
  let edges = 0;
  for (let y = view.y + 1; y < bottom(view); y += rowStep(box))
    for (let at = y * width + view.x + 1, end = at + view.width - 1; at < end; at++) {
      const colour = colours[at] as number;
      if (distance(colour, colours[at - 1] as number) > EDGE || distance(colour, colours[at - width] as number) > EDGE)
        edges++;
    }
  return edges;
}
