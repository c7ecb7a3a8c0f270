import type { Ending, Frame, SocketMessage } from "../types.ts";
import { itemsOf, jsonIn } from "../values.ts";
import { mqtt, stomp } from "./brokers.ts";
import { actionCable, graphqlSocket, meteor, phoenix, rpcSocket, shareDb } from "./calls.ts";
import { answerAmong, LARGEST_FRAME, type Message, MOST_MESSAGES, type Packet, packetOf } from "./decoder.ts";
import { plainMessages } from "./plain.ts";
import { signalR } from "./signalr.ts";
import { socketIo } from "./socket-io.ts";
import { yjs } from "./yjs.ts";

/** The first that knows a frame reads it. */
const DECODERS = [socketIo, signalR, graphqlSocket, meteor, rpcSocket, shareDb, phoenix, actionCable, stomp, yjs, mqtt];
const SOCKJS = /\/\d{3}\/\w{8}\/(?:websocket|xhr_send)(?:\?|$)/;

function decode(url: string, sent: Packet): { protocol: string; messages: Message[] } {
  for (const { protocol, messages: read } of DECODERS) {
    const messages = read(sent, url);
    if (messages) return { protocol, messages };
  }
  return { protocol: "websocket", messages: plainMessages(sent) };
}

/** SockJS sends a list of texts, and receives one behind an "a". */
const inSockJs = (list: unknown): Packet[] =>
  itemsOf(list)
    .slice(0, MOST_MESSAGES)
    .flatMap((text) => (typeof text === "string" ? [packetOf(text)] : []));

/** Each frame that arrives is offered to every open message, and is parsed once. */
let latest: { frame: Frame; packets: Packet[] } | undefined;

function packetsIn(frame: Frame): Packet[] {
  if (latest?.frame !== frame) {
    const lists = typeof frame === "string" && frame.startsWith('a["') ? frame.split("\n", MOST_MESSAGES) : [];
    const wrapped = lists.flatMap((line) => inSockJs(jsonIn(line.slice(1))));
    latest = { frame, packets: wrapped.length > 0 ? wrapped : [packetOf(frame)] };
  }
  return latest.packets;
}

function follow(protocol: string, message: Message): SocketMessage {
  let isAccepted = false;
  function endingIn(frame: Frame): Ending | undefined {
    const ending = message.isControl ? undefined : answerAmong(packetsIn(frame), message.endingIn);
    // An error that names no message is about one that is still open.
    if (isAccepted && ending?.state !== "refused") return undefined;
    isAccepted = ending?.state === "accepted";
    return ending;
  }
  return { ...message, protocol, endingIn };
}

/** `sent` is a frame, or the body of a `polling` request, whose answers are the bodies of the polls that follow. */
export function messagesIn(url: string, sent: Frame): SocketMessage[] {
  const unread = { protocol: "websocket", isRead: false, isControl: false, endingIn: () => undefined };
  if (sent.length > LARGEST_FRAME) return [unread];
  const packet = packetOf(sent);
  const isWrapped = SOCKJS.test(url) || /^\["(?:\{\\"msg\\"|[A-Z]+\\n|\\n"\]$)/.test(packet.text);
  const wrapped = isWrapped ? inSockJs(packet.json) : [];
  const all = (wrapped.length > 0 ? wrapped : [packet]).flatMap((each) => {
    const { protocol, messages } = decode(url, each);
    return messages.map((message) => follow(protocol, message));
  });
  // What lies past the bound may be a write.
  return all.length < MOST_MESSAGES ? all : [...all.slice(0, MOST_MESSAGES), unread];
}
