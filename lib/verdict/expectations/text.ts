import type { Passage } from "../../contract/evidence.ts";
import type { ExpectationOf } from "../../contract/expectations.ts";
import type { Matcher } from "../../evidence/passages.ts";
import { textMatcher } from "../../text/match.ts";
import { textChanges } from "../effects.ts";
import { ownRequests } from "../requests.ts";
import { added, hasSteps, type Scene, seen } from "../scene.ts";
import { mentions } from "../text.ts";
import { ECHO, isEcho } from "../typing.ts";
import { quoted } from "../wording.ts";
import { briefMessages } from "./brief.ts";
import type { Finding } from "./finding.ts";

type Expected = ExpectationOf<"text">;

export function findText(expected: Expected, scene: Scene): Finding {
  const { text, regex, within, not } = expected;
  const { before, after, loaded, sightings } = scene;
  const match = textMatcher(text, { regex });
  const earlier = mentions(before.passages, match, within).affirmed;
  const now = mentions(seen(after.passages), match, within);
  const heldBefore = earlier.length > 0;
  const seenEarlier =
    heldBefore || mentions([...(loaded?.passages ?? []), ...sightings], match, within).affirmed.length > 0;

  const fresh = added(earlier, now.affirmed);
  // Where the page now denies it, neither a toast nor an older "Saved" elsewhere speaks for this action.
  const retraction = not || fresh.length > 0 ? undefined : findRetraction(scene, now.negated, match);
  const brief = not || fresh.length > 0 ? [] : briefMessages(scene, match, within);
  const passages = [fresh, brief, now.affirmed].find((list) => list.length > 0) ?? [];
  const [first] = passages;
  if (!first || retraction) {
    const unknown = not ? !!after.truncated : scene.fromImages && !retraction;
    return {
      holds: false,
      heldBefore,
      seenEarlier,
      unknown,
      actual: not ? `${quoted(text)} is not to be seen` : instead(scene, match, retraction ?? now.negated[0], within),
    };
  }
  const transient = passages === brief;
  return {
    holds: true,
    heldBefore,
    seenEarlier,
    transient,
    passages,
    keys: passages.flatMap(({ dialog }) => dialog ?? []),
    boxes: transient ? [] : passages.map(({ box }) => box),
    renewed: passages.some(({ written, ambient }) => !ambient && (written || transient || fresh.length > 0)),
    doubt: doubtAboutText(expected, passages, scene),
    actual: `the page ${transient ? "briefly showed" : "shows"} ${quoted(first.text)}`,
  };
}

/** New text that denies the expected text: "Not saved", or "Unsaved changes". */
function findRetraction(scene: Scene, negated: Passage[], match: Matcher): Passage | undefined {
  const undoes = ({ text }: Passage) => text.match(/(?<=\bun)\p{L}+ed\b/giu)?.some((word) => match(word).length > 0);
  const { appeared } = textChanges(scene);
  return appeared.find((passage) => negated.includes(passage) || undoes(passage));
}

function doubtAboutText({ text, regex, within }: Expected, passages: Passage[], scene: Scene): string | undefined {
  const phraseIn = (passage: Passage) => {
    const [span] = regex ? textMatcher(text, { regex })(passage.text) : [];
    return span ? passage.text.slice(span.start, span.end) : text;
  };
  if (passages.every((passage) => isEcho(scene, passage, phraseIn(passage), within))) return ECHO;
  // An older poll may well bring the result, but only of something that the steps sent.
  const acted = hasSteps(scene) && scene.inputs.some(({ step }) => step >= scene.firstStep);
  if (acted && passages.every(({ ambient }) => ambient) && ownRequests(scene, scene.firstStep).length === 0)
    return "The expected text is in a part of the page that changes by itself, and the steps sent nothing";
  return undefined;
}

function instead(scene: Scene, match: Matcher, denial: Passage | undefined, within?: string): string {
  const { after } = scene;
  if (denial) return `the page says ${quoted(denial.text)}`;
  if (within && after.elements.find(({ selector }) => selector === within)?.matches.length === 0)
    return `nothing visible matches ${within}`;
  if (mentions(after.passages, match, within).affirmed.length > 0)
    return "it is in the page where a person could not see it";
  if (within && mentions(seen(after.passages), match).affirmed.length > 0) return `it is only outside ${within}`;
  if (mentions(scene.sightings, match, within).affirmed.length > 0) return "it was there for a while and is gone";
  const news = textChanges(scene).appeared.slice(0, 2);
  const absent = scene.fromImages ? "OCR did not find it" : "it is not on the page";
  return news.length > 0 ? `${absent} (new text: ${news.map(({ text }) => quoted(text)).join(", ")})` : absent;
}
