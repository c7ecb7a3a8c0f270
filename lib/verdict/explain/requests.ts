import type { Judgement } from "../../contract/browsing/verify.ts";
import { shortUrl } from "../../text/short-url.ts";
import { failureOf } from "../reading/requests.ts";
import type { Found } from "../rules/index.ts";
import type { Scene } from "../scene.ts";

const MOST_REQUESTS = 20;

/** The steps' own writes and the failed requests, in the order that they left. Of too many, the failed ones are kept. */
export function listRequests({ requests, writes, endedAt: now }: Scene, found: Found[]): Judgement["requests"] {
  const failed = found.flatMap(({ request }) => request ?? []);
  const kept = new Set([...new Set([...writes.filter(failureOf), ...failed, ...writes])].slice(0, MOST_REQUESTS));
  return requests
    .filter((request) => kept.has(request))
    .map((request) => {
      const { method, url, status, startedAt, endedAt } = request;
      const failure = failureOf(request);
      const isOnlyStatus = failure?.how === `answered ${status}`;
      return {
        method,
        url: shortUrl(url),
        status,
        error: isOnlyStatus ? undefined : failure?.how,
        ms: (endedAt ?? now) - startedAt,
      };
    });
}
