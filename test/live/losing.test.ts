import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { WebSocketServer } from "ws";
import { click, evaluate } from "../pages/harness.ts";
import { payPage } from "../support/pay-page.ts";
import { codesOf, serviceAndSite } from "../support/running.ts";
import { until } from "../support/until.ts";

const MACHINE_PAGES = 8;
const { api, site } = await serviceAndSite(() => ({ livePages: MACHINE_PAGES }));
const sockets = new WebSocketServer({ server: site.server });

const remove = (account, path) => account.ok(path, undefined, { method: "DELETE" });

/** A new account's page that holds a socket to the site, and runs `script` when it is told to, between calls. */
async function watchedPage(script = "", more = {}) {
  const [account, path] = [await api.newAccount(), `/${randomUUID()}`];
  const connected = new Promise((resolve) =>
    sockets.on("connection", (each, { url }) => url === path && resolve(each)),
  );
  const url = site.page(`<p>Hi<script>
    const socket = new WebSocket("ws://${site.host}${path}");
    const tell = () => socket.send((window.beats = (window.beats ?? 0) + 1));
    socket.onmessage = () => { ${script} };</script>`);
  const { session_id } = await account.ok("/open", { url, ...more });
  const socket = await connected;
  const page = { account, session_id, heard: 0, closed: once(socket, "close") };
  socket.on("message", () => page.heard++).send("go");
  return Object.assign(page, {
    observe: async () => (await account.call("/observe", { session_id })).json,
    [Symbol.asyncDispose]: () => account.call("/keys/current", undefined, { method: "DELETE" }),
  });
}

/** Waits until a count has begun to rise, and has then stood still for a while. */
const untilStill = (count) =>
  until(async () => {
    const before = count();
    await sleep(1500);
    return before > 0 && count() === before;
  }, 170);

// On a busy machine a page is slow to use up its share of the processor.
describe.concurrent("between calls", { timeout: 180_000 }, () => {
  test("a page is closed when its session is deleted, or its key revoked", async () => {
    for (const pathOf of [({ session_id }) => `/sessions/${session_id}`, () => "/keys/current"]) {
      const page = await watchedPage();
      await remove(page.account, pathOf(page));
      await page.closed;
    }
  });

  test("an idle page is closed, the next call is told so, and the one after it opens the page again", async () => {
    await using page = await watchedPage("", { idleSec: 5 });
    await page.closed;
    expect(await page.observe()).toMatchObject({ code: "page_lost", error: expect.stringContaining("after 5 s") });
    expect((await page.observe()).outline).toBe("Hi");
  });

  const BURN = "setInterval(() => { for (const end = Date.now() + 50; Date.now() < end; ); tell() })";
  test.each([
    ["its own thread", `${BURN}`],
    [
      "a worker",
      `new Worker(URL.createObjectURL(new Blob(["const tell = () => postMessage(1); ${BURN}"]))).onmessage = tell`,
    ],
  ])("a page that keeps %s busy is paused, and goes on at the next call", async (_, script) => {
    await using page = await watchedPage(script);
    await untilStill(() => page.heard);
    const steps = [evaluate("beats"), { action: "wait", ms: 1000 }, evaluate("beats")];
    const { warnings, step_results } = await page.account.ok("/sequence", { session_id: page.session_id, steps });
    expect(codesOf(warnings)).toEqual(["page_paused"]);
    expect(step_results[2].result).toBeGreaterThan(step_results[0].result);
  });

  test("a page whose script never returns is closed", async () => {
    await using page = await watchedPage("for (;;);");
    await page.closed;
    expect(await page.observe()).toMatchObject({ code: "page_lost", error: expect.stringContaining("would not stop") });
  });

  test("a page that keeps fetching is paused", async () => {
    let fetched = 0;
    site.route("/more", (_, response) => response.end(Buffer.alloc(1e6, ++fetched)));
    await using _page = await watchedPage(`(async () => { for (;;) await (await fetch("/more")).blob() })()`);
    await untilStill(() => fetched);
    expect(fetched).toBeLessThan(110);
  });
});

test("after Chromium dies a call is refused at no charge, and no old ref names anything in the new page", async () => {
  const [account, page] = [await api.newAccount(), payPage(site)];
  const { session_id } = await account.ok("/open", { url: page.url });
  await account.ok("/act", { session_id, steps: [evaluate("document.cookie = 'who=kim'")] });
  process.kill(api.server.chromiumPid(), "SIGKILL");
  await until(() => !api.server.chromiumPid());
  const pay = { session_id, steps: [evaluate("document.cookie"), click("ref=e1")] };
  expect(await account.call("/act", pay)).toMatchObject({ status: 410, json: { code: "page_lost" } });
  expect((await account.ok("/usage")).usage.current).toBe(2);
  expect((await account.ok("/act", pay)).step_results).toMatchObject([{ result: "who=kim" }, { code: "stale_ref" }]);
  expect(page.clicks).toBe(0);
  await remove(account, "/keys/current");
});

test("of many pages asked for at once an account gets its plan's number, and closing one makes room", async () => {
  const account = await api.newAccount({ plan: "free" });
  const start = () => account.call("/sessions", { live: true });
  const replies = await Promise.all(Array.from({ length: 5 }, start));
  expect(replies.map(({ status }) => status).sort()).toEqual([201, 201, 402, 402, 402]);
  await remove(account, `/sessions/${replies.find(({ status }) => status === 201).json.session_id}`);
  expect((await start()).status).toBe(201);
});

test("a full machine answers busy, and keeps no session for it", async () => {
  const open = () => api.call("/open", { html: "<p>Hi" });
  for (let page = 0; page < MACHINE_PAGES; page++) expect((await open()).status).toBe(200);
  expect(await open()).toMatchObject({ status: 503, json: { code: "busy" } });
  expect((await api.ok("/sessions")).sessions).toHaveLength(MACHINE_PAGES);
});
