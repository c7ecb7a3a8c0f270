// A socket of no known protocol. An answer has the id of what was sent, or echoes it.
import { ACCEPTED, failed, isFailure } from "../endings.ts";
import { endingOfJson, wordsIn } from "../json.ts";
import type { Ending } from "../types.ts";
import { bufferOf, type Fields, fieldsOf, isFields, nameOf } from "../values.ts";
import { answerAmong, CONTROL, type Message, MOST_MESSAGES, type Packet, write } from "./decoder.ts";
import { echoOf, echoOfText, hasContent, isPresence, KIND_FIELDS, type Said } from "./echo.ts";

const KEEP_ALIVE = /^(?:\{\}|\s{0,2}|["_]{0,2}(?:ping|pong|heart_?beat|keep[_-]?alive)["_]{0,2})$/i;
/** These are the socket's own business only when they hold nothing else: a newsletter is subscribed to as well. */
const JOINING = /^(?:(?:un)?subscribe|(?:join|leave)(?:[_-]?room)?|hello|auth(?:enticate)?|connection_init)$/i;
const ID_FIELDS =
  /^(?:id|(?:req(?:uest)?|msg|message|call(?:back)?|correlation|client|tx|mutation)_?id|[cmr]id|ref|seq|nonce)$/i;
/** These name the message that is answered, and nothing else. */
const REPLY_FIELDS = /^(?:(?:in_?)?(?:reply|response)_?to|seq_reply|ack(?:_?id)?|rid)$/i;
const RESULT_FIELDS = /^(?:result|ok|success|status|response)$/i;
const REPLY_KINDS = /(?:^|[^a-z])(?:ack\w*|ok|result|reply|response|success|done|saved|confirm\w*)$/i;
const UNFINISHED = /^(?:pending|queued|received|progress|processing|started|running)$/i;

export const kindOf = (value: unknown): string | undefined =>
  KIND_FIELDS.map((name) => nameOf(fieldsOf(value)[name])).find(Boolean) ??
  (Array.isArray(value) ? nameOf(value[0]) : undefined);

export const isControl = ({ kind = "", value }: Said): boolean =>
  isPresence(kind) || (kind !== "" && (KEEP_ALIVE.test(kind) || JOINING.test(kind)) && !hasContent(value));

/** An error that names no message is told only to the page that caused it, but may be about another. */
export const strayError = ({ kind = "", value }: Said): Ending | undefined =>
  /^(?:\w{0,40}[.:_-])?(?:error|exception)$/i.test(kind) ? failed(wordsIn(value)) : undefined;

const idsIn = (value: unknown): [string, unknown][] =>
  Object.entries(fieldsOf(value)).filter(
    ([name, id]) => ID_FIELDS.test(name) && (typeof id === "number" || (typeof id === "string" && id)),
  );

/** A frame with the same id may also be a record's next state, a numbered event, or news of progress. */
function isReply(received: Fields, kind = ""): boolean {
  if ([kind, received.status].some((each) => typeof each === "string" && UNFINISHED.test(each))) return false;
  const names = Object.keys(received);
  const isBare = names.every(
    (name) => ID_FIELDS.test(name) || REPLY_FIELDS.test(name) || /^(?:data|payload)$/.test(name),
  );
  return isBare || REPLY_KINDS.test(kind) || names.some((name) => RESULT_FIELDS.test(name) || REPLY_FIELDS.test(name));
}

/** Makes the test of whether a received value answers this one. */
export function answerTo(value: unknown, kind = kindOf(value)): (received: unknown) => Ending | undefined {
  const [ids, echo] = [idsIn(value).slice(0, 5), echoOf({ kind, value })];
  return (each) => {
    const received = { kind: kindOf(each), value: each };
    if (isPresence(received.kind)) return undefined;
    const fields = Object.entries(fieldsOf(each));
    const hasId = ids.some(([own, id]) =>
      fields.some(([name, other]) => other === id && (name === own || REPLY_FIELDS.test(name))),
    );
    if (hasId) {
      const ending = endingOfJson(each, { verb: kind, json: value });
      return isFailure(ending) || isReply(fieldsOf(each), received.kind) ? ending : echo(received);
    }
    const isForAnother = ids.length > 0 && idsIn(each).some(([name]) => ids.some(([own]) => own === name));
    const isBareError = isFields(each) && each.error && received.kind === undefined;
    return (
      echo(received) ?? (isForAnother ? undefined : strayError(isBareError ? { kind: "error", value: each } : received))
    );
  };
}

/** A frame may be a list of messages, or one message that is a list. */
const valuesIn = (json: unknown): unknown[] =>
  Array.isArray(json) && json.length > 0 && json.every(isFields) ? json.slice(0, MOST_MESSAGES) : [json];

function jsonMessage(value: unknown): Message {
  const kind = kindOf(value);
  if (isControl({ kind, value: Array.isArray(value) ? value.slice(1) : value })) return CONTROL;
  const answers = answerTo(value, kind);
  return write(kind, ({ json }) => answerAmong(valuesIn(json), answers));
}

function binaryMessage(sent: Buffer): Message {
  const isEcho = (received: Buffer) => (sent.length > 3 ? received.includes(sent) : received.equals(sent));
  return write(undefined, ({ bytes }) => (bytes && isEcho(bufferOf(bytes)) ? ACCEPTED : undefined));
}

export function plainMessages({ text, json, bytes }: Packet): Message[] {
  if (bytes?.length && text === "") return [binaryMessage(bufferOf(bytes))];
  if (KEEP_ALIVE.test(text)) return [CONTROL];
  if (typeof json === "object" && json !== null) return valuesIn(json).map(jsonMessage);
  if (bytes) return [binaryMessage(bufferOf(bytes))];
  const answers = answerTo(json ?? text);
  const endingIn = (received: Packet) =>
    typeof received.json === "object" ? answerAmong(valuesIn(received.json), answers) : echoOfText(text, received.text);
  return [write(undefined, endingIn)];
}
