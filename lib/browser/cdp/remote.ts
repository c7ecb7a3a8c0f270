// Reaches a running Chrome by its debugging address.
import { once } from "node:events";
import { z } from "zod";
import { ApiError } from "../../contract/errors.ts";
import { connectOver, type Transport } from "./puppeteer.ts";
import type { Link, Protocol } from "./session.ts";

const version = z.object({ webSocketDebuggerUrl: z.url() });
const listed = z.array(z.object({ id: z.string() }));

async function ask(cdpUrl: string, path: string, signal: AbortSignal): Promise<unknown> {
  const url = new URL(path, cdpUrl.replace(/^ws/, "http"));
  return (await fetch(url, { signal, redirect: "error" })).json();
}

export async function connectTo(cdpUrl: string, signal: AbortSignal): Promise<Link> {
  const socket = await openSocket(cdpUrl, signal).catch((cause: unknown) => {
    const hint =
      "Start Chrome with --remote-debugging-port=9222 and a --user-data-dir, and give http://127.0.0.1:9222.";
    throw new ApiError(
      "navigation_failed",
      `cdpUrl: no Chrome answers at ${new URL(cdpUrl).host}.`,
      { hint },
      { cause },
    );
  });
  const transport: Transport = { send: (message) => socket.send(message), close: () => socket.close() };
  socket.addEventListener("message", ({ data }) => transport.onmessage?.(data));
  socket.addEventListener("close", () => transport.onclose?.());
  const connection = connectOver(transport);
  return { connection, close: async () => connection.dispose() };
}

async function openSocket(cdpUrl: string, signal: AbortSignal): Promise<WebSocket> {
  const url = new URL(cdpUrl.replace(/^http/, "ws"));
  // Only the path is taken from the answer, so that it cannot send us to another host.
  if (cdpUrl.startsWith("http"))
    url.pathname = new URL(version.parse(await ask(cdpUrl, "/json/version", signal)).webSocketDebuggerUrl).pathname;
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
      .then(listed.parse)
      .catch(() => []),
  ]);
  const rank = (targetId: string) => recent.findIndex(({ id }) => id === targetId);
  return targetInfos
    .filter(({ url, subtype }) => !subtype && !/^(?:devtools|chrome-extension):/.test(url))
    .reverse()
    .sort((a, b) => rank(a.targetId) - rank(b.targetId));
}
