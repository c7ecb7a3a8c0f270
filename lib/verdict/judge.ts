// Evidence in, verdict out. Pure, so the same evidence always gets the same verdict.
import type { Case, Judgement } from "../contract/browsing/verify.ts";
import { checkAll } from "./expectations/checks.ts";
import { describeChanges } from "./explain/changes.ts";
import { listRequests } from "./explain/requests.ts";
import { summarise } from "./explain/summary.ts";
import { outcomeOf } from "./outcome.ts";
import { doubtAbout } from "./proof.ts";
import { excuseByRecheck, type Lasting, readRecheck } from "./recheck.ts";
import { isSafeToRetry } from "./retry.ts";
import { applyRules, type Found, notesAmong, problemsAmong } from "./rules/index.ts";
import type { Hearing } from "./rules/rule.ts";
import { sceneOf } from "./scene.ts";

/** `without` names rules and excuses to leave out, to see what they are worth. */
export function judge(given: Case, without: string[] = []): Judgement {
  const { expect, comparison, failedStep, mask = [], allow = [], recheck, ...evidence } = given;
  const scene = sceneOf(evidence, comparison.regions, failedStep);
  const hearing = { ...scene, checks: checkAll(expect, scene) };
  const suspects = applyRules(hearing, allow, without);
  const lasting = recheck && readRecheck(recheck, hearing);
  const found = lasting?.result === "lasted" ? excuseByRecheck(suspects, scene) : suspects;

  const counted = found.filter(({ excuse }) => !excuse);
  const holds = hearing.checks.every(({ passed }) => passed);
  const doubt = holds && expect.length > 0 ? doubtAbout(hearing) : undefined;
  const verdict = verdictOf(hearing, counted, doubt, lasting);
  const outcome = withRecheck(
    outcomeOf(hearing, found, lasting?.result !== "lasted" && (!holds || !!doubt)),
    hearing,
    lasting,
  );
  const problems = problemsAmong(found);
  return {
    verdict,
    outcome,
    next: verdict === "pass" ? "done" : verdict === "fail" && isSafeToRetry(scene, problems) ? "retry" : "escalate",
    summary: summarise(hearing, { verdict, outcome, counted, doubt, lasting }),
    checks: hearing.checks.map(({ finding: _, ...check }) => check),
    problems,
    notes: notesAmong(found),
    requests: listRequests(hearing, found),
    changes: describeChanges(scene, comparison, mask),
    settled: scene.pending.length === 0,
    recheck: lasting && { url: lasting.url, result: lasting.result, checks: lasting.checks },
  };
}

function verdictOf({ checks }: Hearing, counted: Found[], doubt?: string, lasting?: Lasting): Judgement["verdict"] {
  if (counted.some(({ rule }) => rule.code === "step_failed") || lasting?.result === "absent") return "fail";
  if (lasting?.result === "lasted") return "pass";
  if (checks.some(({ passed, finding }) => !passed && !finding.unknown)) return "fail";
  const isPlainFault = ({ rule }: Found) => rule.strength !== "hint" && rule.code !== "evidence_cut";
  if (checks.length === 0) return counted.some(isPlainFault) ? "fail" : "uncertain";
  return counted.length > 0 || doubt || lasting || checks.some(({ passed }) => !passed) ? "uncertain" : "pass";
}

function withRecheck(outcome: Judgement["outcome"], { writes }: Hearing, lasting?: Lasting): Judgement["outcome"] {
  if (lasting?.result === "lasted" && writes.length > 0) return "accepted";
  return lasting?.result === "absent" && outcome === "accepted" ? "unknown" : outcome;
}
