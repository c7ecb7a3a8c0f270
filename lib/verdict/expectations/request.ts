import type { ExpectationOf } from "../../contract/browsing/expectations.ts";
import type { PageRequest } from "../../contract/evidence.ts";
import { EVIDENCE_LIMITS } from "../../contract/evidence-limits.ts";
import { isRoutine } from "../../evidence/requests.ts";
import { matchesUrl } from "../../text/url-pattern.ts";
import { describeRequest } from "../explain/wording.ts";
import { succeeded } from "../reading/requests.ts";
import { isFromSteps } from "../reading/steps.ts";
import type { Scene } from "../scene.ts";
import type { Finding } from "./finding.ts";

type Expected = ExpectationOf<"request">;

export const namesRequest = ({ url, method }: Expected, request: PageRequest): boolean =>
  matchesUrl(url, request.url) && (method ?? request.method) === request.method;

export function endedAsExpected({ status }: Expected, request: PageRequest, all: PageRequest[]): boolean {
  if (status !== undefined) return String(request.status).startsWith(String(status).replace(/xx$/i, ""));
  // A form that is taken is answered with a redirect to the next page.
  const next = all.slice(all.indexOf(request) + 1).find(({ url }) => url === request.redirectedTo);
  if (next) return succeeded(request) && endedAsExpected({ type: "request", url: next.url }, next, all);
  return String(request.status).startsWith("2") && !request.networkError;
}

export function findRequest(expected: Expected, scene: Scene): Finding {
  const made = scene.requests.filter((request) => isFromSteps(scene, request));
  const named = made.filter((request) => namesRequest(expected, request));
  // "No such request" means none at all, not only none that succeeded.
  const anyEnding = expected.not && expected.status === undefined;
  const matching = named.filter((request) => anyEnding || endedAsExpected(expected, request, made));
  const shown = matching[0] ?? named.at(-1);
  return {
    holds: matching.length > 0,
    heldBefore: matching.length > 0 && matching.every(isRoutine),
    seenEarlier: scene.requests.some(
      (request) => !isFromSteps(scene, request) && matchesUrl(expected.url, request.url),
    ),
    // What was dropped may have been that request.
    unknown: matching.length === 0 && scene.requests.length >= EVIDENCE_LIMITS.requests,
    actual: shown ? describeRequest(shown, scene.after.url) : "the page made no such request",
  };
}
