// Where a step leaves out a screenshot, a wait or a walk over the page, the verdict stays what it would have been.
import { describe, expect, test } from "vitest";
import { serviceAndSite } from "../support/running.ts";
import { click, text } from "./corpus/scenario.ts";

const { api, site } = await serviceAndSite();
site.folder("jquery", new URL("../../node_modules/jquery/dist", import.meta.url).pathname);

const saving = (script, more = "") =>
  site.page(`<body style="font:20px sans-serif"><button id=go>Save</button><p id=out></p>${more}
    <script>go.onclick = async () => { await (await fetch("/reply", { method: "POST" })).json(); ${script} }</script>`);
const act = (request) => api.ok("/act", { steps: [click("#go")], expect: [text("Saved")], timeoutSec: 1, ...request });

describe("text that no hit test of a script finds fault with", () => {
  const SPOT = "position:absolute;left:0;top:40px;width:400px;height:60px";
  const verdictWith = async (css, more = "") =>
    (await act({ url: saving(`out.textContent = "Saved"`, `<style>${css}</style>${more}`) })).verdict;

  test("passes where it is in plain sight", async () => expect(await verdictWith("")).toBe("pass"));

  test.each([
    [
      "under a gradient that ignores the pointer",
      `b { ${SPOT}; pointer-events: none; background: linear-gradient(#fff, #fff) }`,
    ],
    [
      "under a pseudo-element that ignores the pointer",
      `b::after { content: ""; ${SPOT}; pointer-events: none; background: #fff }`,
    ],
    ["under its own pseudo-element", `p::after { content: ""; ${SPOT}; background: #fff }`],
    ["over a panel of its own colour", `b { ${SPOT}; z-index: -1; background: #000 }`],
    ["over a pseudo-element of its own colour", `body::before { content: ""; ${SPOT}; z-index: -1; background: #000 }`],
    ["that a filter whitens", "p { filter: brightness(0) invert(1) }"],
    ["that is blended away", "html { background: #fff } p { mix-blend-mode: screen }"],
  ])("does not pass %s", async (_, css) => expect(await verdictWith(css, "<b></b>")).toBe("fail"));
});

test("what an observer draws in the frame after an accepted write is still seen", async () => {
  const script = `out.textContent = "Saved"; new IntersectionObserver(() => { late.textContent = "Error: the order could not be sent" }).observe(out)`;
  expect((await act({ url: saving(script, "<p id=late role=alert></p>") })).verdict).not.toBe("pass");
});

test("an error that fades in on the loop of a fade that our scroll began is waited for", async () => {
  const url =
    site.page(`<script src=/jquery/jquery.min.js></script><a id=top style="position:fixed;display:none">Top</a>
    <button id=go style="margin-top:2000px">Save</button><p id=out></p><p id=late role=alert style="display:none">Error: not saved</p>
    <script>$(document).on("scroll", () => $("#top").fadeIn(1500));
    go.onclick = () => { out.textContent = "Saved"; $("#late").fadeIn(1200, "swing") }</script>`);
  const { verdict, summary } = await act({ url, timeoutSec: 5 });
  expect([verdict === "pass", summary]).toEqual([false, expect.stringContaining("not saved")]);
});

test.each([
  ["a script", "out.hidden = false"],
  ["a style sheet", `document.styleSheets[0].insertRule("#out { display: block }")`],
  ["an animation", `out.animate({ opacity: 1 }, { fill: "forwards" })`],
])("text that %s showed between calls is no result of the next click", async (kind, reveal) => {
  const go = Promise.withResolvers();
  const shown = Promise.withResolvers();
  const path = `/reveal-${kind.replaceAll(" ", "-")}`;
  site.route(path, (_, response) => go.promise.then(() => response.end()));
  site.route(`${path}/done`, (_, response) => shown.resolve(response.end()));
  const hidden = kind === "an animation" ? "style=opacity:0" : "hidden";
  const url = site.page(`<style></style><button id=go>Save</button><p id=out ${hidden}>Saved</p>
    <script>new EventSource("${path}").onerror = ({ target }) => { target.close(); ${reveal}; fetch("${path}/done") }</script>`);
  const { session_id } = await api.ok("/open", { url });
  go.resolve(undefined);
  await shown.promise;
  const { verdict, changes } = await api.ok("/verify", {
    session_id,
    steps: [click("#go")],
    expect: [text("Saved")],
    timeoutSec: 1,
  });
  await api.call(`/sessions/${session_id}`, undefined, { method: "DELETE" });
  expect([verdict === "pass", changes.textAdded]).toEqual([false, []]);
});

test("an answer whose body comes after the page has begun to leave is read", async () => {
  const next = site.route("/next", (_, response) =>
    setTimeout(() => response.writeHead(200, { "content-type": "text/html" }).end("<p>Orders"), 300),
  );
  const save = site.route("/trickle", (_, response) => {
    response.writeHead(200, { "content-type": "application/json" }).flushHeaders();
    setTimeout(() => response.end('{"ok":false,"error":"Out of stock"}'), 100);
  });
  const url = site.page(
    `<button id=go onclick="fetch('${save}', { method: 'POST' }).then(() => location = '${next}')">Save</button>`,
  );
  expect(await act({ url, expect: [text("Orders")], timeoutSec: 5 })).toMatchObject({ outcome: "refused" });
});

describe("on the page that an accepted write leads to", () => {
  function leadingTo(html) {
    const next = site.page(`<h1>Orders</h1><p id=out role=alert></p>${html}`);
    const save = site.route(`${new URL(next).pathname}/save`, (_, response) =>
      response.writeHead(303, { location: next }).end(),
    );
    const url = site.page(`<form method=post action="${save}"><button id=go>Save</button></form>`);
    return act({ url, expect: [text("Orders")], timeoutSec: 5 });
  }

  test("the error that a timer shows counts", async () => {
    const { verdict, summary } = await leadingTo(`<script>setTimeout(() => {
      out.textContent = "Error: not saved" }, 1500)</script>`);
    expect([verdict === "pass", summary]).toEqual([false, expect.stringContaining("not saved")]);
  });

  test("an error that a timer takes away was seen first", async () => {
    const { verdict, summary } = await leadingTo(
      `<script>out.textContent = "Error: not saved"; setTimeout(() => out.remove(), 1500)</script>`,
    );
    expect([verdict === "pass", summary]).toEqual([false, expect.stringContaining("not saved")]);
  });
});

test("a timer that gives the server time before the result is read back runs on time", async () => {
  const script = `out.textContent = "Queued"; const at = performance.now();
    setTimeout(() => { out.textContent = performance.now() - at > 750 ? "Saved" : "Nothing yet" }, 800)`;
  expect((await act({ url: saving(script), timeoutSec: 5 })).verdict).toBe("pass");
});
