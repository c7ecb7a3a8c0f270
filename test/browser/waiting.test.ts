import { describe, expect, test } from "vitest";
import { commandOf, family, signal } from "../../bench/rig/processes.ts";
import { codesOf, colourAt, serviceAndSite } from "../support/running.ts";
import { solidPng } from "../support/solid-png.ts";

const { api, site } = await serviceAndSite();
const GREEN = "#00ff00";
const DONE = `document.documentElement.style.background = "${GREEN}"`;
const never = site.route("/never", () => {});
site.route("/events", (_, response) => response.writeHead(200, { "content-type": "text/event-stream" }).write(":\n\n"));
const shoot = (html, options = {}) =>
  api.ok("/screenshot", { url: site.page(html), width: 200, height: 200, response_type: "json", ...options });

describe.concurrent("auto waits for", () => {
  test.each([
    ["a timer", `<script>setTimeout(() => ${DONE}, 900)</script>`],
    [
      "a chain of timers and requests",
      `<script>setTimeout(async () => { await fetch("/reply?ms=300"); await new Promise((go) => setTimeout(go, 200)); await fetch("/reply?ms=300"); ${DONE} }, 200)</script>`,
    ],
    [
      "an XMLHttpRequest",
      `<script>const r = new XMLHttpRequest(); r.open("GET", "/reply?ms=1800"); r.onload = () => ${DONE}; r.send()</script>`,
    ],
    [
      "a worker's request",
      `<script>new Worker(URL.createObjectURL(new Blob([\`fetch("\${origin}/reply?ms=1500").then(() => postMessage(1))\`]))).onmessage = () => ${DONE}</script>`,
    ],
    [
      "a worker that thinks before and after its request",
      `<script>new Worker(URL.createObjectURL(new Blob([\`setTimeout(() => fetch("\${origin}/reply?ms=900").then(() => setTimeout(postMessage, 150, 1)), 150)\`]))).onmessage = () => ${DONE}</script>`,
    ],
    [
      "what is read from IndexedDB",
      `<script>const opening = indexedDB.open("notes"); opening.onupgradeneeded = () => { const store = opening.result.createObjectStore("notes"); for (let n = 0; n < 1000; n++) store.put(n, n) }; opening.onsuccess = () => ${DONE}</script>`,
    ],
    [
      "a script that is added late",
      `<script>onload = () => document.head.append(Object.assign(document.createElement("script"), { src: "${site.route("/late.js", (_, response) => response.end(DONE))}?ms=500" }))</script>`,
    ],
    [
      "a redirect by script",
      `<script>setTimeout(() => (location = "${site.page(`<script>${DONE}</script>`)}?ms=300"), 100)</script>`,
    ],
    [
      "a busy indicator with a long timer behind it",
      `<p aria-busy=true>One moment</p><script>setTimeout(() => { document.querySelector("p").remove(); ${DONE} }, 2500)</script>`,
    ],
    [
      "an animation drawn by script",
      `<p id=bar>x</p><script>const start = performance.now(); (function draw() { bar.style.width = performance.now() - start + "px"; performance.now() - start < 700 ? requestAnimationFrame(draw) : ${DONE} })()</script>`,
    ],
    [
      "a frame's request",
      `<iframe width=20 height=20 srcdoc="<script>fetch('/reply?ms=700').then(() => (top.${DONE.replaceAll('"', "'")}))</script>"></iframe>`,
    ],
  ])("%s", async (_, html) => {
    const { data, warnings } = await shoot(html);
    expect([await colourAt(data, 190, 190), warnings]).toEqual([GREEN, []]);
  });

  test("an image that a script puts in view", async () => {
    const png = await solidPng(GREEN);
    const src = site.route("/slow.png", (_, response) => response.end(png));
    const { data } = await shoot(
      `<img id=picture width=150 height=150><script>onload = () => (picture.src = "${src}?ms=2200")</script>`,
    );
    expect(await colourAt(data, 80, 80)).toBe(GREEN);
  });
});

// Each page turns green after 7 s, which is before the longest wait would end: a white picture shows that it was not waited out.
describe.concurrent("auto does not wait for", () => {
  test.each([
    ["a timer that is far off", ""],
    ["an event stream", `new EventSource("/events"); fetch("/events")`],
    ["a long poll", `fetch("${site.route("/socket.io/", () => {})}")`],
    ["a beacon", `navigator.sendBeacon("/never")`],
    ["a poll", `setInterval(() => fetch("/reply?ms=150"), 100)`],
    ["a clock", "(function tick() { document.title = Date.now(); setTimeout(tick, 100) })()"],
  ])("%s", async (_, script) => {
    const { data } = await shoot(`<script>${script}; setTimeout(() => ${DONE}, 7000)</script>`);
    expect(await colourAt(data, 190, 190)).toBe("#ffffff");
  });
});

describe.concurrent("a page that never finishes is captured with a warning", () => {
  const green = `<style>html { background: ${GREEN} }</style><p>Hello</p>`;
  test.each([
    ["an image never arrives", `${green}<img src="${never}" width=50 height=50>`, "not_settled"],
    ["a script never arrives", `${green}<script src="${never}"></script>`, "not_settled"],
    ["a style sheet never arrives", `<head><link rel=stylesheet href="${never}"></head>${green}`, "not_settled"],
    ["a request is never answered", `${green}<script>fetch("${never}")</script>`, "not_settled"],
    [
      "its text never stops changing",
      `${green}<script>setInterval(() => document.body.append("."), 20)</script>`,
      "not_settled",
    ],
    [
      "a web font never arrives",
      `<style>@font-face { font-family: Late; src: url(${never}) } p { font-family: Late }</style>${green}`,
      "font_not_loaded",
    ],
  ])("%s", async (_, html, code) => {
    const { data, warnings } = await shoot(html);
    expect(await colourAt(data, 190, 190)).toBe(GREEN);
    expect(codesOf(warnings)).toContain(code);
  });

  test("the document never ends", async () => {
    const url = site.route("/unfinished", (_, response) =>
      response.writeHead(200, { "content-type": "text/html" }).write(green + " ".repeat(2000)),
    );
    const { data, warnings } = await shoot("", { url });
    expect([await colourAt(data, 190, 190), codesOf(warnings)]).toEqual([GREEN, ["not_settled"]]);
  });
});

describe("the caller's own waiting", () => {
  const late = `<script>fetch("/reply?ms=2500").then(() => { ${DONE}; document.body.innerHTML = "<p>Here</p>" })</script>`;
  test.concurrent.each([
    [{ waitUntil: "load" }, "#ffffff"],
    [{ waitUntil: "domcontentloaded" }, "#ffffff"],
    [{ waitUntil: "networkidle0" }, GREEN],
    [{ waitUntil: "load", delay: 4000 }, GREEN],
    [{ waitUntil: "load", waitForSelector: "text=Here" }, GREEN],
  ])("%j", async (options, colour) => {
    expect(await colourAt((await shoot(late, options)).data, 190, 190)).toBe(colour);
  });

  test("a selector that never comes is an error", async () => {
    const { status, json } = await api.call("/screenshot", {
      html: "<button>Go</button>",
      waitForSelector: "#missing",
      navigationTimeout: 3000,
    });
    expect([status, json.code]).toEqual([422, "selector_not_found"]);
  });
});

test("a request that the last step began is not cut off", async () => {
  let confirmed = 0;
  site.route("/confirm", (_, response) => response.end(String(confirmed++)));
  await api.ok("/sequence", {
    url: site.page(
      `<button onclick="fetch('/reply?ms=600', { method: 'POST' }).then(() => fetch('/confirm'))">Order</button>`,
    ),
    steps: [{ action: "click", selector: "button" }],
  });
  expect(confirmed).toBe(1);
});

test.runIf(process.platform === "linux")("a frame that comes late is waited for, with what it wakes", async () => {
  await shoot("<p>Chromium has started");
  const compositor = family(api.server.chromiumPid()).filter((pid) => commandOf(pid).includes("--type=gpu-process"));
  expect(compositor).toHaveLength(1);
  const url = site.route("/drawn-late", (_, response) => {
    signal(compositor, "SIGSTOP");
    setTimeout(signal, 700, compositor, "SIGCONT");
    response.writeHead(200, { "content-type": "text/html" }).end(`<p id=end>More<script>
      new IntersectionObserver(() => fetch("/reply?ms=300").then(() => ${DONE})).observe(end)</script>`);
  });
  expect(await colourAt((await shoot("", { url })).data, 190, 190)).toBe(GREEN);
});

test("a still page with a slow timer is settled", async () => {
  const { warnings } = await shoot("<p>Still</p><script>setInterval(() => {}, 30000)</script>");
  expect(warnings).toEqual([]);
});
