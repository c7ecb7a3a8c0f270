// What a request means for a verdict: whose it is, whether it failed, and whether that was put right.
import type { Evidence, PageRequest } from "../contract/evidence.ts";
import { endpointOf, isOwn, isWrite, pathOf } from "../evidence/requests.ts";
import { errorIn } from "./reported-error.ts";
import { ERROR_PARAMETER, ERROR_PATH, SIGN_IN_PATH, SIGN_OUT_PATH } from "./words.ts";

/** Parameters that differ between two tries of the same request. */
const PER_TRY =
  /^(?:_+|t|ts|time(?:stamp)?|nonce|rand(?:om)?|r|cb|cache_?bust\w*|attempts?|retry\w*|retries|try|request_?id)$/i;
const BROKEN_CONNECTION = /^net::ERR_(?:INVALID_HTTP|EMPTY_RESP|CONNECTION|TUNNEL|RESPONSE_HEADERS|INCOMPLETE)/;
/** The protocol may tell of a retry a moment before it tells of the failure's end. */
const OVERLAP_MS = 50;

export const ownRequests = ({ requests, after }: Evidence, fromStep: number): PageRequest[] =>
  requests.filter((request) => request.step >= fromStep && isOwn(request, after.url));

/** Whether a server took something that was sent from this step on. */
export const hasWritten = (scene: Evidence, fromStep: number): boolean =>
  ownRequests(scene, fromStep).some((request) => isWrite(request) && succeeded(request));

/** How it failed, in words that follow its method and address. */
export function failureOf(request: PageRequest): string | undefined {
  const { status = 0, networkError, cancelled, type } = request;
  const reportedError = errorIn(request);
  if (status >= 400) return `answered ${status}${reportedError ? ` (${reportedError.replace(/\.$/, "")})` : ""}`;
  if (reportedError) return `answered ${status ? `${status} ` : ""}with an error: ${reportedError}`;
  if (isSentToSignIn(request)) return "was sent on to the sign-in page";
  if (isSentToError(request)) return "was sent on to an error page";
  // The caller asked for that one to be blocked.
  if (networkError && !networkError.includes("BLOCKED_BY_CLIENT"))
    return `got no whole answer (${BROKEN_CONNECTION.test(networkError) ? "the connection failed or was dropped" : networkError})`;
  return cancelled && isWrite(request) && type !== "WebSocket" ? "was cut off before its answer came" : undefined;
}

/** A script follows the redirect unawares, and takes the sign-in page's 200 for its answer. */
const isSentToSignIn = ({ type, url, redirectedTo = "" }: PageRequest): boolean =>
  type !== "Document" && SIGN_IN_PATH.test(pathOf(redirectedTo)) && !SIGN_OUT_PATH.test(pathOf(url));

const isSentToError = ({ type, redirectedTo = "" }: PageRequest): boolean =>
  /^(?:Fetch|XHR)$/.test(type) && (ERROR_PATH.test(pathOf(redirectedTo)) || ERROR_PARAMETER.test(redirectedTo));

export const succeeded = (request: PageRequest): boolean =>
  request.status !== undefined && failureOf(request) === undefined;

function identityOf(request: PageRequest): string {
  const query = [...(URL.parse(request.url)?.searchParams ?? [])].filter(([name]) => !PER_TRY.test(name));
  return JSON.stringify([endpointOf(request), query, request.bodyHash]);
}

/** Whether a later request to the same place made up for this one. */
export function wasPutRight(failed: PageRequest, { requests, inputs }: Evidence): boolean {
  // After a clash of versions, one record is sent again with another body.
  const isClash = [409, 412].includes(failed.status ?? 0) && /\/\d+\/?$/.test(pathOf(failed.url));
  const isRetry = (other: PageRequest) =>
    (isClash || identityOf(other) === identityOf(failed)) && other.startedAt >= (failed.endedAt ?? 0) - OVERLAP_MS;
  const isRefusedAsWritten = [400, 401, 409, 422].includes(failed.status ?? 0);
  // A second row's Save corrects nothing. The same control is pressed again, or a field is filled again.
  const usedBy = (from: number, to: number) =>
    inputs.filter(({ step }) => step >= from && step <= to).map(({ target }) => target?.selector);
  const isCorrection = ({ step }: PageRequest) =>
    isRefusedAsWritten && usedBy(failed.step + 1, step).some((used) => !used || usedBy(0, failed.step).includes(used));
  return requests
    .slice(requests.indexOf(failed) + 1)
    .filter(
      (other) => succeeded(other) && endpointOf(other) === endpointOf(failed) && other.onlyReads === failed.onlyReads,
    )
    .some((other) => failed.cancelled || isRetry(other) || isCorrection(other));
}
