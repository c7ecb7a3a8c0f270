// Says what changed, and ties each changed region to its element and its text.
import type { Comparison } from "../../contract/browsing/diff.ts";
import type { Changes } from "../../contract/browsing/verify.ts";
import type { Passage } from "../../contract/evidence.ts";
import type { Box } from "../../contract/values.ts";
import { area, intersection, overlaps } from "../../vision/boxes.ts";
import type { Analysis } from "../analysis.ts";
import { textChanges } from "../reading/effects.ts";
import { isFromSteps, seen } from "../reading/steps.ts";
import { clipped } from "./wording.ts";

const MOST_TEXTS = 30;
const MOST_REGIONS = 50;

export function describeChanges(analysis: Analysis, comparison: Comparison | undefined, mask: string[]): Changes {
  const { before, after } = analysis;
  const unmasked = (passages: Passage[]) =>
    passages.filter(({ scopes }) => !scopes?.some(({ selector }) => mask.includes(selector)));
  const { appeared, vanished } = textChanges(analysis);
  const known = new Set([...before.passages, ...after.passages].map(({ text }) => text));
  const brief = analysis.sightings.filter(
    (each) => isFromSteps(analysis, each) && !each.ambient && !known.has(each.text),
  );
  const texts = (passages: Passage[]) =>
    [...new Set(unmasked(passages).map(({ text }) => clipped(text, 300)))].slice(0, MOST_TEXTS);
  const textAt = (passages: Passage[], place: Box) =>
    clipped(
      unmasked(seen(passages))
        .filter(({ box }) => overlaps(box, place))
        .slice(0, 20)
        .map(({ text }) => text)
        .join(" "),
      300,
    );
  // A field that `setup` filled loses its focus ring.
  const targets = analysis.inputs.flatMap(({ target }) => target ?? []);
  const named = [...after.touched, ...after.dialogs, ...after.passages.filter(({ selector }) => selector), ...targets];

  return {
    url: before.url === after.url ? undefined : { from: before.url, to: after.url },
    title: before.title === after.title ? undefined : { from: before.title, to: after.title },
    textAdded: texts([...appeared, ...brief]),
    textRemoved: texts(vanished),
    identical: comparison?.identical,
    ssim: comparison?.ssim,
    changedFraction: comparison?.changedFraction,
    regions: analysis.regions.slice(0, MOST_REGIONS).map((region) => {
      const source = { ...region, x: region.x - (region.dx ?? 0), y: region.y - (region.dy ?? 0) };
      return {
        ...region,
        selector: analysis.fromImages ? undefined : ownerOf(region, named),
        textBefore: textAt(before.passages, source),
        textAfter: textAt(after.passages, region),
      };
    }),
  };
}

/** The smallest known element that holds most of a region. Of equals, one that the page changed comes first. */
function ownerOf(region: Box, candidates: { box: Box; selector?: string }[]): string {
  const share = ({ box }: { box: Box }) => area(intersection(box, region)) / area(region);
  const holders = candidates.filter((each) => share(each) >= 0.5);
  const [smallest] = holders.sort((a, b) => area(a.box) - area(b.box));
  const [largestPart] = candidates.filter((each) => share(each) > 0.1).sort((a, b) => share(b) - share(a));
  return (smallest ?? largestPart)?.selector ?? "body";
}
