import type { Exchange, Journal } from "./journal.ts";

export function begin(exchange: Exchange, journal: Journal): void {
  journal.requestsBegun++;
  journal.inFlight.add(exchange);
  journal.add("requests", exchange);
}

/** One whose body is still being read stays in flight until that is done too. */
export function end(exchange: Exchange, journal: Journal, how: Partial<Exchange>): void {
  Object.assign(exchange, { endedAt: Date.now() }, how);
  if (!exchange.reading) journal.inFlight.delete(exchange);
  journal.wake();
}
