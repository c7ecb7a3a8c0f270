// A reverse proxy in front of an app, which puts a fault into chosen requests.
import { once } from "node:events";
import {
  createServer,
  request as httpRequest,
  type IncomingMessage,
  type ServerResponse,
  STATUS_CODES,
} from "node:http";
import { type AddressInfo, connect } from "node:net";
import { type Duplex, pipeline } from "node:stream";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Case } from "./app.ts";

export type Fault = "slow" | "502" | "dropped" | "signed out" | "reply lost";

export interface Gateway extends Disposable {
  origin: string;
  /** Until the watch is disposed, every request that `isWrite` picks gets the fault. */
  watch(isWrite: Case["isWrite"], fault?: Fault): Watch;
}

export interface Watch extends Disposable {
  /** One for each write so far. It resolves when the app can do no more about it. */
  writes: Promise<void>[];
}

const SLOW_MS = 2500;
const LONGEST_ANSWER_MS = 60_000;
const CREDENTIAL_HEADER = /cookie|authorization|token|nonce/;

export async function startGateway(appPort: number): Promise<Gateway> {
  let watched: { isWrite: Case["isWrite"]; fault?: Fault; writes: Promise<void>[] } | undefined;

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await buffer(request);
    const seen = { method: request.method ?? "", path: request.url ?? "", body: body.toString() };
    const watch = watched?.isWrite(seen) ? watched : undefined;
    const relayed = relay(appPort, request, body, response, watch?.fault);
    watch?.writes.push(relayed);
    await relayed;
  }

  // A request that the browser gives up halfway has nobody to answer.
  const server = createServer((request, response) => handle(request, response).catch(() => response.destroy()));
  server.on("upgrade", (request, socket, head) => tunnel(appPort, request, socket, head));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    watch(isWrite, fault) {
      watched = { isWrite, fault, writes: [] };
      return {
        writes: watched.writes,
        [Symbol.dispose]() {
          watched = undefined;
        },
      };
    },
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}

async function relay(
  port: number,
  request: IncomingMessage,
  body: Buffer,
  response: ServerResponse,
  fault?: Fault,
): Promise<void> {
  if (fault === "502") return sendErrorPage(response, 502);
  if (fault === "dropped") return void response.destroy();
  if (fault === "slow") await sleep(SLOW_MS);
  const headers = { ...request.headers };
  if (fault === "signed out")
    for (const name of Object.keys(headers)) if (CREDENTIAL_HEADER.test(name)) delete headers[name];

  const { method, url: path } = request;
  const signal = AbortSignal.timeout(LONGEST_ANSWER_MS);
  const onward = httpRequest({ host: "127.0.0.1", port, method, path, headers, signal, agent: false });
  onward.on("error", () => response.destroy());
  onward.on("response", (answer) => {
    if (response.destroyed) return answer.resume();
    if (fault === "reply lost") return answer.on("end", () => sendErrorPage(response, 504)).resume();
    response.writeHead(answer.statusCode ?? 502, answer.rawHeaders).flushHeaders();
    return pipeline(answer, response, () => onward.destroy());
  });
  await new Promise((resolve) => onward.on("close", resolve).end(body));
}

function sendErrorPage(response: ServerResponse, status: number): void {
  const title = `${status} ${STATUS_CODES[status]}`;
  response.writeHead(status, { "content-type": "text/html" });
  response.end(`<html><head><title>${title}</title></head><body><center><h1>${title}</h1></center></body></html>`);
}

/** WebSockets pass untouched. */
function tunnel(port: number, { method, url, headers }: IncomingMessage, browser: Duplex, head: Buffer): void {
  const app = connect(port, "127.0.0.1");
  const fields = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  app.write([`${method} ${url} HTTP/1.1`, ...fields, "", ""].join("\r\n"));
  app.write(head);
  pipeline(browser, app, browser, () => app.destroy());
}
