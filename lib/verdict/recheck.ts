// Whether the action was saved, judged by a page that was loaded separately before the steps and after them.

import type { Expectation } from "../contract/browsing/expectations.ts";
import type { Case, Judgement } from "../contract/browsing/verify.ts";
import type { Evidence } from "../contract/evidence.ts";
import { endpointOf } from "../evidence/requests.ts";
import { type Entry, isCaused } from "../ledger/ledger.ts";
import { textMatcher } from "../text/match.ts";
import { type Analysis, analyse } from "./analysis.ts";
import { type Checked, checkAll, isNegative } from "./expectations/checks.ts";
import { textOf } from "./expectations/errors.ts";
import { describeFailure, describeRequest } from "./explain/wording.ts";
import { hasLostItsPlace } from "./proof.ts";
import { isAccepted } from "./reading/requests.ts";
import { isPartOf } from "./reading/typing.ts";
import type { RuleFinding } from "./rules/rule.ts";

export interface RecheckResult extends NonNullable<Judgement["recheck"]> {
  /** What the fresh page showed, or why it is inconclusive. */
  why: string;
}

export function readRecheck(
  { url, expect, before, after, error, sharesStorage }: NonNullable<Case["recheck"]>,
  analysis: Analysis,
): RecheckResult {
  const [then, now] = [before, after].map((fresh) => (fresh ? checkAll(expect, analyse(fresh)) : []));
  const checks = (now ?? []).map(({ detail: _, ...check }, index) => ({
    ...check,
    heldBefore: !!then?.[index]?.passed,
  }));
  const answer = (result: RecheckResult["result"], why: string): RecheckResult => ({ url, checks, result, why });
  if (!before || !after || !then || !now)
    return answer("unknown", `it could not be opened${error ? ` (${error})` : ""}`);

  // A panel that never finishes loading may hide what is missing, but not what is there.
  const isShown = now.every((check) => check.passed && !isNegative(check));
  const usual = isShown ? after.pending.filter((what) => before.pending.includes(what)) : [];
  const waitOf = ({ pending }: Evidence) =>
    pending.filter((what) => !usual.includes(what)).map((what) => `it was still waiting for ${what}`)[0];
  const fault = faultOf(after, before, analysis) ?? waitOf(after);
  if (fault) return answer("unknown", fault);
  const unmet = now.filter(({ passed, detail }) => !passed && !detail.unknown);
  const missing = unmet.find(({ expectation }) => !isInField(expectation, after) || isInField(expectation, before));
  if (missing) return answer("absent", describeFailure(missing));
  if (unmet.length > 0)
    return answer("unknown", "the text is only in a field, where it may be a draft. Expect that element's value");
  const doubt =
    faultOf(before, after, analysis) ?? waitOf(before) ?? doubtAbout(then, now, before, after, analysis, sharesStorage);
  return doubt
    ? answer("unknown", doubt)
    : answer("lasted", now.find((_, index) => !then[index]?.passed)?.actual ?? "");
}

const isInField = (expected: Expectation, { after }: Evidence): boolean =>
  expected.type === "text" &&
  !expected.not &&
  after.drafts.some((draft) => textMatcher(expected.text, expected)(draft).length > 0);

/** A missing page is an answer: the record is gone, or not there yet. */
const isMissing = ({ navigations }: Evidence): boolean => [404, 410].includes(navigations.at(-1)?.status ?? 0);

function faultOf(fresh: Evidence, other: Evidence, analysis: Analysis): string | undefined {
  const { status = 0 } = fresh.navigations.at(-1) ?? {};
  if (status >= 400 && !isMissing(fresh)) return `it answered ${status}`;
  const asksToSignIn = ({ after }: Evidence) => after.challenges.some(({ kind }) => kind === "login");
  const wasSigningIn = analysis.before.challenges.length > 0 || (analysis.loaded?.challenges.length ?? 0) > 0;
  if (
    asksToSignIn(fresh) &&
    !wasSigningIn &&
    (!asksToSignIn(other) || fresh.requests.some(({ topLevel, redirectedTo }) => topLevel && redirectedTo))
  )
    return "it asked to sign in";
  const broken = analyse(fresh).requests.find(
    (request) =>
      request.kind !== "asset" && isCaused(request) && request.failure?.isRefusal === false && !request.cancelled,
  );
  const isAlwaysBroken =
    broken && analyse(other).requests.some((request) => endpointOf(request) === endpointOf(broken) && request.failure);
  return broken && !isAlwaysBroken ? describeRequest(broken, fresh.after.url) : undefined;
}

function doubtAbout(
  then: Checked[],
  now: Checked[],
  before: Evidence,
  after: Evidence,
  analysis: Analysis,
  sharesStorage?: boolean,
): string | undefined {
  if ([...then, ...now].some(({ detail }) => detail.unknown)) return "it is too large to read completely";
  if (then.every(({ passed }) => passed)) return "it showed the same before the steps";
  const changed = then.filter(({ passed }) => !passed);
  if (!isMissing(after) && changed.every((check) => hasLostItsPlace(check, [before.after], after.after)))
    return "it is now a different page, so absence there proves nothing";
  const isUnproven = analysis.writes.some(({ state }) => state !== "accepted");
  if (sharesStorage && isUnproven && analysis.after.stored.includes("indexedDB"))
    return "it may only show what the page kept in IndexedDB";
  return undefined;
}

const LASTED = { id: "lasted", reason: "the recheck found the result on a reloaded page" };

/**
 * A fresh page proves one write: the only one that can explain it, or those that carry the typing which it shows. Beside any
 * other write that failed, it proves nothing. A step that failed still counts, unless it was the last and did send its
 * input: a switch stays put when its answer is lost.
 */
export function exemptByRecheck(found: RuleFinding[], expect: Expectation[], analysis: Analysis): RuleFinding[] {
  const { inputs, stepCount, writes } = analysis;
  const isShown = (step: number) =>
    inputs.some(
      (input) =>
        input.step === step &&
        expect.some((each) => !each.not && isPartOf(textOf(each), input.typed ?? "") && textOf(each) !== ""),
    );
  const open = found.flatMap(({ request, exemption }) =>
    request && !exemption && writes.includes(request) ? request : [],
  );
  const rivals = (write: Entry) =>
    writes.filter(
      (other) =>
        (isAccepted(other) || open.includes(other)) &&
        endpointOf(other) !== endpointOf(write) &&
        other.atLoad.length === 0,
    );
  const isProven = (write: Entry) => rivals(write).length === 0 || !!write.carries?.some(isShown);
  if (!open.every(isProven)) return found;
  for (const write of open) write.state = "accepted";
  const sentLastInput = inputs.some(({ step }) => step === stepCount - 1);
  const isKept = ({ rule }: RuleFinding) =>
    rule.code === "repeated_write" || (rule.code === "step_failed" && !sentLastInput);
  return found.map((each) => (isKept(each) ? each : { ...each, exemption: each.exemption ?? LASTED }));
}
