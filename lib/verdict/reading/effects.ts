// What shows that the steps did anything, apart from what the page does by itself and from the pointer's own traces.

import type { Evidence, Passage } from "../../contract/evidence.ts";
import type { Box } from "../../contract/values.ts";
import { contains, grow, overlaps } from "../../vision/boxes.ts";
import { type Entered, isAnswered, requestsSince } from "./requests.ts";
import { added, decisiveInput, isNewDocument, judgedInputs, seen } from "./steps.ts";

/** Evidence, with where the after image differs from the before image. */
type WithRegions = Entered & { regions: Box[] };

/** A focus ring or a shadow reaches this far outside its control. */
const RING_PX = 8;

export function textChanges({ before, after }: Evidence): { appeared: Passage[]; vanished: Passage[] } {
  const ambientKeys = new Set(after.passages.filter(({ ambient }) => ambient).map(({ key }) => key));
  const isOwnDoing = ({ ambient, key, box }: Passage) =>
    !ambient &&
    !ambientKeys.has(key) &&
    !(!isNewDocument(before, after) && after.ambient.some((spot) => contains(spot, box)));
  return {
    appeared: added(before.passages, seen(after.passages)).filter(({ ambient }) => !ambient),
    vanished: added(after.passages, seen(before.passages)).filter(isOwnDoing),
  };
}

/** Whether anything reached beyond the DOM from this step on: a request, a navigation, a dialog, a download. */
function hadConsequences(analysis: Entered, from: number): boolean {
  const events = [...analysis.navigations, ...analysis.dialogs, ...analysis.downloads];
  return events.some(({ step }) => step >= from) || requestsSince(analysis, from).length > 0;
}

/** The changed regions, less those that the pointer and the focus account for. */
export function realRegions(analysis: WithRegions): Box[] {
  const { regions, after, before } = analysis;
  const inputs = judgedInputs(analysis);
  // Hovering, scrolling and moving the focus are meant to cause the very changes that are ignored after a click.
  if (inputs.length === 0 || !decisiveInput(analysis) || isNewDocument(before, after) || analysis.fromImages)
    return regions;
  const { appeared, vanished } = textChanges(analysis);
  const traces = [...appeared, ...vanished, ...after.touched].map(({ box }) => box);
  const answered = inputs.some(({ domChanged }) => domChanged) || traces.length > 0;
  const clicked = inputs.flatMap(({ target, commits }) => (commits && target ? [grow(target.box, RING_PX)] : []));
  return regions.filter((region) => {
    if (after.painted.some((canvas) => overlaps(canvas, region))) return true;
    const onControl = clicked.some((control) => contains(control, region));
    return onControl ? traces.some((box) => overlaps(box, region)) : answered;
  });
}

/** Whether the page answered at all, from this step on. */
export function answeredSince(analysis: WithRegions, from: number): boolean {
  const { before, after, sightings } = analysis;
  if (hadConsequences(analysis, from) || analysis.inputs.some(({ step, domChanged }) => step >= from && domChanged))
    return true;
  if (sightings.some(({ step, ambient }) => step >= from && !ambient)) return true;
  if (realRegions(analysis).some((region) => after.painted.some((canvas) => overlaps(canvas, region)))) return true;
  // Style rules alone can show and hide things, and then no node changes.
  const { appeared, vanished } = textChanges(analysis);
  const earlier = new Set(sightings.filter(({ step }) => step < from).map(({ text }) => text));
  if (appeared.some(({ text }) => !earlier.has(text))) return true;
  // Nothing says when these came about, so they count only if no earlier step can have caused them.
  const undated = vanished.length > 0 || before.url !== after.url || before.title !== after.title;
  return undated && !judgedInputs(analysis).some(({ step, domChanged }) => step < from && domChanged);
}

/** A higher bar, for when every expectation held before: something a person would take for a result. */
export function showsResult(analysis: WithRegions): boolean {
  const { before, after, firstStep } = analysis;
  if (isNewDocument(before, after) || before.url !== after.url) return true;
  if (requestsSince(analysis, firstStep).some(isAnswered)) return true;
  if ([...analysis.downloads, ...analysis.dialogs].some(({ step }) => step >= firstStep)) return true;
  const controls = analysis.inputs.flatMap(({ target }) => (target ? [grow(target.box, RING_PX)] : []));
  const elsewhere = (box: Box) => !controls.some((control) => contains(control, box));
  const { appeared, vanished } = textChanges(analysis);
  const brief = analysis.sightings.filter(
    ({ step, ambient, role }) => step >= firstStep && !ambient && role !== "control",
  );
  return (
    [...appeared, ...vanished, ...brief].some(({ box }) => elsewhere(box)) || realRegions(analysis).some(elsewhere)
  );
}
