import type { StepResult } from "../contract/browsing/sequence.ts";
import type { Case, Judgement, VerifyRequest } from "../contract/browsing/verify.ts";
import type { Report } from "../contract/resources/reports.ts";
import { isHttpUrl } from "../contract/values.ts";
import { shortUrl } from "../text/short-url.ts";
import { timelineOf } from "../verdict/explain/timeline.ts";

/** What a report tells besides the verdict: where the steps began, and what came of each. */
export function storyOf(
  judged: Case,
  { requests }: Judgement,
  { setup, steps }: Pick<VerifyRequest, "setup" | "steps">,
  results: StepResult[],
): Pick<Report, "url" | "timeline" | "step_results"> {
  // A blank page has no address, so there it is where the steps led. Images have none at all.
  const address = [judged.before.url, judged.after.url].find(isHttpUrl);
  return {
    url: address && shortUrl(address),
    timeline: timelineOf(judged, requests, [...setup, ...steps], results),
    // What a script returned, or a file holds, may be anything, a cookie included, and a report's link needs no key.
    step_results: results.map(({ result: _, downloads, ...step }) => ({
      ...step,
      downloads: downloads?.map(({ file: _, ...download }) => download),
    })),
  };
}
