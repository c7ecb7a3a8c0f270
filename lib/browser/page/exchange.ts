import { hash } from "node:crypto";
import type { Exchange, Journal } from "./journal.ts";

export function begin(request: Omit<Exchange, "id">, journal: Journal): Exchange {
  const exchange = { id: `r${++journal.requestsBegun}`, ...request };
  journal.inFlight.add(exchange);
  journal.add("requests", exchange);
  return exchange;
}

/** One whose body is still being read stays in flight until that is done too. */
export function end(exchange: Exchange, journal: Journal, how: Partial<Exchange>): void {
  Object.assign(exchange, { endedAt: Date.now() }, how);
  if (!exchange.reading) journal.inFlight.delete(exchange);
  journal.wake();
}

/** The same for a form that is sent again, though its boundary differs. */
export const hashOf = (body: string): string => hash("sha1", body.replace(/-+WebKitFormBoundary\w+/g, ""));

const SHORTEST_TYPING = 3;

/** The steps whose typed values are in what was sent. */
export function typingIn(sent: string, { inputs }: Journal): number[] | undefined {
  const forms = (typed: string) => [
    typed,
    JSON.stringify(typed).slice(1, -1),
    encodeURIComponent(typed.toWellFormed()),
    String(new URLSearchParams({ _: typed })).slice(2),
  ];
  const carried = inputs.filter(
    ({ typed = "" }) => typed.length >= SHORTEST_TYPING && forms(typed).some((form) => sent.includes(form)),
  );
  return carried.length > 0 ? carried.map(({ step }) => step) : undefined;
}
