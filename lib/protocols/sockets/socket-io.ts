import { ACCEPTED, endingOfAll, isFailure } from "../endings.ts";
import { endingOfResult } from "../json.ts";
import { itemsOf, jsonIn, nameOf } from "../values.ts";
import { answerAmong, CONTROL, type Message, MOST_MESSAGES, type SocketDecoder, write } from "./decoder.ts";
import { echoOf } from "./echo.ts";
import { isControl, strayError } from "./plain.ts";

/** A message of Engine.IO that is an event or its acknowledgement: attachments, a namespace and an id may follow. */
const HEAD = /^4([2356])(?:\d+-)?(\/[^,]*,)?(\d*)(?=\[)/;

interface Event {
  isAck: boolean;
  namespace?: string;
  id?: string;
  values: unknown[];
}

function eventIn(text: string): Event | undefined {
  const [head, type, namespace, id] = HEAD.exec(text) ?? [];
  return head
    ? { isAck: type === "3" || type === "6", namespace, id, values: itemsOf(jsonIn(text.slice(head.length))) }
    : undefined;
}

/** A poll holds several, which version 3 of Engine.IO puts behind their lengths. */
function packetsIn(text: string): string[] {
  if (!/^\d+:\d/.test(text)) return text.split("\x1e", MOST_MESSAGES);
  const packets: string[] = [];
  for (let rest = text, head = /^\d+:/.exec(rest); head && packets.length < MOST_MESSAGES; head = /^\d+:/.exec(rest)) {
    const end = head[0].length + Number.parseInt(head[0], 10);
    packets.push(rest.slice(head[0].length, end));
    rest = rest.slice(end);
  }
  return packets;
}

const saidIn = ({ values: [kind, ...rest] }: Event) => ({
  kind: nameOf(kind),
  value: rest.length === 1 ? rest[0] : rest,
});

function messageOf(sent?: Event): Message {
  if (!sent || sent.isAck || isControl(saidIn(sent))) return CONTROL;
  const said = saidIn(sent);
  const echo = echoOf(said);
  const endingIn = (received?: Event) => {
    if (!received || received.namespace !== sent.namespace) return undefined;
    if (!received.isAck) return strayError(saidIn(received)) ?? (sent.id ? undefined : echo(saidIn(received)));
    if (!sent.id || received.id !== sent.id) return undefined;
    const endings = received.values
      .slice(0, 5)
      .map((value) => endingOfResult(value, { verb: said.kind, json: said.value }));
    return endings.find(isFailure) ?? endingOfAll([ACCEPTED, ...endings]);
  };
  return write(said.kind, ({ text }) => answerAmong(packetsIn(text).map(eventIn), endingIn));
}

export const socketIo: SocketDecoder = {
  protocol: "socket.io",
  messages({ text, bytes }, url) {
    const isKnown = /[?&]EIO=/.test(url);
    // A binary frame is an attachment of the event before it.
    if (bytes) return isKnown ? [CONTROL] : undefined;
    // The address of a socket that was opened before we came is not known.
    return isKnown || HEAD.test(text) || /^(?:[23]|2probe)$/.test(text)
      ? packetsIn(text).map(eventIn).map(messageOf)
      : undefined;
  },
};
