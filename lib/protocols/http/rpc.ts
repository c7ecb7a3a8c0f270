// Remote procedure calls.
import { unescape as unescapeText } from "node:querystring";
import { ACCEPTED, endingOfAll, failed, refused, UNREADABLE } from "../endings.ts";
import { endingOfError } from "../json.ts";
import { endingOfReply, endingOfTrpc, withoutSuperjson } from "../rpc.ts";
import { wordsInMarkup } from "../text.ts";
import type { Ending } from "../types.ts";
import {
  assemble,
  at,
  bufferOf,
  fieldsOf,
  isFields,
  itemsOf,
  jsonIn,
  nameOf,
  namesOf,
  oneOrMany,
  stringOf,
  textOf,
} from "../values.ts";
import { type Answer, type Decoder, documentsIn } from "./decoder.ts";

export const jsonRpc: Decoder = {
  protocol: "json-rpc",
  operation({ json }) {
    const calls = oneOrMany(json).map(fieldsOf);
    if (
      calls.length === 0 ||
      !calls.every(({ jsonrpc, method, params, id }) => method && (jsonrpc || (params && id !== undefined)))
    )
      return undefined;
    // Odoo calls every method "call", and names the real one in its parameters.
    return {
      name: namesOf(calls.map(({ method, params }) => (method === "call" && at(params, "method")) || method)),
      isRead: false,
    };
  },
  ending(call, answer) {
    if (call.protocol !== "json-rpc") return undefined;
    const replies = documentsIn(answer)
      .flatMap(oneOrMany)
      .map(fieldsOf)
      .filter((reply) => "result" in reply || "error" in reply);
    const asked = oneOrMany(call.json).filter((each) => at(each, "id") !== undefined);
    if (replies.length === 0)
      return answer.status < 400 && asked.length > 0 && answer.json === undefined ? UNREADABLE : undefined;
    const endings = replies.map((reply) => endingOfReply(reply, call));
    return endingOfAll(replies.length < asked.length && replies[0]?.id !== null ? [...endings, UNREADABLE] : endings);
  },
};

const XML_START = 20_000;

export const xmlRpc: Decoder = {
  protocol: "xml-rpc",
  operation({ text }) {
    const start = text.slice(0, XML_START);
    if (!/^\s*</.test(start)) return undefined;
    const name = /<methodName>([^<]*)|<(?:[\w-]+:)?Envelope\b.*?<(?:[\w-]+:)?Body\b[^<>]*>\s*<(?:[\w-]+:)?(\w+)/s.exec(
      start.slice(0, 4000),
    );
    return name ? { name: nameOf(name[1] ?? name[2]), isRead: false } : undefined;
  },
  ending(_, { text }) {
    const start = text.slice(0, XML_START);
    if (!/^\s*(?:<\?xml[^>]*>\s*)?<(?:methodResponse|(?:[\w-]+:)?Envelope)\b/.test(start)) return undefined;
    const fault = /<(?:[\w-]+:)?fault\b.*|<name>faultCode<.*/is.exec(start)?.[0];
    if (!fault) return /<(?:[\w-]+:)?(?:error|success>false)|<boolean>0</i.test(start) ? UNREADABLE : ACCEPTED;
    const words =
      /(?:faultstring|Reason)(?:<\/name)?>(?:\s*<[^<>]*>){0,3}([^<]+)/i.exec(fault)?.[1] ?? wordsInMarkup(fault);
    return /[>:](?:Server|Receiver)</.test(fault) ? failed(words) : refused(words);
  },
};

/** In a stream, each line settles a promise that an earlier one names: `[id, 0 or 1, [[value], ...[key, 0, id]]]`. */
function repliesInStream([head, ...lines]: unknown[]): unknown[] {
  const settled = new Map(lines.map(itemsOf).map(([id, state, value]) => [id, { state, value }]));
  const rebuild = (encoded: unknown, part: (id: unknown) => unknown) => {
    const [[value] = [], ...promises] = itemsOf(encoded).map(itemsOf);
    const [key, , id] = promises[0] ?? [];
    if (key === null) return part(id);
    return {
      ...fieldsOf(value),
      ...Object.fromEntries(promises.map(([name, , inner]) => [stringOf(name), part(inner)])),
    };
  };
  const replies = assemble(head, (key, part) => {
    if (key === head) return Object.values(fieldsOf(head)).map((encoded) => rebuild(encoded, part));
    const { state, value } = settled.get(key) ?? {};
    // A stream that broke off never settles it.
    if (state !== 0) return state === 1 ? { error: value } : false;
    return itemsOf(value).length > 1 ? rebuild(value, part) : itemsOf(itemsOf(value)[0])[0];
  });
  return itemsOf(replies);
}

export const trpc: Decoder = {
  protocol: "trpc",
  operation({ method, path, query, headers }) {
    const isBatch = query.get("batch") === "1" && (method !== "GET" || query.has("input"));
    if (!/\/trpc\//.test(path) && !headers["trpc-accept"] && !isBatch) return undefined;
    return { name: namesOf(path.slice(path.lastIndexOf("/") + 1).split(/,|%2C/i)), isRead: method === "GET" };
  },
  ending(call, answer) {
    if (call.protocol !== "trpc") return undefined;
    const isStream =
      answer.json === undefined || (isFields(answer.json) && "0" in fieldsOf(withoutSuperjson(answer.json)));
    const replies = isStream ? repliesInStream(documentsIn(answer).map(withoutSuperjson)) : oneOrMany(answer.json);
    if (!isStream && !replies.every((reply) => at(reply, "result") ?? at(reply, "error"))) return undefined;
    return replies.length > 0 ? endingOfAll(replies.map((reply) => endingOfTrpc(reply, call))) : undefined;
  },
};

const STREAM_TYPE = /^application\/(?:grpc-web|connect\+)/;
/** Cancelled, unknown, deadline exceeded, internal, unavailable and data loss: the call may have been carried out. */
const OPEN_CODES = ["1", "2", "4", "13", "14", "15"];

/** Each message has a byte of flags and four of length. The last has a flag set, and tells how the call ended. */
function trailerOf({ type, bytes, text }: Answer): string | undefined {
  // As text, each piece is padded by itself.
  const pieces = () => Buffer.concat(text.split(/(?<==)(?!=)/, 50_000).map((piece) => Buffer.from(piece, "base64")));
  const body = type.includes("web-text") ? pieces() : bufferOf(bytes ?? new Uint8Array());
  for (let start = 0; start + 5 <= body.length; start += 5 + body.readUInt32BE(start + 1))
    if (body.readUInt8(start) & 0x82) return textOf(body.subarray(start + 5));
  return undefined;
}

function endingOfGrpc(answer: Answer): Ending {
  const trailer = trailerOf(answer) ?? "";
  const end = jsonIn(trailer);
  if (isFields(end)) return end.error ? endingOfError(end.error) : ACCEPTED;
  const field = (name: string) => answer.headers[name] ?? new RegExp(`^${name}: ?(.*)`, "im").exec(trailer)?.[1];
  const status = field("grpc-status");
  if (status === undefined || status === "0") return status ? ACCEPTED : UNREADABLE;
  return (OPEN_CODES.includes(status) ? failed : refused)(
    unescapeText(field("grpc-message") ?? `grpc-status: ${status}`),
  );
}

export const grpc: Decoder = {
  protocol: "grpc",
  operation: ({ type, headers, path }) =>
    STREAM_TYPE.test(type) || headers["connect-protocol-version"]
      ? { name: nameOf(path.slice(path.lastIndexOf("/") + 1)), isRead: false }
      : undefined,
  ending(call, answer) {
    if (STREAM_TYPE.test(answer.type) || answer.headers["grpc-status"]) return endingOfGrpc(answer);
    return call.protocol === "grpc" && answer.type === "application/proto" ? ACCEPTED : undefined;
  },
};
