import { describe, expect, test } from "vitest";
import { colourAt, serviceAndSite } from "../support/running.ts";

const { api, site } = await serviceAndSite();
const click = { action: "click", selector: "button" };
const page = (script, more = "") =>
  site.page(
    `<button style="all: unset">Go</button><p id=out style="position: absolute; top: 100px; margin: 0"></p>${more}<script>document.querySelector("button").onclick = () => { ${script} }</script>`,
  );
const watch = (url, options) =>
  api.ok("/wait-for-change", { url, width: 400, height: 300, steps: [click], ...options });
const CLOCK = `<p id=clock style="position: absolute; top: 200px">0</p><script>setInterval(() => (clock.textContent = Date.now()), 100)</script>`;

describe("mode change", () => {
  test.each([1, 2])(
    "sees an instant change, and boxes it in the image's pixels at scale %i",
    async (deviceScaleFactor) => {
      const { outcome, regions, image } = await watch(page(`out.textContent = "Saved"`), { deviceScaleFactor });
      expect([outcome, regions.length, image.width, image.data]).toEqual([
        "changed",
        1,
        400 * deviceScaleFactor,
        undefined,
      ]);
      expect(regions[0].y / deviceScaleFactor).toBeGreaterThanOrEqual(98);
      expect(regions[0].y / deviceScaleFactor).toBeLessThan(110);
    },
  );

  test("sees a toast that shows for 150 ms, and answers with the frame that has it", async () => {
    const show = `out.style.cssText += "width: 99px; height: 50px; background: #00ff00"`;
    const url = page(
      `setTimeout(() => { ${show}; requestAnimationFrame(() => setTimeout(() => out.remove(), 150)) }, 600)`,
    );
    const { outcome, image } = await watch(url);
    expect([outcome, await colourAt(await api.ok(`/images/${image.id}`), 50, 120)]).toEqual(["changed", "#00ff00"]);
  });

  test("sees the next page", async () => {
    expect((await watch(page(`location = "${site.page("<h1>Next</h1>")}?ms=500"`))).outcome).toBe("changed");
  });

  test("without steps, sees what a timer does after the load", async () => {
    const url = site.page(`<script>setTimeout(() => document.body.append("Late"), 1500)</script>`);
    expect(await watch(url, { steps: [] })).toMatchObject({ outcome: "changed", changedWhileWaiting: true });
  });

  test.concurrent.each([
    ["a blinking caret", site.page("<input autofocus>"), { steps: [] }],
    [
      "a caret in a shadow root",
      site.page("<div><template shadowrootmode=open><input autofocus></template></div>"),
      { steps: [] },
    ],
    ["a clock that was already running", page("", CLOCK), {}],
    [
      "a spinner that was already turning",
      page(
        "",
        `<style>@keyframes turn { to { rotate: 1turn } }</style><p style="width: 30px; height: 30px; margin: 60px; border-top: 4px solid; animation: turn 1s infinite">`,
      ),
      {},
    ],
    [
      "a hand that turned on while nobody was watching",
      page(
        "",
        `<style>@keyframes turn { to { rotate: 1turn } }</style><p style="width: 90px; margin: 90px; border-top: 4px solid; animation: turn 3s linear infinite">`,
      ),
      { steps: [click, { action: "wait", ms: 500 }] },
    ],
    ["what is masked", page(`out.textContent = "Saved"`), { mask: ["#out"] }],
    ["what lies outside the selector", page(`out.textContent = "Saved"`, "<h1>Title</h1>"), { selector: "h1" }],
  ])("times out, with no error, on %s", async (_, url, options) => {
    expect(await watch(url, { timeoutSec: 1.3, ...options })).toMatchObject({ outcome: "timeout", regions: [] });
  });

  test("after navigate, measures from the page as loaded", async () => {
    const steps = [{ action: "navigate", url: site.page("<h1>Still</h1>") }];
    expect((await api.ok("/wait-for-change", { steps, timeoutSec: 0.5 })).outcome).toBe("timeout");
  });

  test("sees the watched element arrive, and says so if it never does", async () => {
    const url = page(`setTimeout(() => (out.innerHTML = "<b>Here</b>"), 300)`);
    expect((await watch(url, { selector: "b" })).outcome).toBe("changed");
    expect(await watch(url, { selector: "i", timeoutSec: 0.8 })).toMatchObject({
      outcome: "timeout",
      warnings: [{ code: "selector_not_found" }],
    });
  });

  test("compares with an earlier screenshot", async () => {
    const size = { width: 400, height: 300, steps: [] };
    const { image } = await api.ok("/screenshot", {
      html: "<h1>Old</h1>",
      width: 400,
      height: 300,
      response_type: "json",
    });
    const since = (html) => api.ok("/wait-for-change", { html, ...size, since: image.id, timeoutSec: 0.5 });
    expect([(await since("<h1>Old</h1>")).outcome, (await since("<h1>New</h1>")).outcome]).toEqual([
      "timeout",
      "changed",
    ]);
  });
});

describe("mode settle", () => {
  const bar = `<div id=bar style="height: 6px; width: 0; background: #000"></div>`;

  test("does not take a creeping bar for stillness", async () => {
    const url = page(
      `let width = 0; const timer = setInterval(() => { bar.style.width = ++width + "px"; if (width === 12) { clearInterval(timer); document.body.bgColor = "#00ff00" } }, 250)`,
      bar,
    );
    const { outcome, changedWhileWaiting, image } = await watch(url, {
      mode: "settle",
      settleSec: 1.5,
      timeoutSec: 20,
    });
    expect([outcome, changedWhileWaiting, await colourAt(await api.ok(`/images/${image.id}`), 390, 290)]).toEqual([
      "settled",
      true,
      "#00ff00",
    ]);
  });

  test("answers with the last frame, though it came right behind many others", async () => {
    const url = page(
      `const start = Date.now(); (function grow() { const ms = Date.now() - start; bar.style.width = ms / 4 + "px"; if (ms < 1000) requestAnimationFrame(grow); else document.body.bgColor = "#00ff00" })()`,
      bar,
    );
    const answers = await Promise.all([1, 2, 3].map(() => watch(url, { mode: "settle", timeoutSec: 20 })));
    for (const { image } of answers)
      expect(await colourAt(await api.ok(`/images/${image.id}`), 390, 290)).toBe("#00ff00");
  });

  test("times out on what never stops", async () => {
    const url = page(`setInterval(() => (out.textContent = Date.now()), 50)`);
    expect((await watch(url, { mode: "settle", settleSec: 1.5, timeoutSec: 4 })).outcome).toBe("timeout");
  });

  test("settles beside a clock that was already running", async () => {
    expect(await watch(page("", CLOCK), { mode: "settle", settleSec: 0.4 })).toMatchObject({
      outcome: "settled",
      changedWhileWaiting: false,
    });
  });
});

describe.concurrent("mode text", () => {
  test.each([
    ["text that comes late", `setTimeout(() => (out.textContent = "All saved"), 500)`, {}, "matched"],
    [
      "text that shows for 150 ms",
      `setTimeout(() => { out.textContent = "Saved"; setTimeout(() => out.remove(), 150) }, 300)`,
      {},
      "matched",
    ],
    ["part of a word", `out.textContent = "Unsaved"`, { timeoutSec: 1 }, "timeout"],
    ["text outside the selector", `out.textContent = "Saved"`, { selector: "button", timeoutSec: 1 }, "timeout"],
    ["text that goes", `out.textContent = "Saved"; setTimeout(() => out.remove(), 500)`, { gone: true }, "matched"],
    ["text that stays", `out.textContent = "Saved"`, { gone: true, timeoutSec: 1 }, "timeout"],
  ])("%s", async (_, script, options, outcome) => {
    expect((await watch(page(script), { mode: "text", text: "saved", ...options })).outcome).toBe(outcome);
  });
});

test("a step that fails first is an error that says what ran", async () => {
  const { status, json } = await api.call("/wait-for-change", {
    url: page(""),
    steps: [click, { ...click, selector: "#gone", timeout: 100 }],
  });
  expect([status, json.code, json.step_results.map((step) => step.status)]).toEqual([
    422,
    "selector_not_found",
    ["ok", "error"],
  ]);
});
