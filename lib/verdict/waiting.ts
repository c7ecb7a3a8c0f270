// The one question that the browser asks the verdict: could more waiting help?

import type { Region } from "../contract/browsing/diff.ts";
import type { Expectation } from "../contract/browsing/expectations.ts";
import type { Allowance, Check } from "../contract/browsing/verify.ts";
import type { Evidence } from "../contract/evidence.ts";
import { isOnSocket } from "../evidence/requests.ts";
import { offersUndo } from "../lexicon/controls.ts";
import { analyse } from "./analysis.ts";
import { contextOf, type JudgeContext } from "./context.ts";
import { checkAll } from "./expectations/checks.ts";
import { mayAskForError } from "./expectations/errors.ts";
import { describeFailure } from "./explain/wording.ts";
import { claimsUnsentSave, keptNothing } from "./proof.ts";
import { textChanges } from "./reading/effects.ts";
import { decisiveInput } from "./reading/steps.ts";
import { applyRules } from "./rules/index.ts";
import type { RuleFinding } from "./rules/rule.ts";
import { isUnconfirmed } from "./rules/writes.ts";
import { stoppedWrites } from "./stopped.ts";

export interface Progress {
  checks: Check[];
  /** What the first expectation that does not hold found instead. */
  failure?: string;
  problems: number;
  /** The page is done, the action was refused or its write failed, and no expectation still to be met could be about that. */
  hasFailed: boolean;
  /** The expectations hold, or could once the pixels have been looked at. */
  mayHold: boolean;
  /** A message on a socket may yet be acknowledged. */
  awaitsAnswer: boolean;
  /** Nothing has been sent, though the page says that it saved, offers to undo, or was given something typed to submit. */
  unsentSave?: "claimed" | "implied";
}

export function assess(
  evidence: Evidence,
  expect: Expectation[],
  allow: Allowance[] = [],
  regions?: Region[],
): Progress {
  const context = contextOf(analyse(evidence, regions), expect);
  const counted = applyRules(context, allow).filter(({ exemption }) => !exemption);
  const unmet = context.checks.find(({ passed }) => !passed);
  return {
    checks: context.checks,
    failure: unmet && describeFailure(unmet),
    problems: counted.length,
    hasFailed: hasFailed(context, counted),
    mayHold: !unmet || mayHoldByPixels(context),
    awaitsAnswer: counted.some(
      ({ request }) => request && isOnSocket(request) && isUnconfirmed(request) && !request.endedAt,
    ),
    unsentSave: unsentSave(context),
  };
}

function hasFailed(context: JudgeContext, counted: RuleFinding[]): boolean {
  if (stoppedWrites(context).length > 0) return true;
  if (context.pending.length > 0 || context.stepCount === 0) return false;
  if (context.checks.some(({ passed, expectation }) => !passed && mayAskForError(expectation, context))) return false;
  return counted.some(
    ({ rule, outcome, said }) =>
      rule.strength !== "hint" &&
      rule.code !== "unconfirmed_write" &&
      said?.seenAt === undefined &&
      (outcome === "refused" || outcome === "unknown"),
  );
}

/** Text whose visibility the DOM cannot settle may turn out to be visible, or not. */
function mayHoldByPixels(context: JudgeContext): boolean {
  const { checks, after } = context;
  const passages = after.passages.map((passage) => ({ ...passage, doubtful: undefined }));
  const expect = checks.map(({ expectation }) => expectation);
  const atBest = after.passages.some(({ doubtful }) => doubtful)
    ? checkAll(expect, analyse({ ...context, after: { ...after, passages } }))
    : [];
  return checks.every(
    ({ passed, expectation: { type } }, index) =>
      passed || type === "changed" || type === "looksLike" || atBest[index]?.passed,
  );
}

function unsentSave(context: JudgeContext): Progress["unsentSave"] {
  if (claimsUnsentSave(context)) return "claimed";
  const submitted = decisiveInput(context)?.step ?? Number.NEGATIVE_INFINITY;
  const hasSubmitted = keptNothing(context) && context.inputs.some(({ step, typed }) => typed && step <= submitted);
  return hasSubmitted || textChanges(context).appeared.some(({ text }) => offersUndo(text)) ? "implied" : undefined;
}
