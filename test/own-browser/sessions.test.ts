import { chromium } from "@playwright/test";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { isolatedLaunchOptions } from "../../bench/rig/peers.ts";
import { BIN, envFor, runNode } from "../interfaces/programs.ts";
import { startService } from "../support/service.ts";
import { startSite } from "../support/site.ts";

const [service, site, spare, launch] = await Promise.all([
  startService(),
  startSite(),
  startSite(),
  isolatedLaunchOptions(),
]);
await spare.close();
const cdpUrl = spare.origin;
const browser = await chromium.launch({
  ...launch,
  args: [...launch.args, `--remote-debugging-port=${new URL(cdpUrl).port}`],
});
afterAll(() => Promise.all([service.stop(), site.close(), browser.close()]));

const saved = [{ type: "text", text: "Saved" }];
const saving = (status) =>
  `<button onclick="fetch('/reply?status=${status}', { method: 'POST' }); o.textContent = 'Saved'">Save</button><p id=o></p>`;

async function open(html) {
  const page = await browser.newPage();
  onTestFinished(() => page.context().close());
  await page.goto(site.page(html));
  return page;
}

async function attach(more = {}) {
  const { session_id } = await service.ok("/sessions", { cdpUrl, ...more });
  const end = () => service.call(`/sessions/${session_id}`, undefined, { method: "DELETE" });
  onTestFinished(end);
  return { end, ask: (path, body = {}) => service.call(path, { session_id, ...body }) };
}

test("each call judges what another program has done since the last, and the end leaves the page as it was", async () => {
  const page = await open(`<title>Bank</title><script>own = fetch</script><input type=password>${saving(500)}`);
  await open("<title>Newer</title>");
  const { ask, end } = await attach({ tab: "bank" });
  await page.fill("input", "hunter2!x");
  await page.click("button");
  const first = (await ask("/verify", { expect: saved, evidence: true })).json;
  expect(first).toMatchObject({ verdict: "uncertain", outcome: "unknown", requests: [{ status: 500 }] });
  expect(JSON.stringify(first)).not.toContain("hunter2");
  expect((await ask("/act")).json.outcome).toBe("nothing");
  await end();
  expect(await page.evaluate("fetch === own")).toBe(true);
});

test("our own steps work in the newest tab, across sites, and answer their own dialog", async () => {
  await open("Older");
  const inner = site.page(`<button onclick="if (confirm('Sure?')) this.after('Saved')">Save</button>`);
  const page = await open(`<iframe style="margin: 100px" src="${inner.replace("127.0.0.1", "localhost")}"></iframe>`);
  page.on("dialog", () => {});
  const { ask } = await attach();
  const [, ref] = /button "Save" \[(e\d+)\]/.exec((await ask("/observe")).json.outline);
  const { json: body } = await ask("/act", {
    steps: [{ action: "click", selector: ref }],
    expect: saved,
    dialogs: "accept",
  });
  expect(body.verdict, body.summary).toBe("pass");
});

test("an option that would change the browser is refused, and so is a call while its owner's dialog is open", async () => {
  const page = await open(`<button onclick="setTimeout(() => confirm('Sure?') && this.after('Saved'))">Save</button>`);
  const { ask } = await attach();
  expect((await ask("/screenshot", { darkMode: true })).json.error).toMatch(/^darkMode: would change the browser/);
  const [dialog] = await Promise.all([page.waitForEvent("dialog"), page.click("button", { noWaitAfter: true })]);
  expect((await ask("/observe")).json.error).toContain("confirm");
  await dialog.accept();
  await page.getByText("Saved").waitFor();
  expect((await ask("/verify", { expect: saved })).json.verdict).toBe("pass");
});

test("a session whose tab has closed takes no other", async () => {
  await open("Private");
  const page = await open("Ours");
  const { ask } = await attach();
  await page.close();
  expect([(await ask("/observe")).status, (await ask("/observe")).status]).toEqual([410, 404]);
});

test("only the operator attaches, only to a host that is allowed, and a failure leaves no session", async () => {
  const refusal = async (body, caller = service) => {
    const { status, json: answer } = await caller.call("/sessions", body);
    return `${status} ${answer.error}`;
  };
  await open("Here");
  expect(await refusal({ cdpUrl }, await service.newAccount())).toMatch(/^403/);
  expect(await refusal({ cdpUrl: "http://chrome.invalid:9222" })).toMatch(/^403.*AFTERIMAGE_ALLOW_HOSTS/);
  expect(await refusal({ cdpUrl: site.host })).toMatch(/^422.*no Chrome answers/);
  expect(await refusal({ cdpUrl, tab: "nowhere" })).toMatch(/^400 tab:.*page-/);
  expect(await refusal({ cdpUrl, width: 500 })).toMatch(/^400 width/);
  expect((await service.ok("/sessions")).sessions).toEqual([]);
});

test("mcp --cdp opens the tab that is there, or a new one at an address", async () => {
  await open("<h1>Signed in</h1>");
  const opening = (id, input) => ({
    jsonrpc: "2.0",
    id,
    method: "tools/call",
    params: { name: "open", arguments: input },
  });
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const messages = [
    { jsonrpc: "2.0", id: 0, method: "initialize", params: hello },
    opening(1, { tab: "127.0.0.1" }),
    opening(2, { url: site.page("<h1>Elsewhere</h1>").replace("127.0.0.1", "localhost") }),
  ];
  const input = messages.map((message) => `${JSON.stringify(message)}\n`).join("");
  const { stdout } = await runNode([BIN, "mcp", "--cdp", new URL(cdpUrl).port], { input, env: envFor(service) });
  expect(stdout).toContain("# Signed in");
  expect(stdout).toContain("# Elsewhere");
});

test("the example tells of the failure behind the demo's message", async () => {
  const args = ["examples/own-chrome.ts", cdpUrl, `${service.origin}/demo?fault=silent`];
  const { stdout, stderr } = await runNode(args, { env: envFor(service) });
  expect(stdout, stderr).toMatch(/^uncertain: .*500/);
});
