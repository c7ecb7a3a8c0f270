// Tells whether there is any use in waiting longer.

import type { Expectation } from "../contract/browsing/expectations.ts";
import type { Allowance } from "../contract/browsing/verify.ts";
import type { Evidence } from "../contract/evidence.ts";
import { checkAll } from "./expectations/checks.ts";
import { mayAskForError } from "./expectations/errors.ts";
import { isNewDocument } from "./reading/steps.ts";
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

/** The page speaks of success, and nothing has left it or been stored: the save may be waiting in a queue. */
export function claimsUnsentSave(evidence: Evidence): boolean {
  const { writes, messages, before, after, downloads } = sceneOf(evidence);
  const isUnsent = writes.length + after.stored.length + downloads.length === 0 && !isNewDocument(before, after);
  return isUnsent && messages.some(({ tone }) => tone === "success");
}
