import { endingOfJson } from "../json.ts";
import type { Frame, SocketMessage } from "../types.ts";
import { fieldsOf, jsonIn, stringOf, textOf } from "../values.ts";

const KEEP_ALIVE = /^\W*(?:\d|(?:type\W+)?(?:ping|pong|heartbeat))?\W*$/i;

export function plainMessage(sent: Frame): SocketMessage {
  const text = textOf(sent);
  const { id, method, type, op } = fieldsOf(jsonIn(text));
  return {
    protocol: "websocket",
    name: stringOf(method) ?? stringOf(type) ?? stringOf(op),
    isRead: false,
    isControl: text.length < 40 && KEEP_ALIVE.test(text),
    endingIn(frame) {
      const received = textOf(frame);
      const json = jsonIn(received);
      return received === text || (id !== undefined && fieldsOf(json).id === id) ? endingOfJson(json) : undefined;
    },
  };
}
