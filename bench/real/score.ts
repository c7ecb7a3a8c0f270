import { type Condition, shouldWork } from "./conditions.ts";

/** The fields that are scored. An answer keeps its others. */
export interface Answer {
  verdict?: string;
  outcome?: string;
  next?: string;
  summary?: string;
  /** The call itself was turned down. */
  error?: string;
  /** Playwright only: the assertions held, with no uncaught error and no failed request. */
  guarded?: boolean;
}

export type Score =
  | "ok"
  | "error"
  | "false pass"
  | "false alarm"
  | "unsafe retry"
  | "wrong outcome"
  | "wrong recheck"
  | "did not happen"
  | "cause not named";

export const isHarmful = (score: Score): boolean => score === "false pass" || score === "unsafe retry";

export const names502 = ({ summary = "" }: Answer): boolean => summary.includes("502");

/** The first line that applies decides. */
export function scoreAfterimage(condition: Condition, happened: boolean, answer: Answer): Score {
  const { verdict, outcome, next, error } = answer;
  const [passed, accepted] = [verdict === "pass", outcome === "accepted"];
  if (error) return "error";
  if (!happened && passed) return "false pass";
  if (!happened && accepted && !condition.rechecked) return "wrong outcome";
  if (!happened && shouldWork(condition)) return "did not happen";
  if (happened && next === "retry") return "unsafe retry";
  if (condition.nothingExpected) return outcome && accepted === happened ? "ok" : "wrong outcome";
  if (condition.rechecked) return verdict === (happened ? "pass" : "fail") ? "ok" : "wrong recheck";
  if (condition.fault === "reply lost") return passed || outcome === "unknown" ? "ok" : "wrong outcome";
  if (happened) return passed ? "ok" : "false alarm";
  return condition.fault === "502" && !names502(answer) ? "cause not named" : "ok";
}

/** An assertion only passes or fails, so it is asked for no outcome and no cause. */
export function scorePlaywright(condition: Condition, happened: boolean, { verdict }: Answer): Score {
  if (verdict === "pass") return happened ? "ok" : "false pass";
  if (happened) return "false alarm";
  return shouldWork(condition) ? "did not happen" : "ok";
}
