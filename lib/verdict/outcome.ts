// What the steps did, with or without an expectation.

import type { Judgement } from "../contract/browsing/verify.ts";
import { endpointOf } from "../evidence/requests.ts";
import { mayOnlyMeasure } from "../ledger/ledger.ts";
import type { JudgeContext } from "./context.ts";
import { isTaken } from "./proof.ts";
import { answeredSince, realRegions, textChanges } from "./reading/effects.ts";
import { isAccepted } from "./reading/requests.ts";
import { decisiveInput, judgedInputs } from "./reading/steps.ts";
import { isActive } from "./rules/index.ts";
import type { RuleFinding } from "./rules/rule.ts";
import { stoppedWrites } from "./stopped.ts";

/** `isDoubted`: the expectations do not hold, or prove nothing. */
export function outcomeOf(context: JudgeContext, found: RuleFinding[], isDoubted: boolean): Judgement["outcome"] {
  const { writes, messages, firstStep, failedStep } = context;
  const showsSuccess = messages.some(({ tone }) => tone === "success");
  const active = found.filter(isActive);
  // A question often warns, in red.
  const hintsAreOutranked = showsSuccess || active.some(({ outcome }) => outcome === "asks");
  const relevant = active.filter(({ rule }) => !(rule.strength === "hint" && hintsAreOutranked));
  const means = (outcome: RuleFinding["outcome"], code?: string) =>
    relevant.some((each) => each.outcome === outcome && (!code || each.rule.code === code));

  if (stoppedWrites(context).length > 0) return "held";
  if (means("unknown")) return "unknown";
  if (means("asks", "challenge")) return "asks";
  if (means("refused")) return "refused";
  if (means("asks")) return "asks";
  if (onlyStashedAgain(context)) return "changed";
  if (writes.some(isAccepted)) return !failedStep && (isTaken(context) || !isDoubted) ? "accepted" : "unknown";
  if (!writes.every(mayOnlyMeasure)) return "unknown";
  const inputs = judgedInputs(context);
  const hadEffect =
    answeredSince(context, firstStep) || realRegions(context).length > 0 || inputs.some(({ typed }) => typed);
  return inputs.length > 0 && hadEffect ? "changed" : "nothing";
}

/** An editor that autosaves drafts has saved one more, and the click changed no word on the page. */
function onlyStashedAgain(context: JudgeContext): boolean {
  const { writes, requests, inputs, messages } = context;
  const typing = inputs
    .filter(({ step, typed, commits }) => step >= 0 && typed !== undefined && !commits)
    .map(({ step }) => step);
  const stashes = new Set(requests.filter(({ step }) => typing.includes(step)).map(endpointOf));
  if (!decisiveInput(context) || writes.length === 0 || !writes.every((write) => stashes.has(endpointOf(write))))
    return false;
  const { appeared, vanished } = textChanges(context);
  return appeared.length + vanished.length + messages.filter(({ seenAt }) => seenAt !== undefined).length === 0;
}
