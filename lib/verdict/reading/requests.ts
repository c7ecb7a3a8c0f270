import type { Evidence } from "../../contract/evidence.ts";
import { type Entry, isCaused, mayOnlyMeasure } from "../../ledger/ledger.ts";

/** Evidence with its requests entered in the ledger. */
export interface Entered extends Evidence {
  requests: Entry[];
  /** The action's own. */
  writes: Entry[];
}

export const requestsSince = ({ requests }: Entered, step: number): Entry[] =>
  requests.filter(
    (request) => request.step >= step && request.kind !== "asset" && isCaused(request) && !mayOnlyMeasure(request),
  );

export const isAnswered = (request: Entry): boolean => request.isAnswered && !mayOnlyMeasure(request);

export const isAccepted = (write: Entry): boolean => write.state === "accepted" && !mayOnlyMeasure(write);

/** A form is answered with a page or a redirect whether it was accepted or not. A script's request gets a real status. */
export const isAcceptedByScript = (write: Entry): boolean =>
  isAccepted(write) && write.type !== "Document" && !write.redirectedTo;
