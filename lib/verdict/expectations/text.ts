import type { ExpectationOf } from "../../contract/browsing/expectations.ts";
import type { Look, Passage } from "../../contract/evidence.ts";
import type { Matcher } from "../../evidence/passages.ts";
import { confirms, saysSuccess } from "../../lexicon/meaning.ts";
import { textMatcher } from "../../text/match.ts";
import type { Analysis } from "../analysis.ts";
import { quoted } from "../explain/wording.ts";
import { textChanges } from "../reading/effects.ts";
import { requestsSince } from "../reading/requests.ts";
import { added, hasSteps, isNewDocument, seen } from "../reading/steps.ts";
import { ECHO, isEcho, onlyRepeatsTyping, withoutTyping } from "../reading/typing.ts";
import { briefMessages } from "./brief.ts";
import type { CheckDetail } from "./detail.ts";
import { asksForError, messageHolding } from "./errors.ts";
import { mentions } from "./mentions.ts";

type Expected = ExpectationOf<"text">;

export function findText(expected: Expected, analysis: Analysis): CheckDetail {
  const { text, regex, within, not } = expected;
  const { before, after, loaded, sightings } = analysis;
  const match = textMatcher(text, { regex });
  const among = (passages: Passage[]) => mentions(passages, match, within, after.language);
  const earlier = among(before.passages).affirmed;
  const heldBefore = earlier.length > 0;
  const seenEarlier = heldBefore || among([...(loaded?.passages ?? []), ...sightings]).affirmed.length > 0;
  const locate = ({ passages }: Look) => among(passages).affirmed;
  const { affirmed, negated } = among(seen(after.passages));
  const shown = affirmed.filter((passage) => !isOnlyMentioned(passage, expected, heldBefore, analysis));

  const fresh = added(earlier, shown);
  // Where the page now denies it, neither a toast nor an older "Saved" elsewhere is evidence for this action.
  const retraction = not || fresh.length > 0 ? undefined : findRetraction(analysis, negated, match);
  const brief =
    not || fresh.length > 0
      ? []
      : briefMessages(analysis, match, within).filter((each) => !isOnlyMentioned(each, expected, false, analysis));
  const passages = [fresh, brief, shown].find((list) => list.length > 0) ?? [];
  const [first] = passages;
  if (!first || retraction) {
    const unknown = !retraction && (!!after.truncated || (!not && analysis.fromImages));
    const denial = retraction ?? negated[0] ?? affirmed[0];
    const actual = not ? `${quoted(text)} is not visible` : instead(analysis, match, denial, within);
    return { holds: false, heldBefore, seenEarlier, unknown, locate, actual };
  }
  const transient = passages === brief;
  return {
    holds: true,
    heldBefore,
    seenEarlier,
    transient,
    passages,
    locate,
    keys: passages.flatMap(({ dialog }) => dialog ?? []),
    boxes: transient ? [] : passages.map(({ box }) => box),
    renewed: passages.some(({ written, ambient }) => !ambient && (written || transient || fresh.length > 0)),
    doubt: doubtAboutText(expected, passages, analysis),
    actual: `the page ${transient ? "briefly showed" : "shows"} ${quoted(first.text, !!messageHolding(first, analysis))}`,
  };
}

/** "A variable called region already exists" does not show the variable, and "Ann was deleted" does not show Ann. */
function isOnlyMentioned(passage: Passage, expected: Expected, heldBefore: boolean, analysis: Analysis): boolean {
  const said = messageHolding(passage, analysis);
  if (!said || said.shape === "line") return false;
  if (expected.not) return heldBefore && said.tone === "success" && !saysSuccess(expected.text);
  return said.tone === "error" && !asksForError(expected, said, analysis) && !confirms(expected.text);
}

/** New text that denies the expected text: "Not saved", or "Unsaved changes". */
function findRetraction(analysis: Analysis, negated: Passage[], match: Matcher): Passage | undefined {
  const undoes = ({ text }: Passage) => text.match(/(?<=\bun)\p{L}+ed\b/giu)?.some((word) => match(word).length > 0);
  const { before, after } = analysis;
  const rewritten = isNewDocument(before, after) ? [] : seen(after.passages).filter(({ written }) => written);
  return [...textChanges(analysis).appeared, ...rewritten].find(
    (passage) => negated.includes(passage) || undoes(passage),
  );
}

function doubtAboutText(
  { text, regex, within }: Expected,
  passages: Passage[],
  analysis: Analysis,
): string | undefined {
  const phraseIn = (passage: Passage) => {
    const [span] = regex ? textMatcher(text, { regex })(passage.text) : [];
    return span ? passage.text.slice(span.start, span.end) : text;
  };
  if (passages.every((passage) => isEcho(analysis, passage, phraseIn(passage), within))) return ECHO;
  if (passages.every((passage) => onlyQuotesTyping(passage, phraseIn(passage), analysis)))
    return "The expected text is only the typed text, quoted in a sentence that does not confirm success";
  // An older poll may well bring the result, but only of something that the steps sent.
  const acted = hasSteps(analysis) && analysis.inputs.some(({ step }) => step >= analysis.firstStep);
  if (acted && passages.every(({ ambient }) => ambient) && requestsSince(analysis, analysis.firstStep).length === 0)
    return "The expected text is in a part of the page that changes by itself, and the steps sent nothing";
  return undefined;
}

/** "Upgrade your plan to add Night shift", where a row would be the typing with a word or two beside it. */
function onlyQuotesTyping(passage: Passage, phrase: string, analysis: Analysis): boolean {
  const said = messageHolding(passage, analysis);
  if (!said || said.tone || analysis.messages.length > 1 || !onlyRepeatsTyping(analysis, phrase)) return false;
  return analysis.writes.length > 0 && /^\s*(?:\p{L}+ ){4}/u.test(withoutTyping(analysis, passage.text));
}

function instead(analysis: Analysis, match: Matcher, denial: Passage | undefined, within?: string): string {
  const { after } = analysis;
  if (denial) return `the page only says ${quoted(denial.text)}`;
  if (within && after.elements.find(({ selector }) => selector === within)?.matches.length === 0)
    return `nothing visible matches ${within}`;
  if (mentions(after.passages, match, within).affirmed.length > 0) return "it is in the page but hidden from view";
  if (within && mentions(seen(after.passages), match).affirmed.length > 0) return `it is only outside ${within}`;
  if (mentions(analysis.sightings, match, within).affirmed.length > 0) return "it appeared and then disappeared";
  if (after.drafts.some((draft) => match(draft).length > 0)) return "it is only in an editor or a field";
  if (after.truncated) return "it is not in the part of the page that could be read";
  return analysis.fromImages ? "OCR did not find it" : "it is not on the page";
}
