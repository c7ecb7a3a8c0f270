import { EVIDENCE_VERSION, type Evidence, type Look, noHappenings, type Passage } from "../contract/evidence.ts";
import type { Box } from "../contract/values.ts";
import type { ReadLine } from "../contract/workers/vision-task.ts";
import { overlaps, union } from "../vision/boxes.ts";
import { EMPTY_LOOK } from "./reading/steps.ts";

/** Evidence of an action done elsewhere: one step that we did not see, between two images read by OCR. */
export function evidenceFromImages(
  before: ReadLine[],
  after: ReadLine[],
  regions: Box[],
  likeness: Evidence["likeness"],
): Evidence {
  const changed = ({ box }: Passage) => regions.some((region) => overlaps(region, box));
  const now = after.map(toPassage);
  // OCR may read the same pixels in two ways, so where nothing changed one reading serves for both images.
  const earlier = [...before.map(toPassage).filter(changed), ...now.filter((passage) => !changed(passage))];
  const look = (passages: Passage[]): Look => ({ ...EMPTY_LOOK, passages });
  return {
    ...noHappenings(),
    version: EVIDENCE_VERSION,
    dropped: [],
    endedAt: 0,
    fromImages: true,
    firstStep: 0,
    stepCount: 1,
    inputs: [{ step: 0, action: "the action", commits: true, domChanged: regions.length > 0 }],
    before: look(earlier),
    after: look(now),
    likeness,
    pending: [],
  };
}

function toPassage({ words }: ReadLine): Passage {
  const box = words.map(({ x, y, width, height }) => ({ x, y, width, height })).reduce(union);
  return { key: `${box.x},${box.y}`, text: words.map(({ text }) => text).join(" "), box };
}
