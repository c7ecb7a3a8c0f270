// What the steps did, with or without an expectation.
import type { Judgement } from "../contract/verify.ts";
import { isTaken } from "./proof.ts";
import { answeredSince, realRegions } from "./reading/effects.ts";
import { succeeded } from "./reading/requests.ts";
import { judgedInputs } from "./reading/steps.ts";
import type { Found } from "./rules/index.ts";
import type { Hearing } from "./rules/rule.ts";

/** `isDoubted`: the expectations do not hold, or prove nothing. */
export function outcomeOf(hearing: Hearing, found: Found[], isDoubted: boolean): Judgement["outcome"] {
  const { writes, messages, firstStep } = hearing;
  const isPraised = messages.some(({ tone }) => tone === "success");
  const telling = found.filter(
    ({ excuse, rule }) => (!excuse || excuse.isForeseen) && !(rule.strength === "hint" && isPraised),
  );
  const means = (outcome: Found["outcome"], code?: string) =>
    telling.some((each) => each.outcome === outcome && (!code || each.rule.code === code));

  if (means("unknown")) return "unknown";
  if (means("asks", "challenge")) return "asks";
  if (means("refused")) return "refused";
  if (means("asks")) return "asks";
  if (writes.some(succeeded)) return isTaken(hearing) || !isDoubted ? "accepted" : "unknown";
  if (writes.some(({ type }) => type !== "WebSocket")) return "unknown";
  const inputs = judgedInputs(hearing);
  const hadEffect =
    answeredSince(hearing, firstStep) || realRegions(hearing).length > 0 || inputs.some(({ typed }) => typed);
  return inputs.length > 0 && hadEffect ? "changed" : "nothing";
}
