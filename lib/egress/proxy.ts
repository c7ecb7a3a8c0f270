import { once, setMaxListeners } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { ApiError } from "../contract/errors.ts";
import { LIMITS } from "../contract/limits.ts";
import { endpointOf, labelOf } from "./addresses.ts";
import { forwarder, MAX_HEADER_BYTES } from "./forward.ts";
import type { EgressGuard } from "./guard.ts";
import { plainCause } from "./network-failure.ts";
import type { Relay } from "./relay.ts";
import { tunnel } from "./tunnel.ts";

/** Under `.localhost`, so that Chromium treats it as a secure context. */
export const DOCUMENT_ORIGIN = "http://afterimage.localhost";
const KEPT_DOCUMENTS = 5;

export interface EgressProxy extends AsyncDisposable {
  url: string;
  /** Each `host:port` that the guard refused. */
  refused: Set<string>;
  /** Why the network last failed, for each `host:port`. Chromium itself only learns that it did. */
  failures: Map<string, string>;
  /** Whether more than the limit was downloaded, after which nothing passes. */
  overLimit(): boolean;
  downloaded(): number;
  /** Counts and reports afresh, for a page that outlives its call. */
  restart(): void;
  /** Gives the address at which the proxy itself serves this HTML. */
  serveDocument(html: string): string;
}

/** The only way out of one browser context. */
export async function startProxy(guard: EgressGuard, maxBytes: number = LIMITS.fetchedBytes): Promise<EgressProxy> {
  const refused = new Set<string>();
  const failures = new Map<string, string>();
  const documents = new Map<string, string>();
  const sockets = new Set<Socket>();
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  let downloaded = 0;
  let served = 0;

  function own(socket: Socket): Socket {
    sockets.add(socket);
    // Whoever uses the socket reports its errors; this only covers the moments when nobody does.
    socket.on("error", () => socket.destroy()).on("close", () => sockets.delete(socket));
    if (closing.signal.aborted) socket.destroy();
    return socket;
  }

  function cutEverything(): void {
    closing.abort();
    for (const socket of sockets) socket.destroy();
  }

  const relay: Relay = {
    connect: async (endpoint) => own(await guard.connect(endpoint, closing.signal)),
    meter(download) {
      download.on("data", (chunk: Buffer) => {
        downloaded += chunk.length;
        if (downloaded > maxBytes) cutEverything();
      });
    },
    report(endpoint, error) {
      if (error instanceof ApiError && error.code === "blocked_address") refused.add(labelOf(endpoint));
      else if (!closing.signal.aborted) failures.set(labelOf(endpoint), plainCause(error));
    },
  };

  const forward = forwarder(relay);
  // Timeouts are off because a connection closed from this side would make Chromium repeat its request.
  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 0, maxHeaderSize: MAX_HEADER_BYTES });
  server.on("connection", own);
  server.on("clientError", (_, socket) => socket.destroy());
  server.on("request", (incoming, outgoing) => {
    const url = URL.parse(incoming.url ?? "");
    if (url?.protocol !== "http:") incoming.socket.destroy();
    else if (url.origin === DOCUMENT_ORIGIN) sendDocument(outgoing, documents.get(url.pathname));
    else forward(url, incoming, outgoing);
  });
  server.on("connect", (incoming, client) => {
    const url = URL.parse(`http://${incoming.url}`);
    if (url) void tunnel(relay, endpointOf(url), client);
    else client.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    refused,
    failures,
    overLimit: () => downloaded > maxBytes,
    downloaded: () => downloaded,
    restart() {
      downloaded = 0;
      refused.clear();
      failures.clear();
      for (const path of [...documents.keys()].slice(0, -KEPT_DOCUMENTS)) documents.delete(path);
    },
    serveDocument(html) {
      const known = documents.keys().find((path) => documents.get(path) === html);
      const path = known ?? (++served === 1 ? "/" : `/document-${served}`);
      documents.set(path, html);
      return DOCUMENT_ORIGIN + path;
    },
    async [Symbol.asyncDispose]() {
      server.close();
      cutEverything();
    },
  };
}

function sendDocument(outgoing: ServerResponse, html: string | undefined): void {
  outgoing.statusCode = html === undefined ? 404 : 200;
  outgoing.setHeader("content-type", "text/html; charset=utf-8").end(html);
}
