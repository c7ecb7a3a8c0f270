// Serves one scenario on a loopback port of its own, so that its paths and its replies are nobody else's.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { getMimeType } from "hono/utils/mime";
import { WebSocketServer } from "ws";
import { PRELUDE, type Reply, type Scenario } from "./scenario.ts";

const PACKAGES = join(import.meta.dirname, "../../../node_modules");
const HEAD = `<!doctype html><meta charset=utf-8><style>body { font: 16px sans-serif; margin: 20px }</style>${PRELUDE}`;
/** The apps link to fonts and photos on the internet, which no test may reach. */
const REMOTE = /\b(?:href|src)="https?:[^"]*"/g;

export async function serveScenario({ page, server: replies = {}, socket }: Scenario) {
  const asked = new Map<string, number>();

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const { pathname } = new URL(request.url ?? "", "http://site");
    const turns = [replies[pathname] ?? []].flat();
    const turn = asked.get(pathname) ?? 0;
    asked.set(pathname, turn + 1);
    const reply = turns[turn] ?? turns.at(-1);
    if (reply) return send(reply, response);
    if (pathname === "/" && typeof page === "string") return send({ html: page }, response);
    if (!pathname.startsWith("/npm/")) return send({ status: pathname.startsWith("/api/") ? 200 : 404 }, response);
    const file = await readFile(join(PACKAGES, pathname.slice("/npm/".length))).catch(() => undefined);
    if (!file) return send({ status: 404 }, response);
    const inject = typeof page !== "string" && page.path === pathname ? PRELUDE + page.inject : "";
    const body = pathname.endsWith(".html") ? String(file).replace(REMOTE, "") + inject : file;
    return response.writeHead(200, { "content-type": getMimeType(pathname) ?? "text/plain" }).end(body);
  }

  const server = createServer(serve);
  const sockets = new WebSocketServer({ server }).on("connection", (client) =>
    client.on("message", async () => {
      await sleep(socket?.ms ?? 0);
      if (socket?.drop) client.terminate();
      else client.send(JSON.stringify(socket?.json ?? {}));
    }),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${typeof page === "string" ? "/" : page.path}`,
    [Symbol.dispose]() {
      for (const client of sockets.clients) client.terminate();
      server.close().closeAllConnections();
    },
  };
}

async function send(reply: Reply, response: ServerResponse): Promise<unknown> {
  const { status = 200, ms = 0, json = {}, html, type, headers, redirect, drop, stream } = reply;
  await sleep(ms, undefined, { ref: false });
  // Its "close" has passed, and nothing would stop a stream's timer.
  if (response.destroyed) return undefined;
  if (drop === "at once") return response.destroy();
  if (redirect) return response.writeHead(303, { location: redirect }).end();
  if (stream) {
    response.writeHead(200, { "content-type": "text/event-stream" });
    const ticking = setInterval(() => response.write(`data: ${stream}\n\n`), 150);
    return response.on("close", () => clearInterval(ticking));
  }
  response.writeHead(status, {
    "content-type": type ?? (html === undefined ? "application/json" : "text/html"),
    ...headers,
  });
  if (drop) return response.write('{"id":', () => setTimeout(() => response.destroy(), 50));
  return response.end(html === undefined ? JSON.stringify(json) : type ? html : HEAD + html);
}
