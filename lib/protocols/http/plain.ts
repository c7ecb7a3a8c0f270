// HTTP itself: methods, redirects, and bodies with no envelope.
import { ACCEPTED, endingOfAll, failed, HANDSHAKE, isFailure, refused, UNREADABLE } from "../endings.ts";
import { endingOfJson, wordsIn } from "../json.ts";
import { endingOfText, isMarkup } from "../text.ts";
import type { Ending, Operation } from "../types.ts";
import { at, fieldsOf, jsonIn, leavesOf, nameOf, oneOrMany, stringOf } from "../values.ts";
import { type Answer, type Call, documentsIn, redirected, type Sent } from "./decoder.ts";

const SAFE_METHODS = /^(?:GET|HEAD|OPTIONS|QUERY|PROPFIND|REPORT|SEARCH)$/i;
/** The fields by which one address serves many operations. */
const NAMING_FIELDS = ["action", "_action", "intent", "cmd", "do", "op", "route", "method"];
/** A script cannot see a redirect, so frameworks put one that their script is to follow in a header. */
const REDIRECT_HEADERS = [
  "hx-redirect",
  "hx-location",
  "x-action-redirect",
  "x-remix-redirect",
  "x-inertia-location",
  "x-inertia-redirect",
];
const REDIRECT_FIELDS = /^redirect(?:_?(?:ur[il]|to))?$/i;
const STREAMS = /event-stream|ndjson|jsonl|json-seq/;
const PLAIN_TYPES = /^(?:text\/(?:plain|html|xml)|application\/(?:json|xml|octet-stream)|)$/;

export function plainOperation({ method, headers, query, form, json }: Sent): Operation {
  const field = (name: string) => query.get(name) ?? form?.get(name) ?? stringOf(at(json, name));
  const override = headers["x-http-method-override"] ?? headers["x-http-method"] ?? field("_method");
  const name = [...NAMING_FIELDS.map(field), headers["x-amz-target"], override?.toUpperCase()]
    .map(nameOf)
    .find(Boolean);
  // Only a POST stands in for another method that is safe.
  const methods = override === undefined ? [method] : method === "POST" ? [override] : [method, override];
  return { protocol: form ? "form" : "http", name, isRead: methods.every((each) => SAFE_METHODS.test(each)) };
}

export function redirectInHeaders({ headers }: Answer): string | undefined {
  const value = REDIRECT_HEADERS.map((name) => headers[name]).find(Boolean);
  return stringOf(at(jsonIn(value ?? ""), "path")) ?? value?.replace(/;(?:push|replace)$/, "");
}

export function endingOfHttpRedirect(call: Call, status: number, location: string): Ending {
  const ending = redirected(call, location);
  if (isFailure(ending)) return ending;
  if (status === 307 || status === 308) return HANDSHAKE;
  // A 301 turns a POST into a GET of the new address, and nothing has been done. Inertia's answer is the next page.
  if (status === 301 || call.headers["x-inertia"]) return UNREADABLE;
  return call.isNavigation || call.form || status === 303 ? ending : UNREADABLE;
}

export function plainEnding(call: Call, answer: Answer): Ending {
  const { status, bytes, text, json, type, headers } = answer;
  if (status >= 400) return refused(wordsOfErrorPage(answer));
  if (status < 200 || status >= 300) return status === 304 && call.isRead ? ACCEPTED : UNREADABLE;
  if (!bytes) return [201, 204, 205].includes(status) || headers["content-length"] === "0" ? ACCEPTED : UNREADABLE;
  // A file of translations or settings may well have a key "error".
  if (call.isRead && /\.(?!php|aspx?|do)\w+$/.test(call.path)) return ACCEPTED;
  if (json !== undefined) return endingOfBody(call, json);
  if (call.isRead) return UNREADABLE;
  if (STREAMS.test(type) || /^(?:[[{]|data:|event:)/.test(text)) return endingOfStream(call, answer);
  const ending = text === "" || PLAIN_TYPES.test(type) ? endingOfText(text, call.text) : UNREADABLE;
  if (ending.state === "unreadable") return status === 201 ? ACCEPTED : ending;
  return ending.state === "accepted" && text !== "" && /octet|json/.test(type) && status !== 201 ? UNREADABLE : ending;
}

function wordsOfErrorPage({ json, text, type }: Answer): string | undefined {
  if (json !== undefined) return wordsIn(json);
  const start = text.slice(0, 20_000);
  if (isMarkup(start)) return /<(?:title|(?:\w+:)?message)\b[^<>]{0,200}>([^<]+)/i.exec(start)?.[1];
  return /^(?:text\/(?:plain|html)|)$/.test(type) ? start : undefined;
}

function endingOfBody(call: Call, json: unknown): Ending {
  const ending = endingOfJson(json, call);
  if (ending.state !== "accepted" || call.isRead) return ending;
  const location = stringOf(Object.entries(fieldsOf(json)).find(([name]) => REDIRECT_FIELDS.test(name))?.[1]);
  if (location && !call.text.includes(location)) return redirected(call, location);
  // A form that comes back inside JSON is no more of an answer than one that comes as a page.
  const holdsForm = (item: unknown) =>
    leavesOf(item, "", 1).some(([, value]) => typeof value === "string" && value.includes("<form"));
  return oneOrMany(json).some(holdsForm) && !fieldsOf(json).id && fieldsOf(json).success !== true ? UNREADABLE : ending;
}

/** A stream's status is sent before its work is done. */
function endingOfStream(call: Call, answer: Answer): Ending {
  const event = /^event: ?error\r?\n(?:data: ?(.*))?/m.exec(answer.text);
  if (event) return failed(wordsIn(jsonIn(event[1] ?? "") ?? event[1]));
  const documents = documentsIn(answer);
  if (documents.length === 0) return UNREADABLE;
  // Only its ends are the server's own words. In between, a message is what the stream is about.
  const last = documents.length - 1;
  return endingOfAll(
    documents.map((each, index) => endingOfJson(each, { ...call, isRead: index > 0 && index < last })),
  );
}
