// Ways into a page, and what PageBolt's client sends and reads.
import { createServer } from "node:https";
import { expect, test } from "vitest";
import { listen, selfSigned } from "../egress/loopback.ts";
import { click, evaluate, useBrowser } from "../pages/harness.ts";

const web = useBrowser();

test("a self-signed certificate is taken only by the call that asks for it", async () => {
  const { host } = await listen(createServer(selfSigned(), (_, response) => response.end("<title>Staging</title>")));
  const url = `https://${host}/`;
  const steps = [evaluate("fetch('/').then(({ status }) => status)")];
  expect((await web.sequence(url, steps, { ignoreHTTPSErrors: true })).step_results[0].result).toBe(200);
  expect((await web.api.call("/screenshot", { url })).json).toMatchObject({
    code: "navigation_failed",
    hint: expect.stringContaining("ignoreHTTPSErrors"),
  });
});

test("credentials in the address sign in, also the page's own fetch and a session's next call, and go nowhere else", async () => {
  const heard = [];
  const guarded = (request, response) => {
    heard.push([request.headers.host, request.headers.authorization]);
    if (request.headers.authorization === `Basic ${btoa("kim:p@ss word")}`) response.end("<p>In");
    else response.writeHead(401, { "www-authenticate": "Basic" }).end("Who?");
  };
  const [own, other] = [web.site.route("/guarded", guarded), web.other.route("/guarded", guarded)];
  const as = (password) => own.replace("//", `//kim:${password}@`);
  const fetched = evaluate("fetch('guarded').then(({ status }) => status)");
  const { session_id } = await web.api.ok("/sessions", {});
  expect(await web.valueAfter(as("p%40ss%20word"), [], fetched.script, { session_id })).toBe(200);
  const steps = [fetched, { action: "navigate", url: other }];
  expect((await web.api.ok("/sequence", { session_id, steps })).step_results[0].result).toBe(200);
  expect(heard.filter(([host]) => host === web.other.host)).toEqual([[web.other.host, undefined]]);
  expect((await web.shoot(as("wrong"))).httpStatusCode).toBe(401);
});

test("Playwright's storageState() signs in", async () => {
  const cookie = { name: "sid", value: "c1", domain: "127.0.0.1", path: "/", expires: -1, sameSite: "Lax" };
  const origins = [{ origin: web.site.origin, localStorage: [{ name: "theme", value: "t1" }] }];
  const authState = { cookies: [cookie], origins };
  expect(await web.valueAfter("", [], "[document.cookie, localStorage.theme]", { authState })).toEqual([
    "sid=c1",
    "t1",
  ]);
});

test("markdown is a source, but not beside another", async () => {
  const markdown = "# Plan\n\n| Day | Task |\n|-|-|\n| Mon | `a < b` |";
  expect((await web.api.ok("/observe", { markdown })).outline).toBe("# Plan\nrow: Day | Task\nrow: Mon | a < b");
  expect((await web.api.call("/screenshot", { markdown, html: "Hi" })).json.error).toMatch(/^markdown/);
});

test("a diff names its pages", async () => {
  const pages = { url_a: web.site.page("A"), url_b: web.site.page("B") };
  expect(await web.api.ok("/diff", pages)).toMatchObject(pages);
});

test("observeAfterEachStep gives what each step led to, with refs for the next", async () => {
  const page = `<button onclick="setTimeout(() => (menu.hidden = false), 100)">More</button>
    <a id=menu hidden href=#sent>Send</a>`;
  const { step_results } = await web.sequence(page, [click("button"), click("ref=e2")], { observeAfterEachStep: true });
  expect(step_results.map(({ state }) => state)).toMatchObject([
    { pageType: "generic", elements: [{ name: "More" }, { id: "e2", role: "link", name: "Send" }] },
    { url: expect.stringMatching(/#sent$/) },
  ]);
});
