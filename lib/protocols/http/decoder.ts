import type { Asked } from "../json.ts";
import { endingOfRedirect } from "../redirects.ts";
import type { Ending, Headers, HttpRequest, HttpResponse, Operation } from "../types.ts";
import { jsonIn, textOf } from "../values.ts";

/** A larger body counts as one that could not be read. */
const LARGEST_BODY = 8 * 1024 * 1024;
const MOST_PARTS = 20_000;
/** What some servers put before JSON, so that it cannot be run as a script. */
const GUARD = /^(?:\)\]\}',?|for ?\(;;\);|while ?\(1\);)/;

interface Body {
  headers: Headers;
  /** The media type, without parameters. */
  type: string;
  /** Absent if it could not be read. */
  bytes?: Uint8Array;
  text: string;
  json: unknown;
}

export interface Sent extends Omit<HttpRequest, "body">, Body {
  path: string;
  query: URLSearchParams;
  /** The text fields, if it is a form. */
  form?: URLSearchParams;
}

/** A request that has been recognised. */
export interface Call extends Sent, Operation, Omit<Asked, keyof Sent | keyof Operation> {}

export interface Answer extends Omit<HttpResponse, "body">, Body {}

/** Each function gives nothing for what is not of its protocol. A status of 400 or more is applied afterwards. */
export interface Decoder {
  protocol: string;
  operation?(sent: Sent): Omit<Operation, "protocol"> | undefined;
  ending?(call: Call, answer: Answer): Ending | undefined;
}

function bodyOf({ headers, body }: HttpRequest | HttpResponse): Body {
  const bytes = body && body.length <= LARGEST_BODY ? body : undefined;
  const text = textOf(bytes ?? "");
  const type = headers["content-type"]?.split(";")[0]?.trim().toLowerCase() ?? "";
  return { headers, type, bytes, text, json: jsonIn(text.replace(GUARD, "")) };
}

/** The parts of a multipart body, each with its headers. */
export function partsOf({ headers, text }: Body): string[] {
  const boundary = /boundary="?([^";]+)/i.exec(headers["content-type"] ?? "")?.[1];
  return boundary
    ? `\n${text}`
        .split(`\n--${boundary}`, MOST_PARTS)
        .slice(1)
        .filter((part) => !part.startsWith("--"))
    : [];
}

/** What follows a block of headers. */
export function afterHeaders(part: string): string {
  const gap = /\n\r?\n/.exec(part);
  return gap ? part.slice(gap.index + gap[0].length).replace(/\r$/, "") : "";
}

function formOf(body: Body): URLSearchParams | undefined {
  if (body.type === "application/x-www-form-urlencoded" && body.json === undefined)
    return new URLSearchParams(body.text);
  if (body.type !== "multipart/form-data") return undefined;
  return new URLSearchParams(
    partsOf(body).flatMap((part) => {
      const name = /^content-disposition: *form-data; *name="([^"\n]*)"\r?$/im.exec(part.slice(0, 500))?.[1];
      return name ? [[name, afterHeaders(part)]] : [];
    }),
  );
}

export function parseRequest(request: HttpRequest): Sent {
  const [url, body] = [URL.parse(request.url), bodyOf(request)];
  const [path, query] = [url?.pathname ?? "", url?.searchParams ?? new URLSearchParams()];
  return { ...request, ...body, method: request.method.toUpperCase(), path, query, form: formOf(body) };
}

export const parseResponse = (response: HttpResponse): Answer => ({ ...response, ...bodyOf(response) });

/** The JSON values in an answer: one, or those of its events, parts or lines. */
export function documentsIn(answer: Answer): unknown[] {
  const { json, type, text } = answer;
  if (json !== undefined) return [json];
  const lines = () => text.split("\n").map((line) => line.replace(/^data: ?/, ""));
  const texts = type === "multipart/mixed" ? partsOf(answer).map(afterHeaders) : lines();
  // Failing to parse is slow, so give up on a text that only looks like JSON.
  let misses = 0;
  return texts.flatMap((each) => {
    if (misses > 100 || !/^\s*[[{]/.test(each)) return [];
    const value = jsonIn(each);
    if (value === undefined) misses++;
    return value === undefined ? [] : [value];
  });
}

export const redirected = ({ url, name, headers }: Call, location: string): Ending =>
  endingOfRedirect(location, { url, name, referer: headers.referer });
