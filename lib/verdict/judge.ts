// Evidence in, verdict out. Pure, so the same evidence always gets the same verdict.

import type { Case, Judgement } from "../contract/browsing/verify.ts";
import { analyse } from "./analysis.ts";
import { contextOf, type JudgeContext } from "./context.ts";
import { describeChanges } from "./explain/changes.ts";
import { listRequests } from "./explain/requests.ts";
import { summarise } from "./explain/summary.ts";
import { outcomeOf } from "./outcome.ts";
import { basisOf, doubtAbout } from "./proof.ts";
import { exemptByRecheck, type RecheckResult, readRecheck } from "./recheck.ts";
import { isSafeToRetry } from "./retry.ts";
import { applyRules, notesAmong, problemsAmong } from "./rules/index.ts";
import type { RuleFinding } from "./rules/rule.ts";
import { lateFailuresOf } from "./rules/writes.ts";
import { stoppedWrites } from "./stopped.ts";

/** These say that something is not known, and not that it went wrong. */
const ONLY_DOUBT = ["evidence_cut", "unconfirmed_write"];

/** `without` names rules and exemptions to leave out, to see what they are worth. */
export function judge(given: Case, without: string[] = []): Judgement {
  const { expect, comparison, failedStep, mask = [], allow = [], recheck, wantsNoVerdict, ...evidence } = given;
  const context = contextOf(analyse(evidence, comparison?.regions, failedStep), expect);
  const stopped = stoppedWrites(context);
  const findings = applyRules(context, allow, without).filter(
    ({ rule }) => stopped.length === 0 || rule.code === "step_failed",
  );
  const rechecked = recheck && readRecheck(recheck, context);
  const found =
    recheck && rechecked?.result === "lasted" ? exemptByRecheck(findings, recheck.expect, context) : findings;

  const counted = found.filter(({ exemption }) => !exemption);
  const holds = context.checks.every(({ passed }) => passed);
  const doubt = holds && expect.length > 0 ? doubtAbout(context) : undefined;
  const verdict =
    stopped.length > 0 && counted.length === 0 ? "uncertain" : verdictOf(context, counted, doubt, rechecked);
  const basis = verdict !== "pass" ? undefined : rechecked ? "reloaded" : basisOf(context);
  const seen = outcomeOf(context, found, rechecked?.result !== "lasted" && (!holds || !!doubt));
  const outcome =
    basis === "reloaded" && context.writes.length > 0
      ? "accepted"
      : rechecked?.result === "absent" && seen === "accepted"
        ? "unknown"
        : seen;
  const problems = problemsAmong(found);
  const late = lateFailuresOf(context);
  return {
    verdict,
    basis,
    outcome,
    next: verdict === "pass" ? "done" : verdict === "fail" && isSafeToRetry(context, problems) ? "retry" : "escalate",
    summary: summarise(context, { verdict, basis, outcome, counted, late, doubt, rechecked, wantsNoVerdict }),
    checks: context.checks.map(({ detail: _, ...check }) => check),
    problems,
    notes: [...notesAmong(late), ...notesAmong(found)],
    requests: listRequests(context, found),
    changes: describeChanges(context, comparison, mask),
    settled: context.pending.length === 0,
    recheck: rechecked && { url: rechecked.url, result: rechecked.result, checks: rechecked.checks },
  };
}

function verdictOf(
  { checks }: JudgeContext,
  counted: RuleFinding[],
  doubt?: string,
  rechecked?: RecheckResult,
): Judgement["verdict"] {
  if (counted.some(({ rule }) => rule.code === "step_failed") || rechecked?.result === "absent") return "fail";
  if (rechecked?.result === "lasted") return counted.length > 0 ? "uncertain" : "pass";
  if (checks.some(({ passed, detail }) => !passed && !detail.unknown)) return "fail";
  const isPlainFault = ({ rule }: RuleFinding) => rule.strength !== "hint" && !ONLY_DOUBT.includes(rule.code);
  if (checks.length === 0) return counted.some(isPlainFault) ? "fail" : "uncertain";
  return counted.length > 0 || doubt || rechecked || checks.some(({ passed }) => !passed) ? "uncertain" : "pass";
}
