// A message that a page sends on a socket counts as a request. Its protocol's decoder says which frame answers it.

import { z } from "zod";
import { SOCKET_SEND } from "../../injected/names.ts";
import { isFailure } from "../../protocols/endings.ts";
import { messagesIn } from "../../protocols/index.ts";
import type { Frame, SocketMessage } from "../../protocols/types.ts";
import { jsonIn } from "../../protocols/values.ts";
import type { Protocol, Session } from "../cdp/session.ts";
import { begin, end, hashOf, typingIn } from "./exchange.ts";
import type { Exchange, Journal } from "./journal.ts";
import { isDevServerChannel } from "./third-parties.ts";

interface Socket {
  url: string;
  /** The latest messages, which a frame may still answer. A refusal may follow an echo. */
  sent: { exchange: Exchange; message: SocketMessage }[];
}

const MOST_OPEN = 20;
const REFUSAL_WITHIN_MS = 5000;
const TEXT_OPCODE = 1;
const announcement = z.object({
  ambient: z.boolean(),
  /** The gate's question, which sends nothing yet. */
  asks: z.undefined().optional(),
  lost: z.object({ url: z.string(), text: z.string().optional() }).optional(),
});

const frameOf = ({ opcode, payloadData }: Protocol.Network.WebSocketFrame): Frame =>
  opcode === TEXT_OPCODE ? payloadData : Buffer.from(payloadData, "base64");

/** Leaves out keep-alives, presence and the like. */
export function recordMessages(url: string, frame: Frame, ambient: boolean, journal: Journal): Socket["sent"] {
  if (isDevServerChannel(url)) return [];
  const text = String(frame);
  return messagesIn(url, frame)
    .filter(({ isControl }) => !isControl)
    .map((message) => {
      const request = {
        step: journal.step,
        method: "SEND",
        url,
        type: "WebSocket",
        operation: message.name,
        onlyReads: message.isRead || undefined,
        bodyHash: hashOf(text),
        carries: typingIn(text, journal),
        ambient: ambient || undefined,
        startedAt: Date.now(),
      };
      return { exchange: begin(request, journal), message };
    });
}

export function followSockets(session: Session, journal: Journal, page: { url: string }): void {
  const sockets = new Map<string, Socket>();
  let isNextAmbient = false;

  const record = (url: string, frame: Frame, ambient: boolean) => recordMessages(url, frame, ambient, journal);

  session.on("Runtime.bindingCalled", ({ name, payload }) => {
    const { ambient = false, lost } = (name === SOCKET_SEND && announcement.safeParse(jsonIn(payload)).data) || {};
    if (name === SOCKET_SEND) isNextAmbient = ambient && !lost;
    for (const { exchange } of lost ? record(lost.url, lost.text ?? Uint8Array.of(255), ambient) : [])
      end(exchange, journal, { networkError: "the socket was closed, and nothing was sent" });
  });
  session.on("Network.webSocketCreated", ({ requestId, url }) => sockets.set(requestId, { url, sent: [] }));
  session.on("Network.webSocketHandshakeResponseReceived", ({ requestId }) => {
    journal.openSockets.add(requestId);
    journal.wake();
  });
  session.on("Network.webSocketFrameSent", ({ requestId, response }) => {
    // Chromium does not name a socket that was opened before we came.
    const socket = sockets.get(requestId) ?? { url: `ws://${URL.parse(page.url)?.host || "unknown"}/`, sent: [] };
    sockets.set(requestId, socket);
    socket.sent.push(...record(socket.url, frameOf(response), isNextAmbient));
    isNextAmbient = false;
    for (const { exchange } of socket.sent.splice(0, socket.sent.length - MOST_OPEN)) journal.inFlight.delete(exchange);
  });
  session.on("Network.webSocketFrameReceived", ({ requestId, response }) => {
    const socket = sockets.get(requestId);
    if (!socket?.sent.length) return;
    const frame = frameOf(response);
    const oldestOpen = socket.sent.find(({ exchange }) => !exchange.ending)?.exchange;
    for (const { exchange, message } of socket.sent) {
      const said = message.endingIn(frame);
      const ending = said?.state === "accepted" && said.inTurn && exchange !== oldestOpen ? undefined : said;
      if (ending) end(exchange, journal, { ending, endedAt: exchange.endedAt ?? Date.now() });
      else if (!exchange.ending) exchange.heardBack = true;
    }
    socket.sent = socket.sent.filter(({ exchange }) => mayYetBeAnswered(exchange, journal));
    journal.wake();
  });
  session.on("Network.webSocketClosed", ({ requestId }) => {
    journal.openSockets.delete(requestId);
    for (const { exchange } of sockets.get(requestId)?.sent ?? [])
      if (!exchange.endedAt)
        end(exchange, journal, { networkError: exchange.heardBack ? undefined : "the socket closed first" });
    sockets.delete(requestId);
  });
}

function mayYetBeAnswered(exchange: Exchange, { inFlight }: Journal): boolean {
  const { ending, endedAt = Date.now(), startedAt, step } = exchange;
  if (ending) return !isFailure(ending) && Date.now() - endedAt < REFUSAL_WITHIN_MS;
  const isStale = step < 0 && Date.now() - startedAt > REFUSAL_WITHIN_MS;
  if (isStale) inFlight.delete(exchange);
  return !isStale;
}
