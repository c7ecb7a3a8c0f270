// Ours over HTTP, with key check, metering and storage, beside each peer. Usage: npm run bench [-- PART...]
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Hono } from "hono";
import type { ScreenshotAnswer } from "../lib/contract/browsing/capture.ts";
import type { DiffAnswer } from "../lib/contract/browsing/diff.ts";
import type { VerifyAnswer } from "../lib/contract/browsing/verify.ts";
import { type VerifyOptions, verify as verifyInPage } from "../lib/own-browser/playwright.ts";
import { diffWithLibraries } from "./rig/library-diff.ts";
import { captureActIdleCapture, startPeers } from "./rig/peers.ts";
import { commandOf, family, megabytes, signal } from "./rig/processes.ts";
import { serveRealPages } from "./rig/real-pages.ts";
import { type Service, startService } from "./rig/service.ts";
import { type Contender, hardware, race, timed } from "./rig/turns.ts";

const TURNS = { rounds: Number(process.env.ROUNDS ?? 11), restMs: 250 };
const ADMIN = "/startbootstrap-sb-admin-2";
const PAGES = {
  "admin table": `${ADMIN}/tables.html`,
  "admin cards": `${ADMIN}/cards.html`,
  "admin login": `${ADMIN}/login.html`,
  "React to-dos": "/todomvc/examples/react/",
  "Vue to-dos": "/todomvc/examples/vue/",
};
const CLICKS: Record<string, { path: string; selector: string; expect: object; isBelowFold?: boolean }> = {
  "collapsing the sidebar": {
    path: PAGES["admin cards"],
    selector: "#sidebarToggle",
    expect: { type: "element", selector: ".sidebar.toggled" },
  },
  "following a link": {
    path: PAGES["admin login"],
    selector: "a[href='register.html']",
    expect: { type: "text", text: "Register Account" },
  },
  "next page of a table": {
    path: PAGES["admin table"],
    selector: "#dataTable_next a",
    expect: { type: "text", text: "Showing 11 to 20" },
    isBelowFold: true,
  },
  "opening a menu": {
    path: PAGES["admin cards"],
    selector: "#userDropdown",
    expect: { type: "text", text: "Activity Log" },
  },
};

let changedAt = 0;
const own = new Hono()
  .get("/changing", (context) =>
    context.html(`<button onclick="fetch('/change').then(() => this.after(' Changed'))">Go</button>`),
  )
  .get("/form", (context) =>
    context.html(`<button onclick="fetch('/save' + location.search, { method: 'POST' })
      .then(({ ok }) => this.after(ok ? ' Saved' : ' Could not save'))">Save</button>`),
  )
  .post("/save", (context) => new Response("{}", { status: Number(context.req.query("status")) }))
  .get("/change", async (context) => {
    await sleep(500);
    changedAt = performance.now();
    return context.text("now");
  });

using site = await serveRealPages(own);
await using service = await startService();
await using peers = await startPeers();
const rows: object[] = [];

function report(work: string, ours: number, peer: string, theirs: number, goal: number): void {
  const ratio = Number((ours / theirs).toFixed(2));
  rows.push({
    work,
    ms: Math.round(ours),
    beside: peer,
    "its ms": Math.round(theirs),
    ratio,
    goal,
    met: ratio <= goal,
  });
}

const screenshot = async (url: string, caller = service.call) =>
  assert.equal((await caller("/screenshot", { url })).status, 200);

/** Lambda freezes a function between calls, so what it prepares after an answer is paid for by the next call. */
function frozenBetweenCalls({ pid, call }: Service, url: string, frozen: number[]): Contender {
  return async () => {
    signal(frozen.splice(0), "SIGCONT");
    const ms = await timed(() => screenshot(url, call));
    signal([pid], "SIGSTOP");
    frozen.push(...family(pid));
    signal(frozen, "SIGSTOP");
    return ms;
  };
}

async function verify(request: object, verdict: VerifyAnswer["verdict"]): Promise<void> {
  assert.equal((await service.json<VerifyAnswer>("/verify", request)).verdict, verdict);
}

const PARTS: Record<string, () => Promise<void>> = {
  async screenshot() {
    await using lambdaLike = await startService({ AFTERIMAGE_FROZEN_BETWEEN_CALLS: "true" });
    const frozen: number[] = [];
    using _thaw = { [Symbol.dispose]: () => signal(frozen, "SIGCONT") };
    for (const [name, path] of Object.entries(PAGES)) {
      const url = site.origin + path;
      const contenders = {
        ours: () => screenshot(url),
        Puppeteer: () => peers.puppeteer(url),
        frozen: frozenBetweenCalls(lambdaLike, url, frozen),
        Playwright: () => peers.playwright(url),
      };
      const ms = await race(contenders, TURNS);
      const faster = ms.Puppeteer < ms.Playwright ? "Puppeteer" : "Playwright";
      report(`/screenshot, ${name}`, ms.ours, faster, ms[faster], 0.8);
      report("  frozen between calls", ms.frozen, faster, ms[faster], 1);
    }
  },
  async recipe() {
    for (const [name, path] of Object.entries(PAGES)) {
      const url = site.origin + path;
      const ms = await race(
        { ours: () => screenshot(url), recipe: () => peers.lambdaRecipe(url) },
        { ...TURNS, rounds: 5, warmUp: 1 },
      );
      report(`/screenshot, ${name}`, ms.ours, "launch for each call", ms.recipe, 0.2);
    }
  },
  async verify() {
    for (const [name, { path, selector, expect, isBelowFold }] of Object.entries(CLICKS)) {
      const url = site.origin + path;
      const request = { url, steps: [{ action: "click", selector }], expect: [expect] };
      const ms = await race(
        { ours: () => verify(request, "pass"), peer: () => peers.puppeteerClick(url, selector) },
        TURNS,
      );
      report(`/verify, ${name}`, ms.ours, "Puppeteer, network idle", ms.peer, isBelowFold ? 0.7 : 0.55);
    }
  },
  async failure() {
    const saving = (status: number) => ({
      url: `${site.origin}/form?status=${status}`,
      steps: [{ action: "click", selector: "button" }],
      expect: [{ type: "text", text: "Saved" }],
    });
    const ms = await race(
      {
        pass: () => verify(saving(200), "pass"),
        refused: () => verify(saving(422), "fail"),
        gateway: () => verify(saving(502), "fail"),
      },
      TURNS,
    );
    report("/verify, a refused write", ms.refused, "our own pass", ms.pass, 1.5);
    report("/verify, a 502", ms.gateway, "our own pass", ms.pass, 1.5);
  },
  async playwright() {
    for (const [name, { path, selector, expect, isBelowFold }] of Object.entries(CLICKS)) {
      const url = site.origin + path;
      const options = { expect: [expect] } as VerifyOptions;
      const ours = () =>
        peers.inPlaywright(url, async (page) =>
          assert.equal((await verifyInPage(page, () => page.click(selector), options)).verdict, "pass"),
        );
      const peer = () => peers.inPlaywright(url, (page) => captureActIdleCapture(page, () => page.click(selector)));
      const ms = await race({ ours, peer }, TURNS);
      report(`verify(page), ${name}`, ms.ours, "Playwright, network idle", ms.peer, isBelowFold ? 0.7 : 0.5);
    }
  },
  async diff() {
    const shot = (injectCss: string) =>
      service.json<ScreenshotAnswer>("/screenshot", {
        url: site.origin + PAGES["admin table"],
        injectCss,
        response_type: "json",
      });
    const [a, b] = [await shot(""), await shot("h1 { text-decoration: underline }")];
    const ours = async () =>
      assert.equal((await service.json<DiffAnswer>("/diff", { a: a.data, b: b.data })).regions.length, 1);
    const ms = await race(
      { ours, libraries: () => diffWithLibraries(Buffer.from(a.data, "base64"), Buffer.from(b.data, "base64")) },
      { rounds: 31, warmUp: 10, restMs: 30 },
    );
    report("/diff, a local change", ms.ours, "sharp, pixelmatch, ssim.js", ms.libraries, 0.35);
  },
  async change() {
    const request = { url: `${site.origin}/changing`, steps: [{ action: "click", selector: "button" }] };
    const lag = async () => {
      assert.equal((await service.json<{ outcome: string }>("/wait-for-change", request)).outcome, "changed");
      return performance.now() - changedAt;
    };
    report("/wait-for-change, after the change", (await race({ lag }, TURNS)).lag, "the promise", 120, 1);
  },
  async sweep() {
    const urls = ["index", "cards", "buttons", "login", "tables"].map((name) => `${site.origin}${ADMIN}/${name}.html`);
    const inTurn = (fullPage: boolean) => async () => {
      for (const url of urls)
        for (const width of [375, 1280])
          assert.equal((await service.call("/screenshot", { url, width, fullPage })).status, 200);
    };
    const contenders = { ours: () => service.json("/sweep", { urls }), viewport: inTurn(false), whole: inTurn(true) };
    const ms = await race(contenders, { ...TURNS, warmUp: 1 });
    report("/sweep, 5 pages at 2 widths", ms.ours, "ten /screenshot", ms.viewport, 0.7);
    report("/sweep, 5 pages at 2 widths", ms.ours, "ten /screenshot with fullPage", ms.whole, 0.7);
  },
  async account() {
    const url = site.origin + PAGES["admin cards"];
    const first = async () => {
      const { call } = await service.newAccount("scale");
      return timed(() => screenshot(url, call));
    };
    const ms = await race({ first, later: () => screenshot(url) }, TURNS);
    console.log(`An account's first call: ${Math.round(ms.first)} ms; a later one: ${Math.round(ms.later)} ms`);
  },
  async memory() {
    let peak = 0;
    const sampling = setInterval(() => {
      peak = Math.max(peak, megabytes(family(service.pid).filter((pid) => !commandOf(pid).includes("vision"))));
    }, 100);
    for (const path of Object.values(PAGES))
      await service.json("/screenshot", { url: site.origin + path, fullPage: true, response_type: "json" });
    clearInterval(sampling);
    console.log(`Peak memory of Chromium and the server's process, over full-page screenshots: ${peak} MB`);
  },
};

const asked = process.argv.slice(2);
for (const name of asked.length > 0 ? asked : Object.keys(PARTS)) {
  const part = PARTS[name];
  assert(part, `There is no part ${name}. There are: ${Object.keys(PARTS).join(", ")}`);
  await part();
}
console.log(hardware());
console.table(rows);
