// Evidence in, verdict out. Pure, so the same evidence always gets the same verdict.
import type { Case, Judgement, Problem } from "../contract/verify.ts";
import { describeChanges } from "./changes.ts";
import { type Checked, checkAll } from "./checks.ts";
import { doubtAbout } from "./doubt.ts";
import { findProblems } from "./problems/index.ts";
import { isSafeToRetry } from "./retry.ts";
import type { Scene } from "./scene.ts";
import { describeFailure, quoted, sentence } from "./wording.ts";

type Ruling = Pick<Judgement, "verdict" | "summary">;

export function judge({ expect, comparison, failedStep, mask = [], ...evidence }: Case): Judgement {
  const scene: Scene = { ...evidence, regions: comparison.regions, failedStep };
  const checks = checkAll(expect, scene);
  const problems = findProblems(scene, checks);
  const changes = describeChanges(scene, comparison, mask);
  const { verdict, summary } = rule(scene, checks, problems[0], changes.textAdded[0]);
  const mayRetry = verdict === "fail" && isSafeToRetry(scene, problems);
  return {
    verdict,
    next: verdict === "pass" ? "done" : mayRetry ? "retry" : "escalate",
    summary,
    checks: checks.map(({ finding: _, ...check }) => check),
    problems,
    changes,
    settled: scene.pending.length === 0,
  };
}

function rule(scene: Scene, checks: Checked[], cause?: Problem, newText?: string): Ruling {
  const [first] = checks;
  if (cause && (scene.failedStep || !first)) return say("fail", cause.message);
  if (!first) {
    const news = newText && `New text: ${quoted(newText)}`;
    return say("uncertain", "No problem was found, but there is no expectation to judge by", news);
  }

  const unmet = checks.filter(({ passed }) => !passed);
  const failed = unmet.find(({ finding }) => !finding.unknown);
  if (failed) return say("fail", cause?.message, describeFailure(failed));
  if (unmet[0]) return say("uncertain", cause?.message, describeFailure(unmet[0]));

  const { actual } = checks.find(({ heldBefore, expectation }) => !heldBefore && !expectation.not) ?? first;
  if (cause) return say("uncertain", `${actual}, but something contradicts it`, cause.message);
  const doubt = doubtAbout(scene, checks);
  if (doubt) return say("uncertain", doubt);
  const holding = checks.length > 1 ? `All ${checks.length} expectations hold` : "The expectation holds";
  return say("pass", `${holding}: ${actual}`);
}

const say = (verdict: Ruling["verdict"], ...parts: (string | undefined)[]): Ruling => ({
  verdict,
  summary: parts.flatMap((part) => (part ? [sentence(part)] : [])).join(" "),
});
