// A write that a service worker passes on is reported twice: as the page's request, and as the worker's. Either may be reported first.
import { endpointOf, isWrite } from "../../evidence/requests.ts";
import type { Exchange, Journal } from "./journal.ts";

export interface Relays {
  /** `sentAt` is by Chromium's clock, which all its processes share. */
  note(exchange: Exchange, sentAt: number, byWorker: boolean): void;
}

const MOST_UNPAIRED = 50;

export function pairRelays(journal: Journal): Relays {
  let unpaired: { exchange: Exchange; sentAt: number; byWorker: boolean }[] = [];

  /** Only the worker's reaches the server, so it takes the place of the page's. */
  function pair(original: Exchange, copy: Exchange): void {
    const { step, ambient, carries, operation, onlyReads, bodyHash } = original;
    Object.assign(copy, { step, ambient, carries, operation, onlyReads, bodyHash });
    original.relayedBy = copy.id;
  }

  return {
    note(exchange, sentAt, byWorker) {
      if (!isWrite(exchange)) return;
      const twin = unpaired.findLast(
        (other) =>
          other.byWorker !== byWorker &&
          (byWorker ? other.exchange.step === journal.step : sentAt <= other.sentAt) &&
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
