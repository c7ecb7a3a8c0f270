import type { Judgement } from "../../contract/browsing/verify.ts";
import { isOnSocket } from "../../evidence/requests.ts";
import { shortUrl } from "../../text/short-url.ts";
import type { Analysis } from "../analysis.ts";
import type { RuleFinding } from "../rules/rule.ts";
import { describeEnding } from "./wording.ts";

const MOST_REQUESTS = 20;

/** The steps' own writes and the failed requests, in the order that they were sent. Of too many, the failed ones are kept. */
export function listRequests(
  { requests, writes, endedAt: now }: Analysis,
  found: RuleFinding[],
): Judgement["requests"] {
  const failed = found.flatMap(({ request }) => request ?? []);
  const blocked = requests.filter(({ state, step }) => state === "blocked" && step >= 0);
  const kept = new Set(
    [
      ...new Set([
        ...requests.filter(({ state }) => state === "held"),
        ...writes.filter(({ failure }) => failure),
        ...failed,
        ...writes,
        ...blocked,
      ]),
    ].slice(0, MOST_REQUESTS),
  );
  return requests
    .filter((request) => kept.has(request))
    .map((request) => {
      const { id, method, url, operation, kind, state, status, failure, startedAt, endedAt } = request;
      const isOnlyStatus = failure?.shownBy === "status" && (status ?? 0) >= 400 && !failure.said;
      return {
        id,
        method,
        url: shortUrl(url),
        operation,
        // Many socket messages never get a reply, so none counts as pending.
        state: kind !== "write" ? undefined : state === "pending" && isOnSocket(request) ? "unknown" : state,
        status,
        error: failure && !isOnlyStatus ? describeEnding(request) : undefined,
        said: failure?.said,
        body: request.body,
        query: request.query,
        ms: (endedAt ?? now) - startedAt,
      };
    });
}
