// The expectations about pixels: that they changed, and that they match a baseline.

import type { ExpectationOf } from "../../contract/browsing/expectations.ts";
import type { Look, Passage } from "../../contract/evidence.ts";
import { overlaps } from "../../vision/boxes.ts";
import type { Analysis } from "../analysis.ts";
import { realRegions, textChanges } from "../reading/effects.ts";
import type { CheckDetail } from "./detail.ts";

export function findChange({ within }: ExpectationOf<"changed">, analysis: Analysis): CheckDetail {
  const boxesIn = ({ elements }: Look) =>
    elements.find(({ selector }) => selector === within)?.matches.map(({ box }) => box) ?? [];
  const places = [...boxesIn(analysis.before), ...boxesIn(analysis.after)];
  if (within && places.length === 0)
    return { holds: false, heldBefore: false, actual: `nothing visible matches ${within}` };

  const regions = realRegions(analysis).filter((region) => !within || places.some((place) => overlaps(place, region)));
  const found = { heldBefore: false, seenEarlier: true, boxes: regions };
  if (regions.length > 0)
    return {
      ...found,
      holds: true,
      actual: `${regions.length} ${regions.length === 1 ? "region" : "regions"} changed`,
    };
  // Text can change below the fold, where the images do not reach.
  const { appeared, vanished } = textChanges(analysis);
  const counts = ({ scopes }: Passage) => (within ? scopes?.some(({ selector }) => selector === within) : !scopes);
  const holds = [...appeared, ...vanished].some(counts);
  return { ...found, holds, actual: holds ? "text changed outside the viewport" : "nothing changed" };
}

export function findLikeness({ within }: ExpectationOf<"looksLike">, analysis: Analysis, index: number): CheckDetail {
  const comparison = analysis.likeness.find((each) => each.index === index)?.comparison;
  if (!comparison) return { holds: false, heldBefore: false, actual: `nothing visible matches ${within}` };
  const { changed, regions, changed_pct, sizeChanged } = comparison;
  const difference = `${regions.length} ${regions.length === 1 ? "region differs" : "regions differ"} (${changed_pct}% of the pixels${sizeChanged ? ", and the size" : ""})`;
  // If the screen did not change, it looked like this already.
  const heldBefore = !changed && realRegions(analysis).length === 0;
  return {
    holds: !changed,
    heldBefore,
    seenEarlier: true,
    boxes: regions,
    actual: changed ? difference : "it looks like the baseline",
  };
}
