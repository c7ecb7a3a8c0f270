import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { lambdaTransport } from "../../lib/aws/lambda-transport.ts";
import { deadlineAt } from "../../lib/contract/deadline.ts";
import { startSite } from "../support/site.ts";

const PATH = "/2015-03-31/functions/browser/invocations";

/** Answers with a function that invokes once, and gives the reply or the error. */
function invokerAt(endpoint, isolated = true) {
  const config = { endpoint, region: "us-east-1", credentials: { accessKeyId: "test", secretAccessKey: "test" } };
  const transport = lambdaTransport({ functionName: "browser", isolated }, config);
  return () =>
    transport('{"v":1}', { accountId: "acct_1", deadline: deadlineAt(Date.now() + 50_000) }).catch((error) => error);
}

async function invoke(status, headers, isolated = true) {
  await using site = await startSite();
  const seen = [];
  site.route(PATH, async (request, response) => {
    seen.push({ tenant: request.headers["x-amz-tenant-id"], payload: await text(request) });
    if (status === "drop") request.socket.destroy();
    else response.writeHead(status, headers).end('{"outcome":"stored"}');
  });
  return { answer: await invokerAt(site.origin, isolated)(), seen };
}

test("an invocation names its tenant only where isolation is on", async () => {
  expect(await invoke(200, {})).toEqual({
    answer: '{"outcome":"stored"}',
    seen: [{ tenant: "acct_1", payload: '{"v":1}' }],
  });
  expect((await invoke(200, {}, false)).seen[0].tenant).toBeUndefined();
});

test("a throttle is busy", async () => {
  expect((await invoke(429, { "x-amzn-errortype": "TooManyRequestsException" })).answer.code).toBe("busy");
});

test.each([
  [500, { "x-amzn-errortype": "ServiceException" }],
  [200, { "x-amz-function-error": "Unhandled" }],
  ["drop", {}],
])("a failure after which steps may have run is neither busy nor tried again (%s)", async (status, headers) => {
  const { answer, seen } = await invoke(status, headers);
  expect(seen).toHaveLength(1);
  expect(answer).toBeInstanceOf(Error);
  expect(answer.code).not.toBe("busy");
});

test("a connection that was never made is busy", async () => {
  const site = await startSite();
  await site.close();
  expect((await invokerAt(site.origin)()).code).toBe("busy");
});

test("a connection that died since the last call fails no call", async () => {
  await using site = await startSite();
  const used = new Set();
  site.route(PATH, ({ socket }, response) => {
    if (used.has(socket)) return socket.destroy();
    used.add(socket);
    response.end("{}");
  });
  const send = invokerAt(site.origin);
  expect([await send(), await send(), await send()]).toEqual(["{}", "{}", "{}"]);
});
