import { mkdir, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import sharp from "sharp";
import { afterAll, expect, test } from "vitest";
import { step } from "../../lib/contract/browsing/steps.ts";
import { listTools } from "../../lib/mcp/tools.ts";
import { CLICK, payPage } from "../support/pay-page.ts";
import { startService } from "../support/service.ts";
import { startSite } from "../support/site.ts";
import { until } from "../support/until.ts";
import { BIN, envFor, quietEnv, runNode, scratch } from "./programs.ts";

const [service, site] = await Promise.all([startService(), startSite()]);
afterAll(() => Promise.all([service.stop(), site.close()]));

async function connect(transport) {
  const client = new Client({ name: "test", version: "1" });
  const errors = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(transport);
  const call = (name, input) => client.callTool({ name, arguments: input });
  return { client, transport, errors, call, [Symbol.asyncDispose]: () => client.close() };
}

const overHttp = (key) =>
  connect(
    new StreamableHTTPClientTransport(new URL(`${service.origin}/mcp`), {
      requestInit: { headers: { authorization: `Bearer ${key}` } },
    }),
  );
const overStdio = (env) =>
  connect(new StdioClientTransport({ command: process.execPath, args: [BIN, "mcp"], env: { ...quietEnv(), ...env } }));

const mcp = await overHttp(service.key);

/** Conservative: tokenizers give English and JSON between three and four characters a token, and hex about two. */
const tokens = (text) => text.length / 3 + (text.match(/[\da-f]{12,}/g) ?? []).join("").length / 2;
const imagesOf = ({ content }) => content.filter(({ type }) => type === "image");
const wordsOf = (result) => JSON.stringify([result.structuredContent, result.content.map(({ text }) => text)]);
const factsOf = ({ content }) => JSON.parse(content[0].text);
const sizeOf = ({ data }) => sharp(Buffer.from(data, "base64")).metadata();
const save = (fault = "") => ({
  url: `${service.origin}/demo?fault=${fault}`,
  steps: [{ action: "click", selector: "#save" }],
  expect: [{ type: "text", text: "Settings saved" }],
});

test("the tools take under 3,500 tokens, begin with the loop, and name every step", async () => {
  const { tools } = await mcp.client.listTools();
  expect(tools.map(({ name }) => name).join(" ")).toBe(
    "open act observe close verify log sweep audit screenshot inspect sequence wait_for_change screen_diff find_text view_image",
  );
  // Annotations are for the client, which does not hand them to the model.
  const onStdio = listTools({ hasFiles: true });
  expect(tokens(JSON.stringify(onStdio.map(({ annotations: _, ...shown }) => shown)))).toBeLessThan(3500);
  const { description } = tools[1].inputSchema.properties.steps.items;
  for (const { shape } of step.options) expect(description).toContain(`${shape.action.value}(`);
});

test("every tool says whether it may act, and one that says no refuses to click or to run a script", async () => {
  const { tools } = await mcp.client.listTools();
  const named = (hint) => tools.filter(({ annotations }) => annotations[hint]).map(({ name }) => name);
  expect(named("destructiveHint")).toEqual(["act", "verify", "audit", "sequence", "wait_for_change"]);
  expect(named("readOnlyHint")).toEqual([
    "observe",
    "log",
    "sweep",
    "screenshot",
    "inspect",
    "screen_diff",
    "find_text",
    "view_image",
  ]);
  const page = payPage(site);
  const clicking = await mcp.call("screenshot", { url: page.url, click: "button" });
  const scripting = await mcp.call("open", { url: page.url, injectJs: "document.querySelector('button').click()" });
  expect([factsOf(clicking).issues[0].path, factsOf(scripting).issues[0].path, page.clicks]).toEqual([
    "click",
    "injectJs",
    0,
  ]);
});

test("open, act, observe and close work on one page, and an act shows only what is new, with no picture", async () => {
  const page = payPage(site);
  const opened = await mcp.call("open", { url: page.url });
  const { session_id, outline } = opened.structuredContent;
  expect([outline, opened.content[1].text]).toEqual(['button "Pay" [e1]', outline]);
  const acted = await mcp.call("act", { session_id, steps: [{ action: "click", ref: "e1" }] });
  expect(acted.structuredContent).toEqual({
    outcome: "accepted",
    summary: expect.stringContaining("200"),
    url: page.url,
    outline: expect.stringContaining("Paid"),
  });
  expect(imagesOf(acted)).toEqual([]);
  const pictured = await mcp.call("act", { session_id, steps: [{ action: "screenshot" }] });
  expect([imagesOf(pictured).length, pictured.content[1].text]).toEqual([1, "(nothing new)"]);
  expect((await mcp.call("observe", { session_id })).structuredContent.outline).toContain("Paid");
  await mcp.call("close", { session_id });
  expect([(await mcp.call("observe", { session_id })).structuredContent.code, page.clicks]).toEqual(["not_found", 1]);
});

test("an act that stops says which of its steps ran", async () => {
  const steps = [CLICK, { action: "click", selector: "ref=e99" }, CLICK];
  const { structuredContent } = await mcp.call("act", { url: payPage(site).url, steps });
  expect(structuredContent.step_results.map(({ status }) => status)).toEqual(["ok", "error", "skipped"]);
  expect(structuredContent.step_results[1].code).toBe("stale_ref");
});

test("a page that cannot be opened leaves no session behind, and costs nothing", async () => {
  const account = await service.newAccount();
  await using own = await overHttp(account.key);
  const url = site.route("/dropped", (request) => request.socket.destroy());
  expect((await own.call("open", { url })).isError).toBe(true);
  expect([(await account.ok("/sessions")).sessions, (await account.ok("/usage")).usage.current]).toEqual([[], 0]);
});

test("a pass takes under 300 tokens and shows no picture", async () => {
  const result = await mcp.call("verify", save());
  expect(result.structuredContent).toMatchObject({ verdict: "pass", changes: { textAdded: ["Settings saved"] } });
  expect(result.content).toHaveLength(1);
  expect(JSON.parse(result.content[0].text)).toEqual(result.structuredContent);
  expect(tokens(result.content[0].text)).toBeLessThan(300);
});

test("a verdict that is no pass comes with its cause and the highlighted picture", async () => {
  const result = await mcp.call("verify", { ...save("silent"), inlineImages: true });
  expect(factsOf(result)).toMatchObject({ verdict: "uncertain", problems: [{ code: "request_failed" }] });
  // Some clients would show the model that alone.
  expect(result.structuredContent).toBeUndefined();
  expect(result.isError).toBeFalsy();
  expect(await sizeOf(imagesOf(result)[0])).toMatchObject({ width: 1280, height: 720 });
  expect(wordsOf(result).length).toBeLessThan(4000);
});

test("arguments are read as models write them, but a typo in verify runs nothing", async () => {
  const page = payPage(site);
  const loose = { url: page.url, steps: JSON.stringify([CLICK]), timeout_sec: "2", html: null };
  const typo = await mcp.call("verify", { ...loose, expects: [] });
  expect(typo).toMatchObject({ isError: true, structuredContent: { issues: [{ path: "expects" }] } });
  expect(page.clicks).toBe(0);
  const result = await mcp.call("verify", { ...loose, expect: { type: "TEXT", text: "Paid" } });
  expect([result.structuredContent.verdict, page.clicks]).toEqual(["pass", 1]);
});

test("an error after a click says that the click was made", async () => {
  const steps = [CLICK, { action: "click", selector: "#receipt", timeout: 100 }];
  const result = await mcp.call("wait_for_change", { url: payPage(site).url, steps });
  expect(result).toMatchObject({ isError: true, structuredContent: { code: "selector_not_found" } });
  expect(result.structuredContent.step_results[0]).toMatchObject({ action: "click", status: "ok" });
});

test("a tool costs one call as its route does, and view_image none", async () => {
  const account = await service.newAccount({ limit: 2 });
  await using own = await overHttp(account.key);
  const { id } = factsOf(await own.call("screenshot", { html: "<h1>Hi</h1>" })).image;
  const part = await own.call("view_image", { id, region: { x: 0, y: 0, width: 200, height: 80 } });
  expect(await sizeOf(imagesOf(part)[0])).toMatchObject({ width: 200, height: 80 });
  expect((await account.ok("/usage")).usage.current).toBe(1);
  expect((await mcp.call("view_image", { id })).structuredContent.code).toBe("not_found");
  await own.call("inspect", { html: "<p>" });
  expect((await own.call("inspect", { html: "<p>" })).structuredContent.code).toBe("quota_exceeded");
});

test("a long page is shown in parts that a model can read", async () => {
  const result = await mcp.call("screenshot", { html: "<body style='margin:0;height:4000px'>Top", fullPage: true });
  const sizes = await Promise.all(imagesOf(result).map(sizeOf));
  expect(sizes.map(({ width, height }) => [width, height].join("x"))).toEqual(["1280x1568", "1280x1568", "1280x864"]);
});

test("base64 stays out of the text, whichever step made it", async () => {
  const steps = [
    { action: "screenshot", name: "one" },
    { action: "evaluate", script: "document.body.append('Two'), document.querySelector('canvas').toDataURL()" },
    { action: "screenshot", name: "two" },
    { action: "screen_diff", a: "one", b: "two" },
    { action: "inspect" },
    { action: "pdf" },
  ];
  const result = await mcp.call("sequence", { html: "<canvas></canvas>", steps });
  expect(factsOf(result).step_results[3].result.changed).toBe(true);
  expect(imagesOf(result)).toHaveLength(2);
  expect(wordsOf(result)).not.toMatch(/[A-Za-z\d+/]{80}/);
});

test("one tool's image id serves the next: look, wait, diff and read", async () => {
  const { id } = factsOf(await mcp.call("screenshot", { html: "<h1>Draft</h1>" })).image;
  const waited = (await mcp.call("wait_for_change", { html: "<h1>Published</h1>", since: id })).structuredContent;
  const diff = await mcp.call("screen_diff", { a: id, b: waited.image.id });
  const found = await mcp.call("find_text", { input: waited.image.id, query: "published" });
  expect([waited.outcome, factsOf(diff).changed, imagesOf(diff).length]).toEqual(["changed", true, 1]);
  expect(found.structuredContent.matchCount).toBe(1);
});

test("/mcp needs a key, and opens no stream", async () => {
  const ping = { method: "POST", body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" }) };
  expect((await fetch(`${service.origin}/mcp`, ping)).status).toBe(401);
  const answer = await fetch(`${service.origin}/mcp?api_key=${service.key}`, ping);
  expect(await answer.json()).toEqual({ jsonrpc: "2.0", id: 1, result: {} });
  expect((await fetch(`${service.origin}/mcp`)).status).toBe(405);
});

test("on stdio it uses the configured service, and gives its refusal as a result", async () => {
  const account = await service.newAccount();
  await using stdio = await overStdio(envFor(account));
  expect((await stdio.call("verify", save())).structuredContent.verdict).toBe("pass");
  expect((await account.ok("/usage")).usage.current).toBe(1);
  await account.ok("/keys/current", undefined, { method: "DELETE" });
  expect(await stdio.call("verify", save())).toMatchObject({
    isError: true,
    structuredContent: { code: "invalid_key" },
  });
});

test("on stdio it starts a service of its own beside a running one, and leaves nothing behind", async () => {
  await using temporary = await scratch();
  const taken = { AFTERIMAGE_DATA_DIR: service.dataDir, PORT: new URL(service.origin).port };
  {
    await using stdio = await overStdio({ ...taken, TMPDIR: temporary.path });
    expect((await stdio.call("verify", save())).structuredContent.verdict).toBe("pass");
    expect(stdio.errors).toEqual([]);
    expect(await readdir(temporary.path)).not.toEqual([]);
  }
  await until(async () => (await readdir(temporary.path)).length === 0);
});

test("a start removes the folder of a command that was killed, and none that is in use or is the user's", async () => {
  await using temporary = await scratch();
  const folders = () => readdir(temporary.path);
  const started = async () => {
    const stdio = await overStdio({ TMPDIR: temporary.path });
    await stdio.call("close", { session_id: "none" });
    return stdio;
  };
  await using killed = await started();
  const [left] = await folders();
  await using _running = await started();
  await mkdir(join(temporary.path, "afterimage-mydata"));
  await writeFile(join(temporary.path, "afterimage-mydata/secrets.json"), "{}");
  const kept = (await folders()).filter((name) => name !== left);
  const { promise: closed, resolve } = Promise.withResolvers();
  killed.client.onclose = resolve;
  process.kill(killed.transport.pid, "SIGKILL");
  await closed;
  expect(await folders()).toHaveLength(3);
  await (await started()).client.close();
  await expect.poll(folders, { timeout: 20_000 }).toEqual(kept);
});

test("the printed configuration starts the server with no PATH, from any folder, and holds no key", async () => {
  const { stdout } = await runNode([BIN, "mcp", "--print-config"], { env: envFor(service) });
  expect(stdout).not.toContain(service.key);
  const { command, args, env } = JSON.parse(stdout).mcpServers.afterimage;
  const own = { ...env, PATH: "/nowhere", AFTERIMAGE_API_KEY: service.key };
  await using stdio = await connect(new StdioClientTransport({ command, args, env: own, cwd: "/" }));
  expect((await stdio.call("find_text", { html: "Hello" })).structuredContent.text).toBe("Hello");
});

test("on stdio a call is answered though the input has closed, and nothing else is written", async () => {
  const params = { name: "find_text", arguments: { html: "Hello" } };
  const input = `${JSON.stringify({ jsonrpc: "2.0", id: 7, method: "tools/call", params })}\n`;
  const { status, stdout } = await runNode([BIN, "mcp"], { env: envFor(service), input });
  expect([status, JSON.parse(stdout)]).toMatchObject([0, { id: 7, result: { structuredContent: { text: "Hello" } } }]);
});
