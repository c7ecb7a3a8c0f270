import type { Comparison } from "../contract/browsing/diff.ts";
import type { EncodedImage } from "../contract/workers/work.ts";
import { area } from "./boxes.ts";
import { checkSize, type Pixels } from "./decode.ts";
import { highlight } from "./highlight.ts";
import { type Pair, pairUp } from "./pair.ts";
import { type CompareOptions, findChanges } from "./regions.ts";
import { similarity } from "./ssim.ts";

export function compare(a: Pixels, b: Pixels, options: CompareOptions = {}): Comparison {
  const pair = checkedPair(a, b, options);
  return measure(pair, findChanges(pair, options.threshold));
}

/** The comparison, and B with its changes boxed. The picture is encoded on another thread while SSIM is worked out. */
export async function compareAndDraw(
  a: Pixels,
  b: Pixels,
  options: CompareOptions = {},
): Promise<{ comparison: Comparison; picture: EncodedImage }> {
  const pair = checkedPair(a, b, options);
  const changes = findChanges(pair, options.threshold);
  const picture = highlight(b, changes.regions);
  return { comparison: measure(pair, changes), picture: await picture };
}

function checkedPair(a: Pixels, b: Pixels, { ignore }: CompareOptions): Pair {
  const pair = pairUp(a, b, ignore);
  checkSize(pair.canvas, "The canvas that holds both a and b");
  return pair;
}

function measure(pair: Pair, { regions, count }: ReturnType<typeof findChanges>): Comparison {
  const { a, b } = pair;
  const total = area(pair.canvas);
  return {
    identical: pair.patches.length === 0 && pair.extra.length === 0,
    changed: regions.length > 0,
    ssim: similarity(pair),
    changedFraction: count / total,
    regions,
    sizeChanged: a.width !== b.width || a.height !== b.height,
    changed_pixels: count,
    total_pixels: total,
    changed_pct: count === 0 ? 0 : Math.max(0.01, Math.round((count / total) * 10_000) / 100),
  };
}
