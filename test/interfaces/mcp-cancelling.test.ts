import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { CLICK, heldPage, payPage } from "../support/pay-page.ts";
import { serviceAndSite } from "../support/running.ts";
import { until } from "../support/until.ts";
import { BIN, envFor, quietEnv } from "./programs.ts";

const { api, site } = await serviceAndSite();

const overHttp = () =>
  new StreamableHTTPClientTransport(new URL(`${api.origin}/mcp`), {
    requestInit: { headers: { "x-api-key": api.key } },
  });
const overStdio = () =>
  new StdioClientTransport({ command: process.execPath, args: [BIN, "mcp"], env: { ...quietEnv(), ...envFor(api) } });

async function connect(transport, mode) {
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(transport);
  onTestFinished(() => client.close());
  return client;
}

/** As on Lambda, where no signal reaches a worker. */
function withDistantWorker() {
  const { runtime } = api.server;
  const { browser } = runtime;
  runtime.browser = (payload, call) => browser(payload, { ...call, cancelled: undefined });
  onTestFinished(() => void Object.assign(runtime, { browser }));
}

test.each([
  ["by hanging up", overHttp, "auto", false],
  ["by a notification over HTTP", overHttp, "legacy", false],
  ["by a notification over HTTP, with a worker elsewhere,", overHttp, "legacy", true],
  ["on stdio, with a worker elsewhere,", overStdio, "legacy", true],
])("a call that is cancelled %s clicks no more, and leaves its page open", async (_, transport, mode, isDistant) => {
  if (isDistant) withDistantWorker();
  const [page, begun, cancel] = [payPage(site), heldPage(site), new AbortController()];
  const { session_id } = await api.ok("/open", { url: page.url });
  const client = await connect(transport(), mode);
  const steps = [{ action: "evaluate", script: `void fetch("${begun.url}")` }, { action: "wait", ms: 4000 }, CLICK];
  const call = client.callTool({ name: "sequence", arguments: { session_id, steps } }, { signal: cancel.signal });
  await begun.asked.then(begun.release);
  cancel.abort();
  await expect(call).rejects.toThrow();
  const next = await until(() => api.call("/observe", { session_id }).then((seen) => seen.status !== 409 && seen));
  expect([page.clicks, next.json.outline]).toEqual([0, 'button "Pay" [e1]']);
});

test("a client cannot cancel the call of another that has the same key and the same request id", async () => {
  const [mine, theirs] = [await connect(overHttp(), "legacy"), await connect(overHttp(), "legacy")];
  const [held, cancel] = [[heldPage(site), heldPage(site)], new AbortController()] as const;
  const look = ({ url }) => ({ name: "find_text", arguments: { url } });
  const calls = [mine.callTool(look(held[0]), { signal: cancel.signal }), theirs.callTool(look(held[1]))];
  await Promise.all(held.map(({ asked }) => asked));
  const markers = async () => (await api.server.runtime.bucket.list("inbox/operator/cancelled-")).length;
  const before = await markers();
  cancel.abort();
  await expect(calls[0]).rejects.toThrow();
  await until(async () => (await markers()) > before);
  held[1].release();
  expect((await calls[1]).structuredContent).toMatchObject({ text: "Pay" });
});
