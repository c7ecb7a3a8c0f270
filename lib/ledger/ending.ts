// How a request ended, by its connection, its status and what its protocol's decoder read.
import type { PageRequest } from "../contract/evidence.ts";
import { endpointOf, isOnSocket, isWrite, pathOf } from "../evidence/requests.ts";
import { SIGN_IN_PATH } from "../lexicon/addresses.ts";
import { isNamedAsSearch } from "./names.ts";

export interface Failure {
  /** By its status or its connection, or by what the answer holds or redirects to. */
  shownBy: "status" | "answer";
  /** The server refused it. Otherwise its effect is unknown. */
  isRefusal: boolean;
  asksToSignIn?: boolean;
  /** In words that follow its method and address. */
  how: string;
  /** The server's own words. */
  said?: string;
}

export interface Ending {
  /** `unknown` is for a failure that leaves open what the server did, and for an answer that does not say. */
  state: "accepted" | "refused" | "unknown" | "pending" | "held" | "blocked";
  failure?: Failure;
  /** Something came back, and it was no failure. */
  isAnswered: boolean;
}

const BROKEN_CONNECTION = /^net::ERR_(?:INVALID_HTTP|EMPTY_RESP|CONNECTION|TUNNEL|RESPONSE_HEADERS|INCOMPLETE)/;

export function endingOf(request: PageRequest): Ending {
  const { ending, status, endedAt, heardBack } = request;
  const { gate } = request;
  // A page may abort a write that is held.
  if (gate === "held" || gate === "blocked")
    return { state: endedAt === undefined ? gate : "blocked", isAnswered: false };
  const failure = failureOf(request);
  if (failure) return { state: failure.isRefusal ? "refused" : "unknown", failure, isAnswered: false };
  const isAnswered = status !== undefined || ending !== undefined || !!heardBack;
  if (ending?.state === "accepted") return { state: "accepted", isAnswered };
  return { state: (status ?? endedAt) === undefined ? "pending" : "unknown", isAnswered };
}

export const isRead = (request: PageRequest): boolean =>
  !isWrite(request) || !!request.onlyReads || isNamedAsSearch(request);

/** The server only asked for it again in another form, and the page did send it again. */
export const wasOnlyHandshake = (request: PageRequest, all: PageRequest[]): boolean =>
  request.ending?.state === "handshake" &&
  all
    .slice(all.indexOf(request) + 1)
    .some((next) => next.url === request.redirectedTo || endpointOf(next) === endpointOf(request));

function failureOf(request: PageRequest): Failure | undefined {
  const { status = 0, ending, networkError, cancelled, type, redirectedTo } = request;
  if (ending?.state === "handshake") return undefined;
  const said = ending?.said;
  const isRefusal = ending ? ending.state === "refused" : status < 500;
  if (status >= 400)
    return { shownBy: "status", isRefusal, asksToSignIn: status === 401, how: `answered ${status}`, said };
  // Where a page is redirected to can be seen, and is judged there: it may rightly be a second factor.
  if (/^(?:refused|failed)$/.test(ending?.state ?? "") && !(type === "Document" && redirectedTo)) {
    if (SIGN_IN_PATH.test(pathOf(redirectedTo ?? "")))
      return { shownBy: "answer", isRefusal, asksToSignIn: true, how: "was redirected to the sign-in page" };
    return {
      shownBy: "answer",
      isRefusal,
      how: `${status ? `answered ${status}` : "was answered"} with an error`,
      said,
    };
  }
  const lost = (how: string): Failure => ({ shownBy: "status", isRefusal: false, how });
  // The caller asked for that one to be blocked.
  if (networkError && !networkError.includes("BLOCKED_BY_CLIENT"))
    return lost(
      `got no complete response (${BROKEN_CONNECTION.test(networkError) ? "the connection failed or was dropped" : networkError})`,
    );
  const wasCutOff = cancelled && !isRead(request) && !isOnSocket(request);
  return wasCutOff ? lost("was aborted before the response arrived") : undefined;
}
