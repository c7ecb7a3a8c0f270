// A write that a service worker passes on is told twice: as the page's request, and as the worker's. Either may be told first.
import { endpointOf, isWrite } from "../../evidence/requests.ts";
import type { Exchange, Journal } from "./journal.ts";

export interface Relays {
  /** `sentAt` is by Chromium's clock, which all its processes share. */
  note(exchange: Exchange, sentAt: number, byWorker: boolean): void;
  /** The worker's copy counts only if the server refuses it. */
  answered(exchange: Exchange): void;
}

const MOST_UNPAIRED = 50;

export function pairRelays(journal: Journal): Relays {
  let unpaired: { exchange: Exchange; sentAt: number; byWorker: boolean }[] = [];
  const copies = new WeakSet<Exchange>();
  const forget = (exchange: Exchange) => {
    journal.requests = journal.requests.filter((other) => other !== exchange);
  };

  function answered(exchange: Exchange): void {
    if (copies.has(exchange) && exchange.status !== undefined && exchange.status < 400) forget(exchange);
  }

  /** The copy goes last, or the page's request would seem a retry of it. */
  function pair(original: Exchange, copy: Exchange): void {
    const startedAt = Math.max(original.startedAt, copy.startedAt);
    copies.add(Object.assign(copy, { ambient: original.ambient, startedAt }));
    forget(copy);
    journal.add("requests", copy);
    answered(copy);
  }

  return {
    answered,
    note(exchange, sentAt, byWorker) {
      if (!isWrite(exchange)) return;
      const twin = unpaired.findLast(
        (other) =>
          other.byWorker !== byWorker &&
          (byWorker ? journal.inFlight.has(other.exchange) : sentAt <= other.sentAt) &&
          endpointOf(other.exchange) === endpointOf(exchange),
      );
      unpaired = twin
        ? unpaired.filter((other) => other !== twin)
        : [...unpaired.slice(-MOST_UNPAIRED), { exchange, sentAt, byWorker }];
      if (twin && byWorker) pair(twin.exchange, exchange);
      else if (twin) pair(exchange, twin.exchange);
    },
  };
}
