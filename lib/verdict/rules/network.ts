// Rules about what the servers answered.
import type { PageRequest } from "../../contract/evidence.ts";
import { isOwn, isRoutine, isTelemetry } from "../../evidence/requests.ts";
import { ERROR_PARAMETER } from "../../lexicon/addresses.ts";
import { shortUrl } from "../../text/short-url.ts";
import { describeDownload, describeRequest, quoted, requestOf } from "../explain/wording.ts";
import { changesData, failureOf } from "../reading/requests.ts";
import { isBroughtOn, startingLook } from "../reading/steps.ts";
import type { ExcuseId } from "./excuses.ts";
import type { Hearing, Rule, Suspect } from "./rule.ts";

const isErrorPage = ({ topLevel, status = 0 }: PageRequest): boolean => !!topLevel && status >= 400;

function failed(hearing: Hearing, matters: (request: PageRequest) => boolean): Suspect[] {
  const { requests, writes, before } = hearing;
  return requests
    .filter((request) => isBroughtOn(hearing, request) && failureOf(request) && matters(request))
    .map((request) => ({
      message: describeRequest(request, before.url),
      request,
      outcome: !writes.includes(request) ? undefined : failureOf(request)?.isRefusal ? "refused" : "unknown",
    }));
}

const isCausedWrite = (request: PageRequest, { writes, after }: Hearing): boolean =>
  writes.includes(request) || (changesData(request) && isOwn(request, after.url));

export const failedWrite: Rule<ExcuseId> = {
  id: "failed-write",
  code: "request_failed",
  strength: "fact",
  find: (hearing) => failed(hearing, (request) => isCausedWrite(request, hearing) && !isErrorPage(request)),
  unless: ["retried", "corrected", "superseded", "probe", "expected-status", "expected-error"],
};

export const failedRead: Rule<ExcuseId> = {
  id: "failed-read",
  code: "request_failed",
  strength: "fact",
  find: (hearing) =>
    failed(hearing, (request) => isNeededRead(request, hearing) && !isErrorPage(request)).map((suspect) =>
      suspect.request?.topLevel ? { ...suspect, outcome: outcomeOfPage(suspect, hearing) } : suspect,
    ),
  unless: ["failing-before", "retried", "probe", "expected-status", "expected-error"],
};

/** Data, a stream, the next page, or the site's own code. */
function isNeededRead(request: PageRequest, { after }: Hearing): boolean {
  const { type, method, topLevel, status = 0, url } = request;
  if (changesData(request) || isRoutine(request) || isTelemetry(request, after.url)) return false;
  // These only ask whether something is there, and "no" is an answer.
  if (/^(?:HEAD|OPTIONS)$/.test(method) && [404, 405, 501].includes(status)) return false;
  if (type === "Script") return URL.parse(url)?.origin === URL.parse(after.url)?.origin;
  return !!topLevel || /^(?:Fetch|XHR)$/.test(type) || (type === "EventSource" && status >= 400);
}

export const failedDownload: Rule<ExcuseId> = {
  id: "failed-download",
  code: "request_failed",
  strength: "fact",
  find: (hearing) =>
    hearing.downloads
      .filter((download) => download.state === "failed" && isBroughtOn(hearing, download))
      .map((download) => ({
        message: describeDownload(download, hearing).replace("the", "The"),
        request: requestOf(download, hearing),
        outcome: "refused",
      })),
  unless: ["expected-status"],
};

export const errorPage: Rule<ExcuseId> = {
  id: "error-page",
  code: "http_error",
  strength: "fact",
  find(hearing) {
    const last = hearing.requests.findLast(({ topLevel, status }) => topLevel && status !== undefined);
    // A page on the way no longer matters, but a form that was refused on the way does.
    const found = failed(hearing, (page) => isErrorPage(page) && (page === last || changesData(page)));
    // The steps that failed on a missing page did not bring it on, and it is still their cause.
    if (found.length > 0 || !hearing.failedStep || !last || !isErrorPage(last))
      return found.map((suspect) => ({ ...suspect, outcome: suspect.outcome ?? outcomeOfPage(suspect, hearing) }));
    return [{ message: `The page ${shortUrl(last.url, last.url)} answered ${last.status}`, request: last }];
  },
  unless: ["retried", "corrected", "expected-status", "expected-error"],
};

/** A page that fails after a write was sent on to it says nothing of the write. */
const outcomeOfPage = ({ request }: Suspect, { writes }: Hearing): Suspect["outcome"] =>
  writes.length > 0 && request && !failureOf(request)?.isRefusal ? "unknown" : "refused";

export const errorInAddress: Rule<ExcuseId> = {
  id: "error-in-address",
  code: "error_message",
  strength: "declared",
  find(hearing) {
    const { after, writes, requests, checks } = hearing;
    const errorIn = (url = "") => ERROR_PARAMETER.exec(url)?.[0];
    const error = errorIn(after.url);
    const wasSentThere = requests.some((request) => isBroughtOn(hearing, request) && errorIn(request.redirectedTo));
    const isAnswer = wasSentThere || (writes.length > 0 && !errorIn(startingLook(hearing).url));
    const isNamed = checks.some(({ expectation }) => expectation.type === "url" && /error|fail/i.test(expectation.url));
    if (!error || !isAnswer || isNamed) return [];
    return [{ message: `The address reports an error: ${quoted(error)}`, outcome: "refused" }];
  },
  unless: ["expected-error"],
};
