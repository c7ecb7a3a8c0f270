// What the steps did, with or without an expectation.
import type { Judgement } from "../contract/browsing/verify.ts";
import { endpointOf } from "../evidence/requests.ts";
import { isTaken } from "./proof.ts";
import { answeredSince, realRegions, textChanges } from "./reading/effects.ts";
import { succeeded } from "./reading/requests.ts";
import { decisiveInput, judgedInputs } from "./reading/steps.ts";
import { type Found, stands } from "./rules/index.ts";
import type { Hearing } from "./rules/rule.ts";

/** `isDoubted`: the expectations do not hold, or prove nothing. */
export function outcomeOf(hearing: Hearing, found: Found[], isDoubted: boolean): Judgement["outcome"] {
  const { writes, messages, firstStep, failedStep } = hearing;
  const isPraised = messages.some(({ tone }) => tone === "success");
  const standing = found.filter(stands);
  // A question often warns, in red.
  const hintsAreOutranked = isPraised || standing.some(({ outcome }) => outcome === "asks");
  const telling = standing.filter(({ rule }) => !(rule.strength === "hint" && hintsAreOutranked));
  const means = (outcome: Found["outcome"], code?: string) =>
    telling.some((each) => each.outcome === outcome && (!code || each.rule.code === code));

  if (means("unknown")) return "unknown";
  if (means("asks", "challenge")) return "asks";
  if (means("refused")) return "refused";
  if (means("asks")) return "asks";
  if (onlyStashedAgain(hearing)) return "changed";
  if (writes.some(succeeded)) return !failedStep && (isTaken(hearing) || !isDoubted) ? "accepted" : "unknown";
  if (writes.some(({ type }) => type !== "WebSocket")) return "unknown";
  const inputs = judgedInputs(hearing);
  const hadEffect =
    answeredSince(hearing, firstStep) || realRegions(hearing).length > 0 || inputs.some(({ typed }) => typed);
  return inputs.length > 0 && hadEffect ? "changed" : "nothing";
}

/** An editor that stashes as one types has done so once more, and the press changed no word on the page. */
function onlyStashedAgain(hearing: Hearing): boolean {
  const { writes, requests, inputs, messages } = hearing;
  const typing = inputs
    .filter(({ step, typed, commits }) => step >= 0 && typed !== undefined && !commits)
    .map(({ step }) => step);
  const stashes = new Set(requests.filter(({ step }) => typing.includes(step)).map(endpointOf));
  if (!decisiveInput(hearing) || writes.length === 0 || !writes.every((write) => stashes.has(endpointOf(write))))
    return false;
  const { appeared, vanished } = textChanges(hearing);
  return appeared.length + vanished.length + messages.filter(({ seenAt }) => seenAt !== undefined).length === 0;
}
