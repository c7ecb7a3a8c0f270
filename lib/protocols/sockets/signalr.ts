import { Decoder } from "@msgpack/msgpack";
import { failed, refused, UNREADABLE } from "../endings.ts";
import { endingOfResult } from "../json.ts";
import type { Ending } from "../types.ts";
import { type Fields, fieldsOf, isFields, itemsOf, jsonIn, nameOf, sizedAt, stringOf } from "../values.ts";
import {
  answerAmong,
  CONTROL,
  type Message,
  MOST_MESSAGES,
  type Packet,
  type SocketDecoder,
  write,
} from "./decoder.ts";
import { echoOf } from "./echo.ts";
import { isControl } from "./plain.ts";

const [INVOCATION, COMPLETION, STREAM_INVOCATION, CLOSE] = [1, 3, 4, 7];
/** What Blazor's script tells its server besides events. */
const BLAZOR_CONTROL =
  /^(?:OnRenderCompleted|OnLocationChang(?:ed|ing)|EndInvokeJSFromDotNet|(?:Start|Connect|Resume|Pause)Circuit|UpdateRootComponents|ReceiveByteArray|ReceiveJSDataChunk)$/;

const messagePack = new Decoder({ maxArrayLength: 100_000, maxMapLength: 100_000 });

/** In MessagePack, a message is a list of the fields that JSON names. */
function unpack(bytes: Uint8Array): Fields | undefined {
  if (((bytes[0] ?? 0) & 0xf0) !== 0x90) return undefined;
  try {
    const [type, second, invocationId, fourth, fifth] = itemsOf(messagePack.decode(bytes));
    if (type === COMPLETION) return { type, invocationId, [fourth === 1 ? "error" : "result"]: fifth };
    return type === CLOSE ? { type, error: second } : { type, invocationId, target: fourth, arguments: fifth };
  } catch {
    return undefined;
  }
}

/** Nothing unless the whole frame is of this protocol. */
function hubMessagesIn({ text, bytes = new Uint8Array() }: Packet): Fields[] | undefined {
  if (text.startsWith("{") && text.endsWith("\x1e"))
    return text.slice(0, -1).split("\x1e", MOST_MESSAGES).map(jsonIn).filter(isFields);
  const messages: Fields[] = [];
  for (let start = 0; start < bytes.length && messages.length < MOST_MESSAGES; ) {
    const next = sizedAt(bytes, start);
    const message = next && unpack(next.content);
    if (!next || typeof message?.type !== "number") return undefined;
    messages.push(message);
    start = next.end;
  }
  return messages.length > 0 ? messages : undefined;
}

/** Blazor sends the page's events to the server, which handles them and sends what to draw. */
function blazorEvent([callId, , method, , details]: unknown[]): Message {
  const event = itemsOf(jsonIn(stringOf(details) ?? ""))[0];
  const endingIn = ({ target, arguments: values }: Fields): Ending | undefined => {
    const [first, isDone, result] = itemsOf(values);
    if (target === "JS.Error") return failed(stringOf(first));
    if (target !== "JS.EndInvokeDotNet" || first !== callId) return undefined;
    return isDone ? UNREADABLE : failed(stringOf(result));
  };
  return write(nameOf(fieldsOf(event).eventName ?? method), (received) =>
    answerAmong(hubMessagesIn(received) ?? [], endingIn),
  );
}

function messageOf({ type, invocationId, target, arguments: values }: Fields): Message {
  const said = { kind: nameOf(target), value: values };
  if ((type !== INVOCATION && type !== STREAM_INVOCATION) || BLAZOR_CONTROL.test(said.kind ?? "") || isControl(said))
    return CONTROL;
  if (target === "BeginInvokeDotNetFromJS") return blazorEvent(itemsOf(values));
  const echo = echoOf(said);
  const endingIn = (reply: Fields): Ending | undefined => {
    const error = stringOf(reply.error);
    if (reply.type === CLOSE) return error ? failed(error) : undefined;
    if (!invocationId)
      return reply.type === INVOCATION ? echo({ kind: nameOf(reply.target), value: reply.arguments }) : undefined;
    if (reply.type !== COMPLETION || reply.invocationId !== invocationId) return undefined;
    // A hub refuses with a HubException. Of any other, the server says only that it was unexpected.
    if (error)
      return (/^An unexpected error[^:]*$/.test(error) ? failed : refused)(error.replace(/^[^:]*HubException: /, ""));
    return endingOfResult(reply.result, { verb: said.kind, json: values });
  };
  return write(said.kind, (received) => answerAmong(hubMessagesIn(received) ?? [], endingIn));
}

export const signalR: SocketDecoder = {
  protocol: "signalr",
  messages(sent) {
    const messages = hubMessagesIn(sent);
    return messages?.length ? messages.map(messageOf) : undefined;
  },
};
