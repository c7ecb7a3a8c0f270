import type { Ending, Headers, HttpRequest, HttpResponse, Operation } from "../types.ts";
import { jsonIn, textOf } from "../values.ts";

/** Of a larger body, only the headers are read. */
const LARGEST_BODY = 8 * 1024 * 1024;

interface Body {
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

export interface Answer extends Omit<HttpResponse, "body">, Body {}

/** Each function gives nothing for what is not of its protocol. */
export interface Decoder {
  protocol: string;
  operation?(sent: Sent): Omit<Operation, "protocol"> | undefined;
  ending?(sent: Sent, answer: Answer, operation: Operation): Ending | undefined;
}

function bodyOf(headers: Headers, body?: Uint8Array): Body {
  const bytes = body && body.length <= LARGEST_BODY ? body : undefined;
  const text = textOf(bytes ?? "");
  return { type: headers["content-type"]?.split(";")[0]?.trim().toLowerCase() ?? "", bytes, text, json: jsonIn(text) };
}

export function parseRequest(request: HttpRequest): Sent {
  const url = URL.parse(request.url);
  const body = bodyOf(request.headers, request.body);
  const form =
    body.json === undefined && body.type === "application/x-www-form-urlencoded"
      ? new URLSearchParams(body.text)
      : undefined;
  return { ...request, ...body, path: url?.pathname ?? "", query: url?.searchParams ?? new URLSearchParams(), form };
}

export const parseResponse = (response: HttpResponse): Answer => ({
  ...response,
  ...bodyOf(response.headers, response.body),
});
