import { expect, test, vi } from "vitest";
import { createGate } from "../../lib/local/gate.ts";
import { gated } from "../../lib/local/transports.ts";
import { serviceAndSite } from "../support/running.ts";

const { api, site } = await serviceAndSite();

// One slot in front of the server's own, so that a test can fill it.
const gate = createGate({ slots: 1, spareSlots: 0, waiting: 5 });
const throughGate = gated(gate, api.server.runtime.browser);
const arrivals = [];
api.server.runtime.browser = (payload, call) => {
  arrivals.push(call);
  return throughGate(payload, call);
};

const PATIENTLY = { timeout: 30_000 };

async function payer() {
  const account = await api.newAccount();
  const payments = [];
  const pay = site.route(`/pay-${account.id}`, (_, response) => payments.push(response.end()));
  const url = site.page(`<button onclick="fetch('${pay}', { method: 'POST' })">Pay</button>`);
  const request = { url, steps: [{ action: "click", selector: "button" }] };
  const calls = async () => (await account.ok("/usage")).usage.current;
  return { account, payments, request, calls };
}

/** Sends a call while the slot is taken, and hangs up once it waits. Answers with the function that frees the slot. */
async function hangUpWhileWaiting(path, body, headers) {
  const { promise: freed, resolve: free } = Promise.withResolvers();
  void gate("another", new AbortController().signal, () => freed);
  const [client, before] = [new AbortController(), arrivals.length];
  const sent = fetch(api.origin + path, { method: "POST", headers, body: JSON.stringify(body), signal: client.signal });
  await vi.waitUntil(() => arrivals.length > before, PATIENTLY);
  client.abort();
  await expect(sent).rejects.toThrow("aborted");
  return free;
}

const toolCall = (request) => ({
  jsonrpc: "2.0",
  id: 1,
  method: "tools/call",
  params: { name: "verify", arguments: request },
});

test.for([
  ["an HTTP call", "/api/v1/sequence", (request) => request],
  ["an MCP call", "/mcp", toolCall],
])("%s that is waiting when its client hangs up clicks nothing and costs nothing", async ([, path, bodyOf]) => {
  const { account, payments, request, calls } = await payer();
  const free = await hangUpWhileWaiting(path, bodyOf(request), { "x-api-key": account.key });
  await expect.poll(calls, PATIENTLY).toBe(0);
  free();
  await account.ok("/sequence", request);
  expect([payments.length, await calls()]).toEqual([1, 1]);
});

test("a waiting call with an Idempotency-Key runs without its client, and answers the repeat", async () => {
  const { account, payments, request, calls } = await payer();
  const headers = { "idempotency-key": "pay-once" };
  const free = await hangUpWhileWaiting("/api/v1/sequence", request, { ...headers, "x-api-key": account.key });
  expect(await calls()).toBe(1);
  free();
  const repeat = () => account.call("/sequence", request, { headers });
  await expect.poll(async () => (await repeat()).headers.get("idempotent-replayed"), PATIENTLY).toBe("true");
  expect([payments.length, await calls()]).toEqual([1, 1]);
});
