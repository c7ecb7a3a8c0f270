// Tells when there is no use in waiting longer for an expectation.

import type { Expectation } from "../contract/browsing/expectations.ts";
import type { Allowance } from "../contract/browsing/verify.ts";
import type { Evidence } from "../contract/evidence.ts";
import { checkAll } from "./expectations/checks.ts";
import { mayAskForError } from "./expectations/errors.ts";
import { applyRules } from "./rules/index.ts";
import { sceneOf } from "./scene.ts";

/** The page is done, the action was refused or its write failed, and no expectation still to be met could be about that. */
export function hasFailedForGood(evidence: Evidence, expect: Expectation[], allow: Allowance[] = []): boolean {
  if (evidence.pending.length > 0 || evidence.stepCount === 0) return false;
  const scene = sceneOf(evidence);
  const checks = checkAll(expect, scene);
  if (checks.some(({ passed, expectation }) => !passed && mayAskForError(expectation, scene))) return false;
  return applyRules({ ...scene, checks }, allow).some(
    ({ excuse, rule, outcome, said }) =>
      !excuse &&
      rule.strength !== "hint" &&
      said?.seenAt === undefined &&
      (outcome === "refused" || outcome === "unknown"),
  );
}
