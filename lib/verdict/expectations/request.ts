import type { ExpectationOf } from "../../contract/browsing/expectations.ts";
import { EVIDENCE_LIMITS } from "../../contract/evidence-limits.ts";
import type { Entry } from "../../ledger/ledger.ts";
import { matchesUrl } from "../../text/url-pattern.ts";
import type { Analysis } from "../analysis.ts";
import { describeRequest } from "../explain/wording.ts";
import { isFromSteps } from "../reading/steps.ts";
import type { CheckDetail } from "./detail.ts";

type Expected = ExpectationOf<"request">;

export const namesRequest = ({ url, method, operation }: Expected, request: Entry): boolean =>
  matchesUrl(url, request.url) &&
  (method ?? request.method) === request.method &&
  (operation ?? request.operation) === request.operation;

export function endedAsExpected({ status, state }: Expected, request: Entry, all: Entry[]): boolean {
  if (state && (request.state !== state || status === undefined)) return request.state === state;
  if (status !== undefined) return String(request.status).startsWith(String(status).replace(/xx$/i, ""));
  // An accepted form is answered with a redirect to the next page.
  const next = all.slice(all.indexOf(request) + 1).find(({ url }) => url === request.redirectedTo);
  if (next) return request.isAnswered && endedAsExpected({ type: "request", url: next.url }, next, all);
  return String(request.status).startsWith("2") && !request.networkError;
}

export function findRequest(expected: Expected, analysis: Analysis): CheckDetail {
  const made = analysis.requests.filter((request) => isFromSteps(analysis, request));
  const named = made.filter((request) => namesRequest(expected, request));
  // "No such request" means none at all, not only none that succeeded.
  const anyEnding = (expected.not || expected.count === 0) && expected.status === undefined;
  const matching = named.filter((request) => anyEnding || endedAsExpected(expected, request, made));
  const shown = matching[0] ?? named.at(-1);
  const { count } = expected;
  // One that failed was still sent.
  const sent = expected.status === undefined ? named : matching;
  const holds = count === undefined ? matching.length > 0 : matching.length === count && sent.length === count;
  const times =
    count === undefined || !shown ? "" : `, and was sent ${sent.length === 1 ? "once" : `${sent.length} times`}`;
  const leavesOpen = expected.state && shown?.state === "unknown" && shown.isAnswered;
  const remark = leavesOpen ? ", which does not say whether it was accepted" : "";
  return {
    holds,
    heldBefore: holds && matching.every(({ ambient, carries }) => ambient && !carries),
    seenEarlier: analysis.requests.some(
      (request) => !isFromSteps(analysis, request) && matchesUrl(expected.url, request.url),
    ),
    // What was dropped may have been that request.
    unknown: (matching.length === 0 || count !== undefined) && analysis.requests.length >= EVIDENCE_LIMITS.requests,
    actual: shown ? describeRequest(shown, analysis.after.url) + remark + times : "the page made no such request",
  };
}
