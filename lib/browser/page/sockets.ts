import { hash } from "node:crypto";
import { jsonOfLine, newsFilter } from "../../evidence/abridge.ts";
import type { Session } from "../cdp/session.ts";
import { keepAnswer } from "./answers.ts";
import { begin, end } from "./exchange.ts";
import type { Exchange, Journal } from "./journal.ts";

const KEEP_ALIVE = /^\W*(?:\d|(?:type\W+)?(?:ping|pong|heartbeat))?\W*$/i;

/** A message sent on a socket counts as a request, and the next one received as its answer. */
export function followSockets(session: Session, journal: Journal, page: { url: string }): void {
  const sockets = new Map<string, { url: string; asked?: Exchange; isNews?: (message: unknown) => boolean }>();
  session.on("Network.webSocketCreated", ({ requestId, url }) => sockets.set(requestId, { url }));
  session.on("Network.webSocketFrameSent", ({ requestId, response: { payloadData } }) => {
    // Chromium does not name a socket that was opened before we came.
    const socket = sockets.get(requestId) ?? { url: `ws://${URL.parse(page.url)?.host || "unknown"}/` };
    sockets.set(requestId, socket);
    if (journal.step < 0 || KEEP_ALIVE.test(payloadData)) return;
    if (socket.asked) journal.inFlight.delete(socket.asked);
    socket.asked = {
      step: journal.step,
      method: "SEND",
      url: socket.url,
      type: "WebSocket",
      bodyHash: hash("sha1", payloadData),
      startedAt: Date.now(),
    };
    socket.isNews = newsFilter();
    begin(socket.asked, journal);
  });
  session.on("Network.webSocketFrameReceived", ({ requestId, response: { payloadData } }) => {
    const { asked, isNews } = sockets.get(requestId) ?? {};
    if (!asked || asked.step < 0) return;
    if (isNews?.(jsonOfLine(payloadData) ?? payloadData)) keepAnswer(asked, payloadData, journal);
    end(asked, journal, {});
  });
  session.on("Network.webSocketClosed", ({ requestId }) => {
    const asked = sockets.get(requestId)?.asked;
    if (asked && !asked.endedAt) end(asked, journal, { networkError: "the socket closed before an answer" });
  });
}
