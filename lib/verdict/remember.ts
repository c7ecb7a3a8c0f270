// What the next call on the same page must know of this one, to be judged rightly.
import type { Expectation } from "../contract/browsing/expectations.ts";
import type { Allowance } from "../contract/browsing/verify.ts";
import type { EarlierCalls, Evidence } from "../contract/evidence.ts";
import { signature } from "../evidence/passages.ts";
import { endpointOf } from "../evidence/requests.ts";
import { type Analysis, analyse } from "./analysis.ts";
import { contextOf } from "./context.ts";
import { controlOf } from "./reading/earlier.ts";
import { isAnswered } from "./reading/requests.ts";
import { decisiveInput, isNewDocument } from "./reading/steps.ts";
import { applyRules, isActive } from "./rules/index.ts";

const MOST = { tries: 5, sentTo: 20, said: 100, typing: 20, typedChars: 2000, previews: 100 };

export function remember(evidence: Evidence, expect: Expectation[] = [], allow: Allowance[] = []): EarlierCalls {
  const analysis = analyse(evidence);
  const { earlier, repeated, writes, before, after } = analysis;
  const troubles = applyRules(contextOf(analysis, expect), allow)
    .filter(isActive)
    .filter(({ outcome, request, exception }) => outcome ?? request ?? exception);
  const others = earlier?.tries.filter((each) => !repeated.includes(each)) ?? [];
  const thisTry = {
    target: controlOf(analysis),
    sentTo: [...new Set(writes.map(endpointOf))].slice(0, MOST.sentTo),
    said: troubles.flatMap(({ said }) => said?.passages.map(({ text }) => text) ?? []).slice(0, MOST.said),
    marked: troubles.flatMap(({ key, selector }) => (key && selector) ?? []),
  };
  const hasFailed = troubles.length > 0 && evidence.inputs.length > 0;
  const isSubmitted =
    isNewDocument(before, after) || (!hasFailed && !!decisiveInput(analysis) && writes.some(isAnswered));
  return {
    tries: hasFailed ? [...others, thisTry].slice(-MOST.tries) : others,
    ...(isSubmitted ? { typing: [], previews: [] } : typingIn(analysis)),
  };
}

function typingIn(analysis: Analysis): Omit<EarlierCalls, "tries"> {
  const typing = analysis.inputs.filter(({ typed, commits }) => typed !== undefined && !commits);
  const onlyTyped = !decisiveInput(analysis) && typing.some(({ step }) => step >= 0);
  const previews = analysis.after.passages.filter(({ mirrored, written }) => mirrored || (onlyTyped && written));
  return {
    typing: typing
      .slice(-MOST.typing)
      .map((input) => ({ ...input, step: -1, domChanged: false, typed: input.typed?.slice(0, MOST.typedChars) })),
    previews: previews.slice(0, MOST.previews).map(signature),
  };
}
