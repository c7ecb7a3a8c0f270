import { chromium } from "@playwright/test";
import puppeteer from "puppeteer-core";
import sharp from "sharp";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { WebSocketServer } from "ws";
import { isolatedLaunchOptions } from "../../bench/rig/peers.ts";
import { verify, watch } from "../../lib/own-browser/playwright.ts";
import { verify as verifyInPuppeteer } from "../../lib/own-browser/puppeteer.ts";
import { startSite } from "../support/site.ts";

const site = await startSite();
const browser = await chromium.launch(await isolatedLaunchOptions());
afterAll(() => Promise.all([browser.close(), site.close()]));

const saved = { expect: [{ type: "text", text: "Saved" }] };
const post = (status) => `fetch('/reply?status=${status}', { method: 'POST' })`;
const button = (script) => `<button onclick="${script}">Save</button><p id=o></p>`;
const saving = (status) => button(`${post(status)}; o.textContent = 'Saved'`);
const crossSite = (url) => url.replace("127.0.0.1", "localhost");
const script = (path, source) =>
  site.route(path, (_, response) => response.writeHead(200, { "content-type": "text/javascript" }).end(source));

async function open(html, options = {}) {
  const page = await browser.newPage(options);
  onTestFinished(() => page.context().close());
  if (html) await page.goto(site.page(html));
  return page;
}
const press = (page, options = saved) => verify(page, () => page.click("button"), options);

test("a form that is refused as it was before verify began is refused", async () => {
  const url = site.route("/rename", ({ method }, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end(
      `<h1>Rename</h1>${method === "POST" ? '<p class=error style="color: red">That name is taken.</p>' : ""}
      <form method=post><button>Save</button></form>`,
    ),
  );
  const page = await open();
  await page.goto(url);
  await page.click("button");
  await page.waitForSelector(".error");
  expect(await press(page, {})).toMatchObject({ verdict: "fail", outcome: "refused" });
});

test("one verify knows of the last one's failure, and hides the password that was typed in it", async () => {
  const page = await open(`<input type=password>${button("o.textContent = 'Only 2 of 5 files saved'")}`);
  await verify(page, () => page.fill("input", "hunter2!x"));
  for (const _ of [1, 2]) {
    const result = await press(page, { ...saved, evidence: true, timeoutSec: 1 });
    expect(result.verdict).toBe("uncertain");
    expect(result.evidence.earlier.typing).toMatchObject([{ typed: "[hidden]" }]);
  }
});

test("a password that was typed before verify is hidden where the server quotes it", async () => {
  const page = await open(`<input type=password>${button("o.textContent = 'Error: hunter2!x is too weak'")}`);
  await page.fill("input", "hunter2!x");
  const result = await press(page, { ...saved, timeoutSec: 0.2 });
  expect(result.summary).toContain("[hidden] is too weak");
  expect(result.report()).not.toContain("hunter2");
});

describe("input", () => {
  test("each input is a step, and what was typed into a password field is hidden", async () => {
    const page = await open(`<form onsubmit="event.preventDefault(); o.textContent = 'Saved ' + pw.value">
      <select><option>a<option>b</select><input id=pw type=password></form><p id=o>`);
    const result = await verify(
      page,
      async () => {
        await page.locator("#pw").pressSequentially("hunter2!x");
        await page.keyboard.press("Enter");
      },
      { ...saved, setup: () => page.selectOption("select", "b"), evidence: true },
    );
    expect(result.step_results.map(({ phase, action }) => `${phase} ${action}`)).toEqual([
      "setup select",
      "steps type",
      "steps press_key",
    ]);
    expect(result.verdict).toBe("pass");
    expect(JSON.stringify({ ...result, images: 0 })).not.toContain("hunter2");
  });

  test("a dead button below the fold has no effect, though a clock ticks and the driver scrolls", async () => {
    const page = await open(`<p id=c style="position: fixed"></p><div style="height: 2000px"></div><button>Save</button>
      <script>setInterval(() => (c.textContent = Date.now()), 90)</script>`);
    const result = await press(page, { expect: [{ type: "changed" }], timeoutSec: 0.3 });
    expect(result).toMatchObject({ verdict: "fail", outcome: "nothing", next: "retry" });
  });

  test("what an older router draws for a new address is the click's doing", async () => {
    const page = await open(
      `<a href=#done>Go</a><p id=o></p><script>onhashchange = () => (o.textContent = "Saved")</script>`,
    );
    expect((await verify(page, () => page.click("a"), saved)).verdict).toBe("pass");
  });

  test.each([
    [500, { verdict: "uncertain", outcome: "unknown" }],
    [200, { verdict: "pass", outcome: "accepted" }],
  ])("a save that an older timer sends is waited for, and answers %i", async (status, answer) => {
    const page = await open(`${button("dueAt = Date.now() + 900; o.textContent = 'Saved'")}
      <script>let dueAt; setInterval(() => Date.now() > dueAt && (dueAt = void ${post(status)}), 50)</script>`);
    expect(await press(page)).toMatchObject(answer);
  });

  test("a message that goes while a save is waited for still counts", async () => {
    const page = await open(button("o.textContent = 'Saved'; setTimeout(() => o.remove(), 3200)"));
    const options = { expect: [{ type: "element", selector: "#o", text: "Saved" }], timeoutSec: 4 };
    expect((await press(page, options)).verdict).toBe("pass");
  });

  test("what a page shows while a reload is on its way is lost with that page", async () => {
    const [page, html] = [await open(), button("setTimeout(() => (o.textContent = 'Kim'), 200)")];
    let loads = 0;
    const url = site.route("/slow-to-reload", (_, response) =>
      setTimeout(() => response.writeHead(200, { "content-type": "text/html" }).end(html), loads++ * 700),
    );
    await page.goto(url);
    const act = () => page.click("button").then(() => page.reload());
    const { verdict } = await verify(page, act, { expect: [{ type: "text", text: "Kim" }], timeoutSec: 0.5 });
    expect(verdict).toBe("fail");
  });

  test("an action that throws fails, and is not called safe to repeat once it has written", async () => {
    const page = await open(saving(200));
    const result = await verify(page, async () => {
      await page.click("button");
      await page.click("#missing", { timeout: 50 });
    });
    expect(result).toMatchObject({ verdict: "fail", next: "escalate" });
    expect(result.step_results.map(({ status }) => status)).toEqual(["ok", "error"]);
    expect(result.summary).toContain("Timeout 50ms");
  });
});

describe("other targets", () => {
  test("a cross-site frame is read, placed and heard", async () => {
    const page = await open(`<iframe style="margin: 200px" src="${crossSite(site.page(saving(500)))}"></iframe>`);
    const result = await verify(page, () => page.frameLocator("iframe").locator("button").click(), saved);
    expect(result.verdict).toBe("uncertain");
    expect(result.requests).toMatchObject([{ status: 500 }]);
    expect(result.checks[0].regions[0].x).toBeGreaterThan(200);
  });

  test.each([
    [200, "pass"],
    [500, "uncertain"],
  ])("a form that a frame sends to another site and that gets a %i is %s", async (status, verdict) => {
    const answer = crossSite(site.page("Saved", { status }));
    const page = await open(
      `<form method=post target=f action="${answer}"><button>Save</button></form><iframe name=f>`,
    );
    expect((await press(page)).verdict).toBe(verdict);
  });

  test.each([
    ["worker", `onmessage = () => ${post(500)}`, "new Worker('/worker.js')"],
    [
      "shared",
      `onconnect = ({ ports }) => (ports[0].onmessage = () => ${post(500)})`,
      "new SharedWorker('/shared.js').port",
    ],
  ])("a write that fails in a %s that was running before is seen", async (name, source, made) => {
    script(`/${name}.js`, `${source}; fetch('/reply?ready')`);
    const ready = new Promise((resolve) =>
      site.server.on("request", ({ url }) => url.endsWith("?ready") && resolve(0)),
    );
    const page = await open(
      `<script>const w = ${made}</script>${button("w.postMessage(1); setTimeout(() => o.textContent = 'Saved', 200)")}`,
    );
    await ready;
    expect((await press(page)).summary).toContain("500");
  });

  test("a failure that a service worker hides from the page is seen", async () => {
    script(
      "/sw.js",
      `onactivate = (event) => event.waitUntil(clients.claim());
       onfetch = (event) => event.request.method === "POST" && event.respondWith(fetch(event.request).then(() => new Response("{}")))`,
    );
    const page = await open(`<script>navigator.serviceWorker.register('/sw.js')</script>${saving(500)}`);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    const result = await press(page);
    expect(result.summary).toContain("500");
    expect(result.verdict).not.toBe("pass");
  });

  test("a popup is judged from its first request, and left open", async () => {
    const popup = site.page("Saved", { status: 500 });
    const page = await open(`<form method=post target=_blank action="${popup}"><button>Save</button></form>`);
    expect((await press(page)).summary).toContain("500");
    expect(page.context().pages()).toHaveLength(2);
  });

  test("an error on a socket that was open before is seen", async () => {
    const sockets = new WebSocketServer({ server: site.server });
    onTestFinished(() => sockets.close());
    sockets.on("connection", (socket) => socket.on("message", () => socket.send('{"error":"Quota exceeded"}')));
    const page = await open(
      `<script>ws = new WebSocket('ws://${site.host}')</script>${button("ws.send('save it'); o.textContent = 'Saved'")}`,
    );
    await page.waitForFunction("ws.readyState === 1");
    expect((await press(page)).summary).toContain("Quota exceeded");
  });
});

describe("only listening", () => {
  test("built-ins, styles and emulation are afterwards as they were", async () => {
    const page = await open(`<input autofocus>${saving(200)}`, {
      deviceScaleFactor: 2,
      viewport: { width: 500, height: 400 },
    });
    const builtins = "[fetch, setTimeout, WebSocket, Response.prototype.json, EventTarget.prototype.addEventListener]";
    const state = `[innerWidth, devicePixelRatio, document.adoptedStyleSheets.length, Object.keys(window).length]`;
    await page.evaluate(`was = ${builtins}, 0`);
    const earlier = await page.evaluate(state);
    const baseline = await page.locator("input").screenshot({ scale: "css" });
    const { images, checks } = await press(page, {
      expect: [{ type: "looksLike", baseline, within: "input" }],
      timeoutSec: 0,
    });
    expect(await sharp(images.after).metadata()).toMatchObject({ width: 500, height: 400 });
    expect(checks[0].image).toBeInstanceOf(Buffer);
    expect(await page.evaluate(state)).toEqual(earlier);
    expect(await page.evaluate(`${builtins}.every((each, index) => each === was[index])`)).toBe(true);

    const session = await page.context().newCDPSession(page);
    const { result } = await session.send("Runtime.evaluate", { expression: "window" });
    const { listeners } = await session.send("DOMDebugger.getEventListeners", { objectId: result.objectId });
    // Playwright leaves listeners of its own, for the pointer.
    expect(listeners.filter(({ type }) => /^(?:key|change|submit|input|focus)/.test(type))).toEqual([]);
  });

  test("a dialog that nobody answers stays open, and the verdict says so", async () => {
    const page = await open(button("setTimeout(() => confirm('Save now?') && (o.textContent = 'Saved'), 50)"));
    await using _ = await watch(page);
    const opened = page.waitForEvent("dialog");
    const result = await press(page, { ...saved, timeoutSec: 0.5 });
    expect(result).toMatchObject({ verdict: "fail", outcome: "asks", next: "escalate" });
    await (await opened).accept();
    await page.getByText("Saved").waitFor();
  });

  test("the caller takes its own file chooser", async () => {
    const page = await open(`<input type=file onchange="o.textContent = 'Saved ' + files[0].name"><p id=o>`);
    page.on("filechooser", (chooser) =>
      chooser.setFiles({ name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("a") }),
    );
    expect((await verify(page, () => page.click("input"), saved)).verdict).toBe("pass");
  });

  test.each([
    [200, "pass"],
    [404, "fail"],
  ])("the download of a link that gets a %i is a %s, and stays the caller's", async (status, verdict) => {
    const page = await open(`<a href="/reply?status=${status}" download="a.json">Export</a>`);
    const download = page.waitForEvent("download");
    const options = { expect: [{ type: "download", name: "a.*" }], timeoutSec: 2 };
    const result = await verify(page, () => page.click("a"), options);
    expect(result.verdict, result.summary).toBe(verdict);
    expect((await (await download).failure()) === null).toBe(status === 200);
  });

  test("a page with a fake clock is still judged, and hears no error of ours", async () => {
    const page = await open();
    await page.clock.install();
    await page.goto(site.page(saving(200)));
    expect((await press(page)).verdict).toBe("pass");
    expect(await page.pageErrors()).toEqual([]);
  });
});

test("a watched page is judged afresh each time, and its failing poll is nobody's fault", async () => {
  const page = await open();
  await using _ = await watch(page);
  await page.goto(
    site.page(`<script>n = 0; setInterval(() => fetch('/feed'), 60)</script>
      ${button("fetch('/reply?status=' + (n++ ? 200 : 500), { method: 'POST' }); o.textContent = 'Saved ' + n")}`),
  );
  expect((await press(page)).verdict).toBe("uncertain");
  expect((await press(page, { expect: [{ type: "text", text: "Saved 2" }] })).verdict).toBe("pass");
});

test("the report is one file, with its pictures inside", async () => {
  const html = (await press(await open(saving(500)), { ...saved, record: true })).report();
  expect(html).toContain("answered 500");
  const sources = [...html.matchAll(/<(?:img|image)[^>]* (?:src|href)="([^;"]*)/g)].map(([, start]) => start);
  expect(new Set(sources)).toEqual(new Set(["data:image/png", "data:image/webp"]));
});

test("recheck opens the page afresh in the caller's context, and closes it again", async () => {
  for (const [script, verdict] of [
    ["document.cookie = 'saved=1'", "pass"],
    ["", "fail"],
  ]) {
    const page = await open(
      `${button(`${script}; o.textContent = 'Saved'`)}<script>if (document.cookie) o.append('Saved')</script>`,
    );
    expect((await press(page, { ...saved, recheck: true, timeoutSec: 0.3 })).verdict).toBe(verdict);
    await expect.poll(() => page.context().pages().length).toBe(1);
  }
});

test("a mistake is refused by name, before the action runs", async () => {
  const page = await open(saving(200));
  await expect(press(page, { expct: [] })).rejects.toThrow(/expct/);
  await expect(press(page, { mask: ["p:::"] })).rejects.toThrow(/mask\[0\]/);
  await expect(verify(page, Promise.resolve())).rejects.toThrow(/action: must be a function/);
  await expect(verifyInPuppeteer(page, () => {})).rejects.toThrow(/afterimage\/playwright/);
  const inFirefox = { context: () => ({ browser: () => ({ browserType: () => ({ name: () => "firefox" }) }) }) };
  await expect(press(inFirefox)).rejects.toThrow(/needs Chromium.*firefox/);
  expect(await page.textContent("#o")).toBe("");
});

test("Puppeteer gets the same verdicts, in a cross-site frame too", async () => {
  await using other = await puppeteer.launch({ ...(await isolatedLaunchOptions()), headless: "shell" });
  const page = await other.newPage();
  for (const [status, verdict] of [
    [200, "pass"],
    [500, "uncertain"],
  ]) {
    await page.goto(site.page(`<iframe src="${crossSite(site.page(saving(status)))}"></iframe>`));
    const result = await verifyInPuppeteer(page, () => page.frames()[1].click("button"), saved);
    expect(result.verdict).toBe(verdict);
  }
});
