// Reaches a running Chrome by its debugging address.
import { once } from "node:events";
import { z } from "zod";
import { ApiError } from "../../contract/errors.ts";
import { connectOver, type Transport } from "./puppeteer.ts";
import type { Link, Protocol } from "./session.ts";

const version = z.object({ webSocketDebuggerUrl: z.url() });
const listed = z.array(z.object({ id: z.string() }));

const ask = (cdpUrl: string, path: string, signal: AbortSignal): Promise<Response> =>
  fetch(new URL(path, cdpUrl.replace(/^ws/, "http")), { signal, redirect: "error" });

/** Where debugging was switched on at chrome://inspect, Chrome lists nothing, and asks the person about each socket here. */
const ASKS_THE_PERSON = "/devtools/browser";

export async function connectTo(cdpUrl: string, signal: AbortSignal): Promise<Link> {
  let url: URL | undefined;
  let socket: WebSocket;
  try {
    url = await socketAddress(cdpUrl, signal);
    socket = await openSocket(url, signal);
  } catch (cause) {
    const { host } = new URL(cdpUrl);
    const [message, hint] =
      url?.pathname === ASKS_THE_PERSON
        ? [`the connection to ${host} was not allowed`, "Call again, and choose Allow in the dialog that Chrome shows."]
        : [
            `no Chrome answers at ${host}`,
            "Switch on chrome://inspect/#remote-debugging, and give the address that it shows.",
          ];
    throw new ApiError("navigation_failed", `cdpUrl: ${message}.`, { hint }, { cause });
  }
  const transport: Transport = { send: (message) => socket.send(message), close: () => socket.close() };
  socket.addEventListener("message", ({ data }) => transport.onmessage?.(data));
  socket.addEventListener("close", () => transport.onclose?.());
  const connection = connectOver(transport);
  return { connection, close: async () => connection.dispose() };
}

async function socketAddress(cdpUrl: string, signal: AbortSignal): Promise<URL> {
  const url = new URL(cdpUrl.replace(/^http/, "ws"));
  if (!cdpUrl.startsWith("http")) return url;
  const answer = await ask(cdpUrl, "/json/version", signal);
  const body = await answer.text();
  // Only the path is taken from the answer, so that it cannot send us to another host.
  url.pathname =
    answer.status === 404 && body === ""
      ? ASKS_THE_PERSON
      : new URL(version.parse(JSON.parse(body)).webSocketDebuggerUrl).pathname;
  return url;
}

async function openSocket(url: URL, signal: AbortSignal): Promise<WebSocket> {
  const socket = new WebSocket(url);
  await Promise.race([once(socket, "open", { signal }), once(socket, "error")]).catch(() => socket.close());
  if (socket.readyState !== WebSocket.OPEN) throw new Error("The socket did not open");
  return socket;
}

/** The one that was last opened or used comes first, where the browser tells. */
export async function tabsOf(
  { connection }: Link,
  cdpUrl: string,
  signal: AbortSignal,
): Promise<Protocol.Target.TargetInfo[]> {
  const [{ targetInfos }, recent] = await Promise.all([
    connection.send("Target.getTargets", { filter: [{ type: "page" }] }),
    ask(cdpUrl, "/json/list", signal)
      .then(async (answer) => listed.parse(await answer.json()))
      .catch(() => []),
  ]);
  const rank = (targetId: string) => recent.findIndex(({ id }) => id === targetId);
  // The person has most likely just come from there.
  const isSettings = ({ url }: Protocol.Target.TargetInfo) => Number(url.startsWith("chrome://inspect"));
  return targetInfos
    .filter(({ url, subtype }) => !subtype && !/^(?:devtools|chrome-extension):/.test(url))
    .reverse()
    .sort((a, b) => isSettings(a) - isSettings(b) || rank(a.targetId) - rank(b.targetId));
}
