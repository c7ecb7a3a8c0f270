// Which requests are the action's own, and how each ended.
import type { Evidence, PageRequest } from "../../contract/evidence.ts";
import {
  endpointOf,
  isForData,
  isOwn,
  isRoutine,
  isTelemetry,
  isWrite,
  POLL_PATH,
  pathOf,
} from "../../evidence/requests.ts";
import { ERROR_PARAMETER, ERROR_PATH, SIGN_IN_PATH, SIGN_OUT_PATH } from "../../lexicon/addresses.ts";
import { errorIn } from "./reported-error.ts";
import { hasSteps, isBroughtOn } from "./steps.ts";

const BROKEN_CONNECTION = /^net::ERR_(?:INVALID_HTTP|EMPTY_RESP|CONNECTION|TUNNEL|RESPONSE_HEADERS|INCOMPLETE)/;

export const ownRequests = ({ requests, after }: Evidence, fromStep: number): PageRequest[] =>
  requests.filter((request) => request.step >= fromStep && isOwn(request, after.url));

/** Whatever its method, a search or a GraphQL query changes nothing. */
export const changesData = (request: PageRequest): boolean => isWrite(request) && !request.onlyReads;

/** A document that the steps led to sent it as it loaded, with nothing of theirs in it. */
export const isOfLaterLoad = (request: PageRequest, { navigations }: Evidence): boolean =>
  !request.topLevel &&
  !request.carries &&
  navigations.some(({ step, at }) => step === request.step && at <= request.startedAt);

/** The writes that the steps' input caused. Where it caused none, an older timer's may be the autosave that carries it. */
export function actionWrites(evidence: Evidence): PageRequest[] {
  const { requests, firstStep, after } = evidence;
  if (!hasSteps(evidence)) return [];
  const writes = requests.filter(
    (request) =>
      request.step >= firstStep &&
      changesData(request) &&
      isForData(request) &&
      !isTelemetry(request, after.url) &&
      !isOfLaterLoad(request, evidence),
  );
  const caused = writes.filter((request) => !isRoutine(request));
  if (caused.length > 0) return caused;
  const isHabit = (request: PageRequest) =>
    POLL_PATH.test(pathOf(request.url)) ||
    atLoad(request, evidence).some((other) => failureOf(other) || other.bodyHash === request.bodyHash);
  return writes.filter((request) => !isHabit(request));
}

/** What the page sent to the same place before any step. */
export const atLoad = (request: PageRequest, evidence: Evidence): PageRequest[] =>
  evidence.requests.filter((other) => !isBroughtOn(evidence, other) && endpointOf(other) === endpointOf(request));

export interface Failure {
  /** By its status or its connection, by its body, or by where it was sent on to. */
  shownBy: "status" | "body" | "redirect";
  /** The server said no. Otherwise nobody knows what it did. */
  isRefusal: boolean;
  /** In words that follow its method and address. */
  how: string;
}

const failures = new WeakMap<PageRequest, Failure | undefined>();

export function failureOf(request: PageRequest): Failure | undefined {
  if (!failures.has(request)) failures.set(request, findFailure(request));
  return failures.get(request);
}

function findFailure(request: PageRequest): Failure | undefined {
  const { status = 0, networkError, cancelled, type, url, redirectedTo = "" } = request;
  const reported = errorIn(request)?.replace(/\.$/, "");
  if (status >= 400)
    return { shownBy: "status", isRefusal: status < 500, how: `answered ${status}${reported ? ` (${reported})` : ""}` };
  if (reported)
    return {
      shownBy: "body",
      isRefusal: true,
      how: `answered ${status ? `${status} ` : ""}with an error: ${reported}`,
    };
  // A script follows a redirect unawares, and takes the next page's 200 for its answer.
  if (type !== "Document" && SIGN_IN_PATH.test(pathOf(redirectedTo)) && !SIGN_OUT_PATH.test(pathOf(url)))
    return { shownBy: "redirect", isRefusal: true, how: "was sent on to the sign-in page" };
  if (/^(?:Fetch|XHR)$/.test(type) && (ERROR_PATH.test(pathOf(redirectedTo)) || ERROR_PARAMETER.test(redirectedTo)))
    return { shownBy: "redirect", isRefusal: true, how: "was sent on to an error page" };
  const lost = (how: string): Failure => ({ shownBy: "status", isRefusal: false, how });
  // The caller asked for that one to be blocked.
  if (networkError && !networkError.includes("BLOCKED_BY_CLIENT"))
    return lost(
      `got no whole answer (${BROKEN_CONNECTION.test(networkError) ? "the connection failed or was dropped" : networkError})`,
    );
  return cancelled && changesData(request) && type !== "WebSocket"
    ? lost("was cut off before its answer came")
    : undefined;
}

/** On a socket, any message that follows is the answer. */
export const succeeded = (request: PageRequest): boolean =>
  (request.type === "WebSocket" ? request.endedAt : request.status) !== undefined && !failureOf(request);

/** A form is answered with a page whether it was taken or not. A script's request is answered with a verdict. */
export const isAcceptedByScript = (write: PageRequest): boolean =>
  succeeded(write) && write.type !== "Document" && !write.redirectedTo;
