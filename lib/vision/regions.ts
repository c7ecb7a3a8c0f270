import type { Region } from "../contract/browsing/diff.ts";
import type { Box } from "../contract/values.ts";
import { area } from "./boxes.ts";
import { countedPixels } from "./counted.ts";
import type { Pixels } from "./decode.ts";
import { group } from "./grouping.ts";
import { kindOf } from "./kinds.ts";
import { islands } from "./marks.ts";
import { tidyAroundMoves, withExtraArea } from "./moves/around-moves.ts";
import { separateMoves } from "./moves/moves.ts";
import { likelyShifts } from "./moves/shifts.ts";
import { supportedShifts } from "./moves/support.ts";
import { type Pair, pairUp } from "./pair.ts";
import { visiblePixels } from "./visible.ts";

export interface CompareOptions {
  threshold?: number;
  ignore?: Box[];
}

const DEFAULT_THRESHOLD = 0.1;
/** With what moves add to them, there are never more than about 150 regions. */
const MOST_GROUPS = 100;

/** One box for each thing that a person would see had changed, largest first. */
export function changedRegions(a: Pixels, b: Pixels, options: CompareOptions = {}): Region[] {
  return findChanges(pairUp(a, b, options.ignore), options.threshold).regions;
}

export function findChanges(pair: Pair, threshold = DEFAULT_THRESHOLD): { regions: Region[]; count: number } {
  if (pair.patches.length === 0 && pair.extra.length === 0) return { regions: [], count: 0 };
  const { counted, count } = countedPixels(pair, threshold);
  const { mask, marks } = visiblePixels(pair, counted, threshold);
  const regions = withExtraArea(pair, describe(pair, mask, group(islands(marks), MOST_GROUPS)));
  return {
    regions: regions.sort((one, other) => area(other) - area(one)),
    count: pair.extra.reduce((sum, box) => sum + area(box), count),
  };
}

function describe(pair: Pair, mask: Uint8Array, boxes: Box[]): Region[] {
  const candidates = boxes.length > 0 ? likelyShifts(pair, [...boxes, ...pair.extra]) : [];
  const supported = candidates.length > 0 ? supportedShifts(pair, mask, boxes, candidates) : [];
  const parts = boxes.map((box, index) => ({ box, shifts: supported[index] ?? [] }));
  const still = parts.filter(({ shifts }) => shifts.length === 0);
  const shifted = parts.filter(({ shifts }) => shifts.length > 0);
  const regions = still.map(({ box }) => ({ ...box, kind: kindOf(pair, mask, box) }));
  return shifted.length === 0 ? regions : tidyAroundMoves(pair, [...regions, ...separateMoves(pair, mask, shifted)]);
}
