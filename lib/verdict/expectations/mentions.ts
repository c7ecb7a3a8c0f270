// Finds an expected text in passages.
import type { Passage } from "../../contract/evidence.ts";
import { type Matcher, spansInScope } from "../../evidence/passages.ts";
import { isNegated } from "../../lexicon/meaning.ts";

export interface Mentions<Found extends Passage> {
  affirmed: Found[];
  negated: Found[];
}

export function mentions<Found extends Passage>(
  passages: Found[],
  match: Matcher,
  within?: string,
  language?: string,
): Mentions<Found> {
  const found: Mentions<Found> = { affirmed: [], negated: [] };
  for (const passage of passages) {
    const spans = spansInScope(passage, match, within);
    if (spans.length > 0)
      found[spans.some((span) => !isNegated(passage.text, span, language)) ? "affirmed" : "negated"].push(passage);
  }
  return found;
}

export const affirms = (text: string, match: Matcher): boolean => match(text).some((span) => !isNegated(text, span));
