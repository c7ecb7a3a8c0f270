import pixelmatch from "pixelmatch";
import type { Box } from "../contract/values.ts";
import { area, bottom, clip, grow, right } from "./boxes.ts";
import { alphaOf } from "./colour.ts";
import { crop } from "./crop.ts";
import type { Pair } from "./pair.ts";

/** pixelmatch's test for antialiasing looks at a pixel's neighbours, and at theirs. */
const CONTEXT = 2;

/** The pixels that pixelmatch counts, as one byte for each pixel of the shared area, and their number. */
export function countedPixels(pair: Pair, threshold: number): { counted: Uint8Array; count: number } {
  const { shared, sharedA, sharedB } = pair;
  const counted = new Uint8Array(area(shared));
  let count = 0;
  // It lays translucent pixels on a pattern that depends on their position, so a crop would count differently.
  const patches = pair.patches.some((patch) => differsTranslucently(pair, patch)) ? [shared] : pair.patches;
  const views = patches.map((patch) => ({ patch, view: viewOf(patch, shared) }));
  const canvas = new Uint8Array(views.reduce((most, { view }) => Math.max(most, area(view)), 0) * 4);
  for (const { patch, view } of views) {
    const drawn = canvas.subarray(0, area(view) * 4).fill(0);
    const [a, b] = [crop(sharedA, view), crop(sharedB, view)];
    if (pixelmatch(a.data, b.data, drawn, view.width, view.height, { threshold, diffMask: true }) === 0) continue;
    for (let y = patch.y, end = right(patch); y < bottom(patch); y++) {
      const row = (y - view.y) * view.width - view.x;
      const target = y * shared.width;
      for (let x = patch.x; x < end; x++) {
        if (drawn[(row + x) * 4] === 0) continue;
        counted[target + x] = 1;
        count++;
      }
    }
  }
  return { counted, count };
}

/** Whole rows need no copying, which for a wide patch saves more than the extra columns cost. */
function viewOf(patch: Box, shared: Box): Box {
  const view = clip(grow(patch, CONTEXT), shared);
  return view.width > shared.width * 0.7 ? { ...view, x: 0, width: shared.width } : view;
}

function differsTranslucently({ sharedA, sharedB }: Pair, patch: Box): boolean {
  const [a, b] = [sharedA.colours, sharedB.colours];
  for (let y = patch.y; y < bottom(patch); y++)
    for (let at = y * sharedA.width + patch.x, end = at + patch.width; at < end; at++)
      if (a[at] !== b[at] && alphaOf((a[at] as number) & (b[at] as number)) < 255) return true;
  return false;
}
