// Rules about what the servers answered.
import { type Entry, isCaused, mayOnlyMeasure } from "../../ledger/ledger.ts";
import { ERROR_PARAMETER } from "../../lexicon/addresses.ts";
import { shortUrl } from "../../text/short-url.ts";
import type { JudgeContext } from "../context.ts";
import { describeDownload, describeRequest, quoted, requestOf } from "../explain/wording.ts";
import { isJudged, startingLook } from "../reading/steps.ts";
import type { ExemptionId } from "./exemptions.ts";
import { isExpectedError, isExpectedFailure, isExpectedStatus } from "./expected.ts";
import type { Finding, Rule } from "./rule.ts";

export const isErrorPage = ({ topLevel, failure, status = 0 }: Entry): boolean =>
  !!topLevel && !!failure && status >= 400;

export function failed({ requests, writes, before }: JudgeContext, matters: (request: Entry) => boolean): Finding[] {
  return requests
    .filter((request) => request.cause !== "background" && request.failure && matters(request))
    .map((request) => ({
      message: describeRequest(request, before.url),
      request,
      outcome:
        !writes.includes(request) || mayOnlyMeasure(request)
          ? undefined
          : request.failure?.isRefusal
            ? "refused"
            : "unknown",
    }));
}

export const failedRead: Rule<ExemptionId> = {
  id: "failed-read",
  code: "request_failed",
  strength: "fact",
  find: (context) =>
    failed(context, (request) => isNeededRead(request, context) && !isErrorPage(request)).map((finding) =>
      finding.request?.topLevel ? { ...finding, outcome: outcomeOfPage(finding, context) } : finding,
    ),
  isExpected: isExpectedFailure,
  unless: ["background", "retried", "probe"],
};

/** Data, a stream, the next page, or the site's own code. */
function isNeededRead(request: Entry, { after }: JudgeContext): boolean {
  const { type, method, topLevel, status = 0, url } = request;
  if (request.kind === "write" || !isCaused(request)) return false;
  // These only ask whether something is there, and "no" is an answer.
  if (/^(?:HEAD|OPTIONS)$/.test(method) && [404, 405, 501].includes(status)) return false;
  if (type === "Script") return URL.parse(url)?.origin === URL.parse(after.url)?.origin;
  return !!topLevel || /^(?:Fetch|XHR)$/.test(type) || (type === "EventSource" && status >= 400);
}

export const failedDownload: Rule<ExemptionId> = {
  id: "failed-download",
  code: "request_failed",
  strength: "fact",
  find: (context) =>
    context.downloads
      .filter((download) => download.state === "failed" && isJudged(context, download))
      .map((download) => ({
        message: describeDownload(download, context).replace("the", "The"),
        request: requestOf(download, context),
        outcome: "refused",
      })),
  isExpected: isExpectedStatus,
};

export const errorPage: Rule<ExemptionId> = {
  id: "error-page",
  code: "http_error",
  strength: "fact",
  find(context) {
    const last = context.requests.findLast(({ topLevel, status }) => topLevel && status !== undefined);
    // A page on the way no longer matters, but a form that was refused on the way does.
    const found = failed(context, (page) => isErrorPage(page) && (page === last || page.kind === "write"));
    // The steps that failed on a missing page did not lead to it, and it is still their cause.
    if (found.length > 0 || !context.failedStep || !last || !isErrorPage(last))
      return found.map((finding) => ({ ...finding, outcome: finding.outcome ?? outcomeOfPage(finding, context) }));
    return [{ message: `The page ${shortUrl(last.url, last.url)} answered ${last.status}`, request: last }];
  },
  isExpected: isExpectedFailure,
  unless: ["retried"],
};

/** A page that fails after a write was sent on to it says nothing of the write. */
const outcomeOfPage = ({ request }: Finding, { writes }: JudgeContext): Finding["outcome"] =>
  writes.length > 0 && request && !request.failure?.isRefusal ? "unknown" : "refused";

export const errorInAddress: Rule<ExemptionId> = {
  id: "error-in-address",
  code: "error_message",
  strength: "declared",
  find(context) {
    const { after, writes, requests, checks } = context;
    const errorIn = (url = "") => ERROR_PARAMETER.exec(url)?.[0];
    const error = errorIn(after.url);
    const wasSentThere = requests.some((request) => isJudged(context, request) && errorIn(request.redirectedTo));
    const isAnswer = wasSentThere || (writes.length > 0 && !errorIn(startingLook(context).url));
    const isNamed = checks.some(({ expectation }) => expectation.type === "url" && /error|fail/i.test(expectation.url));
    if (!error || !isAnswer || isNamed) return [];
    return [{ message: `The URL reports an error: ${quoted(error)}`, outcome: "refused" }];
  },
  isExpected: isExpectedError,
};
