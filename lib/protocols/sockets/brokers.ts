// Message brokers. A receipt says that the broker has the message, which is all that these protocols can say.
import { ACCEPTED, failed, refused } from "../endings.ts";
import type { Ending } from "../types.ts";
import { bufferOf, nameOf, sizedAt, textOf } from "../values.ts";
import {
  answerAmong,
  CONTROL,
  LARGEST_FRAME,
  type Message,
  MOST_MESSAGES,
  packetOf,
  type SocketDecoder,
  write,
} from "./decoder.ts";
import { plainMessages } from "./plain.ts";

function stompFrame(text: string): { command?: string; header(name: string): string | undefined; body: string } {
  const [head = "", command] = /^([A-Z]+)\r?\n(?:[^\r\n]+\r?\n){0,50}\r?\n/.exec(text.slice(0, 10_000)) ?? [];
  const header = (name: string) => new RegExp(`^${name}:(.*)`, "m").exec(head)?.[1];
  return { command, header, body: text.slice(head.length).split("\0", 1)[0] ?? "" };
}

export const stomp: SocketDecoder = {
  protocol: "stomp",
  messages({ text }) {
    const sent = stompFrame(text);
    if (!sent.command || !text.includes("\0")) return undefined;
    if (sent.command !== "SEND" && sent.command !== "COMMIT") return [CONTROL];
    const [receipt, [content]] = [sent.header("receipt"), plainMessages(packetOf(sent.body))];
    const endingIn: Message["endingIn"] = (received) => {
      const { command, header, body } = stompFrame(received.text);
      const isOwn = receipt !== undefined && header("receipt-id") === receipt;
      if (command === "ERROR") return (isOwn ? refused : failed)(header("message") ?? body);
      if (command === "MESSAGE") return content?.endingIn(packetOf(body));
      return isOwn ? ACCEPTED : undefined;
    };
    return [write(nameOf(sent.header("destination")), endingIn)];
  },
};

const [PUBLISH, PUBACK, PUBREC] = [3, 4, 5];

interface MqttPacket {
  type: number;
  qos: number;
  body: Buffer;
}

/** The whole packets, and the start of the next. */
function mqttPackets(bytes: Uint8Array): { packets: MqttPacket[]; rest: Uint8Array } {
  const packets: MqttPacket[] = [];
  let start = 0;
  for (let next = sizedAt(bytes, 1); next && packets.length < MOST_MESSAGES; next = sizedAt(bytes, start + 1)) {
    const first = bytes[start] ?? 0;
    packets.push({ type: first >> 4, qos: (first >> 1) & 3, body: bufferOf(next.content) });
    start = next.end;
  }
  return { packets, rest: bytes.subarray(start) };
}

function published({ qos, body }: MqttPacket): { topic: string; id: Buffer; payload: Buffer } | undefined {
  const end = body.length < 2 ? 0 : 2 + body.readUInt16BE();
  if (end <= 2 || end > body.length) return undefined;
  const start = qos > 0 ? end + 2 : end;
  return { topic: textOf(body.subarray(2, end)), id: body.subarray(end, start), payload: body.subarray(start) };
}

function mqttMessage(packet: MqttPacket): Message {
  const sent = packet.type === PUBLISH ? published(packet) : undefined;
  if (!sent) return CONTROL;
  const endingIn = (received: MqttPacket): Ending | undefined => {
    const { type, body } = received;
    const echo = type === PUBLISH ? published(received) : undefined;
    if (echo) return echo.topic === sent.topic && echo.payload.equals(sent.payload) ? ACCEPTED : undefined;
    if ((type !== PUBACK && type !== PUBREC) || packet.qos === 0 || !body.subarray(0, 2).equals(sent.id))
      return undefined;
    const reason = body[2] ?? 0;
    return reason < 0x80 ? ACCEPTED : refused(`Reason code ${reason}`);
  };
  // A broker may spread one packet over several frames.
  let begun: Uint8Array = new Uint8Array();
  return write(nameOf(sent.topic), ({ bytes }) => {
    if (!bytes) return undefined;
    const { packets, rest } = mqttPackets(Buffer.concat([begun, bytes]));
    begun = rest.length < LARGEST_FRAME ? rest : new Uint8Array();
    return answerAmong(packets, endingIn);
  });
}

/** Other binary protocols must not pass for this one, whose control packets would hide their writes. */
function isClientPacket(packet: MqttPacket): boolean {
  const { type, qos, body } = packet;
  if (type === PUBLISH) return qos < 3 && /^[^\p{Cc}\ufffd]+$/u.test(published(packet)?.topic ?? "");
  if (type === 1) return body.subarray(2, 4).toString() === "MQ";
  if (type === 8 || type === 10) return qos === 1 && body.length > 4 && (body[2] === 0 || body[3] === 0);
  return type >= 4 && type <= 7 ? body.length === 2 : (type === 12 || type === 14) && qos === 0 && body.length === 0;
}

export const mqtt: SocketDecoder = {
  protocol: "mqtt",
  messages({ bytes }) {
    const { packets, rest } = mqttPackets(bytes ?? new Uint8Array());
    return packets.length > 0 && rest.length === 0 && packets.every(isClientPacket)
      ? packets.map(mqttMessage)
      : undefined;
  },
};
