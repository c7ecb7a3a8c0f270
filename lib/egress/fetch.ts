import { type IncomingHttpHeaders, type IncomingMessage, request } from "node:http";
import { isIP, type Socket } from "node:net";
import { unescape as unescaped } from "node:querystring";
import { connect as connectTls } from "node:tls";
import { before } from "../contract/deadline.ts";
import { ApiError } from "../contract/errors.ts";
import { endpointOf, labelOf, withoutBrackets } from "./addresses.ts";
import { type EgressGuard, webUrl } from "./guard.ts";
import { unreachable } from "./network-failure.ts";

export interface FetchOptions {
  method?: string;
  headers?: Record<string, string>;
  body?: string | Uint8Array;
  /** With 0, a redirect is returned as it is. */
  maxRedirects: number;
  /** Without it the body is left unread, and the answer is whole once its headers are. */
  maxBytes?: number;
  signal: AbortSignal;
}

export interface Fetched {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

const REDIRECTS = new Set([301, 302, 303, 307, 308]);

/** Throws the signal's reason, or `blocked_address`, `navigation_failed` or `too_large`. */
export async function guardedFetch(guard: EgressGuard, address: string | URL, options: FetchOptions): Promise<Fetched> {
  let url = webUrl(address);
  let current = options;
  for (let redirects = 0; ; redirects++) {
    const answer = await exchange(guard, url, current);
    const { location } = answer.headers;
    if (options.maxRedirects === 0 || !REDIRECTS.has(answer.status) || !location) return answer;
    if (redirects === options.maxRedirects) {
      throw new ApiError("navigation_failed", `${labelOf(endpointOf(url))} redirected more than ${redirects} times.`);
    }
    const next = webUrl(location, url);
    // The caller's headers may be credentials, which are meant for one origin.
    if (next.origin !== url.origin) current = { ...current, headers: {} };
    if (answer.status < 307) current = { ...current, method: "GET", body: undefined };
    url = next;
  }
}

async function exchange(guard: EgressGuard, url: URL, options: FetchOptions): Promise<Fetched> {
  const { method, headers, body, maxBytes, signal } = options;
  const endpoint = endpointOf(url);
  let socket: Socket | undefined;
  try {
    socket = await abortable(guard.connect(endpoint, signal), signal);
    const connection = url.protocol === "https:" ? secured(socket, withoutBrackets(url.hostname)) : socket;
    const outgoing = request({
      createConnection: () => connection,
      method,
      path: url.pathname + url.search,
      auth: url.username ? unescaped(`${url.username}:${url.password}`) : undefined,
      headers: { "user-agent": "Afterimage", ...headers, host: url.host },
      signal,
    });
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const closed = () => reject({ code: "ECONNRESET" });
      outgoing.on("response", resolve).on("error", reject).on("close", closed).end(body);
    });
    const content = maxBytes === undefined ? Buffer.alloc(0) : await read(response, maxBytes, url);
    return { status: response.statusCode ?? 0, headers: response.headers, body: content };
  } catch (error) {
    signal.throwIfAborted();
    throw error instanceof ApiError ? error : unreachable(endpoint, error);
  } finally {
    socket?.destroy();
  }
}

/** A DNS lookup cannot be called off, only left behind. */
function abortable<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return before({ at: Number.POSITIVE_INFINITY, signal }, work);
}

function secured(socket: Socket, host: string): Socket {
  return connectTls({ socket, host, servername: isIP(host) ? undefined : host });
}

async function read(response: IncomingMessage, maxBytes: number, url: URL): Promise<Buffer> {
  const tooLarge = () =>
    new ApiError("too_large", `The response from ${labelOf(endpointOf(url))} is larger than ${maxBytes} bytes.`);
  if (Number(response.headers["content-length"]) > maxBytes) throw tooLarge();
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
