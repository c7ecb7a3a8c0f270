// Pauses requests for the whole browser. A tab's own Fetch domain does not see its service and shared workers, and lets
// go of what it holds when the tab closes. This is on only while some page has a gate.
import { setTimeout as sleep } from "node:timers/promises";
import { isWrite } from "../../evidence/requests.ts";
import { inBackground } from "../cdp/commands.ts";
import type { Connection, Protocol } from "../cdp/session.ts";
import type { Page } from "../page/page.ts";
import { type Context, contextsOf } from "../pool/context.ts";

export type Paused = Protocol.Fetch.RequestPausedEvent;
/** Must let the request go on, end it, or keep it. */
type Decide = (paused: Paused, page: Page) => Promise<unknown>;

/** A request may be reported before its frame is. */
const TRIES = 20;
const BETWEEN_TRIES_MS = 10;

const deciders = new WeakMap<Connection, Map<Context, Decide>>();

export async function pauseAllRequests(context: Context, decide: Decide): Promise<void> {
  const { connection } = context;
  const all = deciders.get(connection) ?? new Map<Context, Decide>();
  if (!deciders.has(connection))
    connection.on("Fetch.requestPaused", (paused: Paused) => inBackground(dispatch(paused, connection, all)));
  deciders.set(connection, all.set(context, decide));
  context.onDisposed = () => {
    all.delete(context);
    if (all.size === 0) inBackground(connection.send("Fetch.disable"));
  };
  await connection.send("Fetch.enable", { patterns: [{ urlPattern: "http*" }] });
}

async function dispatch(paused: Paused, connection: Connection, all: Map<Context, Decide>): Promise<unknown> {
  const { requestId, frameId, request } = paused;
  for (let left = TRIES; left > 0; left--) {
    const context = contextsOf(connection)
      .values()
      .find(({ sources }) => sources.has(frameId));
    const [decide, page] = context ? [all.get(context), context.sources.get(frameId)] : [];
    if (decide && page) return decide(paused, page);
    if (context || !isWrite(request)) return connection.send("Fetch.continueRequest", { requestId });
    await sleep(BETWEEN_TRIES_MS);
  }
  return connection.send("Fetch.failRequest", { requestId, errorReason: "BlockedByClient" });
}
