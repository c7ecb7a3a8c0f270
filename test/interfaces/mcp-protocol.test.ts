import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { isForeignOrigin } from "../../lib/api/mcp-origin.ts";
import { startService } from "../support/service.ts";
import { BIN, envFor, quietEnv, runNode } from "./programs.ts";

const service = await startService();
afterAll(service.stop);

const key = { "x-api-key": service.key };
const message = (method, params, id = 1) => JSON.stringify({ jsonrpc: "2.0", id, method, params });

async function post(body, headers = {}) {
  const answer = await fetch(`${service.origin}/mcp`, { method: "POST", headers: { ...key, ...headers }, body });
  return { status: answer.status, ...(await answer.json()) };
}

const TRANSPORTS = {
  HTTP: () => new StreamableHTTPClientTransport(new URL(`${service.origin}/mcp`), { requestInit: { headers: key } }),
  stdio: () =>
    new StdioClientTransport({
      command: process.execPath,
      args: [BIN, "mcp"],
      env: { ...quietEnv(), ...envFor(service) },
    }),
};

test.each(Object.keys(TRANSPORTS))("over %s a client that can speak 2026-07-28 is served in it", async (name) => {
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode: "auto" } });
  await client.connect(TRANSPORTS[name]());
  onTestFinished(() => client.close());
  expect(client.getNegotiatedProtocolVersion()).toBe("2026-07-28");
  expect(client.getInstructions()).toContain("verify");
  expect((await client.listTools()).tools).toHaveLength(15);
  const found = await client.callTool({ name: "find_text", arguments: { html: "Hello" } });
  expect(found.structuredContent).toMatchObject({ text: "Hello" });
  await expect(client.callTool({ name: "nothing" })).rejects.toMatchObject({ code: -32602 });
});

test.each(["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"])(
  "a handshake in %s is answered in it",
  async (protocolVersion) => {
    const params = { protocolVersion, capabilities: {}, clientInfo: { name: "test", version: "1" } };
    expect(await post(message("initialize", params))).toMatchObject({ status: 200, result: { protocolVersion } });
  },
);

test("a request to listen for changes ends at once, so that it holds no Lambda", async () => {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const headers = { ...key, "mcp-protocol-version": "2026-07-28", "mcp-method": "subscriptions/listen" };
  const body = message("subscriptions/listen", { _meta, notifications: { toolsListChanged: true } });
  const answer = await fetch(`${service.origin}/mcp`, { method: "POST", headers, body });
  expect(await answer.text()).toContain('"resultType":"complete"');
});

const twice = message("tools/call", { name: "verify", arguments: { html: "Hi", expect: [], other: 1 } }, 7).replace(
  "other",
  "expect",
);
const REFUSED = [
  ['{"password": hunter2}', { id: null, error: { code: -32700 } }],
  [`[${message("ping")}]`, { id: null, error: { code: -32600 } }],
  [twice, { id: 7, error: { code: -32602, message: expect.stringContaining("arguments.expect: is given twice") } }],
];

test.each([
  ...REFUSED,
  ["", { id: null, error: { code: -32700 } }],
  [Buffer.from(message("ping"), "utf16le"), { id: null, error: { code: -32700 } }],
])("over HTTP a message that cannot be read gets JSON-RPC's error (%#)", async (body, refusal) => {
  const answer = await post(body);
  expect(answer).toMatchObject({ status: refusal.id === null ? 400 : 200, jsonrpc: "2.0", ...refusal });
  expect(answer.error.message).not.toContain("hunter2");
});

test("on stdio the same messages get the same errors, and the next is still answered", async () => {
  const lines = [...REFUSED.map(([line]) => line), "", message("ping", {}, "a\u2028b")];
  const { stdout } = await runNode([BIN, "mcp"], { env: envFor(service), input: lines.join("\r\n") });
  const answers = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(answers).toMatchObject([...REFUSED.map(([, refusal]) => refusal), { id: "a\u2028b", result: {} }]);
});

test("a page of another origin is refused though it has a key, and one on loopback is served", async () => {
  expect(await post(message("ping"), { origin: "https://other.test" })).toMatchObject({
    status: 403,
    error: { code: -32000 },
  });
  expect(await post(message("ping"), { origin: "http://localhost:6274" })).toMatchObject({ status: 200, result: {} });
});

test.each([
  [undefined, "https://api.test/live", false],
  ["https://api.test", "https://api.test/live", false],
  ["http://[::1]:5173", "https://api.test/live", false],
  ["vscode-file://vscode-app", "https://api.test/live", false],
  ["https://api.test:8443", "https://api.test/live", true],
  ["http://localhost.other.test", "http://127.0.0.1:3000", true],
  ["http://rebound.test:3000", "http://rebound.test:3000", true],
  ["null", "http://127.0.0.1:3000", true],
  ["file://", "http://127.0.0.1:3000", true],
])("the origin %s, at %s, is foreign: %s", (origin, base, foreign) => {
  expect(isForeignOrigin(origin, base)).toBe(foreign);
});
