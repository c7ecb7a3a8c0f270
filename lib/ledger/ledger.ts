// The ledger: every request of a page, with its kind, its cause and how it ended. Waiting, the verdict, the outcome,
// `retry` and the closing of a page all read it, and nothing else decides what caused a request.
import type { PageRequest } from "../contract/evidence.ts";
import { endpointOf, isForData } from "../evidence/requests.ts";
import { type Cause, causesIn } from "./cause.ts";
import { endingOf, isRead, wasOnlyHandshake } from "./ending.ts";
import type { Classified, Facts } from "./facts.ts";
import { telemetryName } from "./names.ts";

export interface Entry extends Classified {
  cause: Cause;
}

export interface Ledger<Request extends PageRequest = PageRequest> {
  requests: (Request & Entry)[];
  /** The action's own. */
  writes: (Request & Entry)[];
}

export function ledgerOf<Request extends PageRequest>(facts: Facts<Request>): Ledger<Request> {
  const { requests: all, stepCount, pageUrl } = facts;
  // Of a request and a service worker's copy of it, the one that has the server's answer stands for both.
  const doubles = new Set(
    all.map(({ id, relayedBy, answeredLocally }) => relayedBy && (answeredLocally ? id : relayedBy)),
  );
  const loaded = Map.groupBy(stepCount > 0 ? all.filter(({ step }) => step < 0) : [], endpointOf);
  const classified = all
    .filter(({ id }) => !doubles.has(id))
    .map((request) => {
      const atLoad = (request.step >= 0 && loaded.get(endpointOf(request))) || [];
      const kind = kindOf(request, atLoad, all);
      const telemetry = kind === "asset" && request.type !== "Script" ? undefined : telemetryName(request, pageUrl);
      return { ...request, ...endingOf(request), kind, telemetry, atLoad };
    });
  const causeOf = causesIn({ ...facts, requests: classified });
  const requests = classified.map((request) => Object.assign(request, { cause: causeOf(request) }));
  return { requests, writes: requests.filter(({ kind, cause }) => kind === "write" && cause === "action") };
}

function kindOf(request: PageRequest, atLoad: PageRequest[], all: PageRequest[]): Classified["kind"] {
  if (request.gate === "held" || request.gate === "blocked") return "write";
  if (!isForData(request)) return "asset";
  if (isRead(request) || wasOnlyHandshake(request, all)) return "read";
  // Many apps read by POST. What a page asks as it loads changes nothing, and does not when it is asked again.
  const isAskedAgain = atLoad.some(
    ({ url, bodyHash, type, status }) =>
      url === request.url && bodyHash === request.bodyHash && type !== "Document" && status === 200,
  );
  return isAskedAgain && request.method === "POST" ? "read" : "write";
}

/** The steps, their setup or the load that is being judged caused it. */
export const isCaused = ({ cause }: Entry): boolean => cause !== "background" && cause !== "incidental";

/** A write that is no evidence of success, even if accepted. If it fails, it still counts against the action. */
export const mayOnlyMeasure = ({ telemetry, carries }: Entry): boolean => telemetry === "clear" && !carries;

export const isStopped = ({ state }: Entry): boolean => state === "held" || state === "blocked";
