// Confirms in the pixels that matched text is visible, instead of trusting the DOM alone.

import type { Expectation } from "../../contract/browsing/expectations.ts";
import type { Evidence, Passage } from "../../contract/evidence.ts";
import type { EncodedImage } from "../../contract/workers/work.ts";
import { phraseOf, signature, spansInScope } from "../../evidence/passages.ts";
import { isNegated } from "../../lexicon/meaning.ts";
import { type Span, textMatcher } from "../../text/match.ts";
import { overlaps } from "../../vision/boxes.ts";
import type { Visit } from "../page/visit.ts";
import { inkOf } from "../read/ink-test.ts";
import type { View } from "../read/look.ts";

const MOST_INK_TESTS = 6;

/** Corrects the evidence, match by match, until one is seen. `screen` is the viewport as it is now. */
export async function askPixels(
  visit: Visit,
  view: View,
  evidence: Evidence,
  expectation: Expectation,
  screen?: EncodedImage,
): Promise<void> {
  // Past the limit, untested text cannot support a pass.
  const untried = expectation.not ? "untestable" : "unseen";
  for (const [tried, { passage, span }] of matchesOf(expectation, evidence.after.passages).entries()) {
    const ink = tried < MOST_INK_TESTS ? await inkOf(visit, view, passage, span, screen) : untried;
    if (ink !== "untestable") passage.doubtful = ink !== "seen" || undefined;
    if (ink === "unseen") strikeOut(evidence, passage, span);
    if (!passage.doubtful && !isNegated(passage.text, span)) return;
  }
}

/** What the steps wrote comes first, since a pass would rest on it. */
function matchesOf(expectation: Expectation, passages: Passage[]): { passage: Passage; span: Span }[] {
  if (expectation.type !== "text" && expectation.type !== "element") return [];
  const { text, regex, within } =
    expectation.type === "text"
      ? expectation
      : { text: phraseOf(expectation), regex: false, within: expectation.selector };
  if (text === undefined) return [];
  const match = textMatcher(text, { regex });
  const rank = ({ written, doubtful }: Passage) => (written ? 0 : 2) + (doubtful ? 1 : 0);
  return passages
    .flatMap((passage) =>
      spansInScope(passage, match, within)
        .slice(0, 1)
        .map((span) => ({ passage, span })),
    )
    .sort((a, b) => rank(a.passage) - rank(b.passage));
}

/** Text that cannot be seen now was not seen a moment ago either, and is no part of what its element says. */
function strikeOut(evidence: Evidence, passage: Passage, { start, end }: Span): void {
  evidence.sightings = evidence.sightings.filter((sighting) => signature(sighting) !== signature(passage));
  for (const facts of evidence.after.elements.flatMap(({ matches }) => matches))
    if (overlaps(facts.box, passage.box)) facts.text = facts.text.replace(passage.text.slice(start, end), "");
}
