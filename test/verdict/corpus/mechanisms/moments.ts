// Order and timing.
import {
  click,
  element,
  fill,
  isCaught,
  isUncertain,
  neverPasses,
  onClick,
  passes,
  type Scenario,
  saveAnswers,
  text,
} from "../scenario.ts";

const AUTOSAVE = `<h1>Notes</h1><textarea id=note></textarea><div id=out></div>
  <script>let timer; note.oninput = () => { say("Saved"); clearTimeout(timer); timer = setTimeout(() => post(), 700) }</script>`;
const SOCKET = `<script>const live = new WebSocket("ws://" + location.host + "/live");
  const ready = new Promise((done) => live.onopen = done)</script>`;
const WORKER = {
  type: "text/javascript",
  html: `onmessage = async () => postMessage((await fetch("/api/save", { method: "POST", body: "{}" })).ok)`,
};
const poll = (ended: string) => `
  for (;;) { await sleep(300); const job = await (await fetch("/api/jobs/7")).json(); if (job.state !== "running") { ${ended}; break } }`;
const RUNNING = { json: { state: "running" } };
const RETRYING = `for (let attempt = 0; attempt < 3; attempt++) {
  const ok = await post().then((answer) => answer.ok, () => false); if (ok) break; await sleep(200 * 2 ** attempt) }`;

export const moments = [
  neverPasses(
    "an optimistic label rolled back after a slow conflict",
    onClick(`say("Saved"); if (!(await post()).ok) say("Draft")`),
    saveAnswers({ status: 409, ms: 1400 }),
  ),
  passes(
    "an optimistic row replaced by the server's own",
    onClick(
      `const row = add("<p class=row>Quarterly plan</p>"); await post(); row.remove(); await sleep(60); add("<p class=row>Quarterly plan</p>")`,
    ),
    { ...saveAnswers({ status: 201, ms: 900 }), expect: [element(".row", { count: 1, text: "Quarterly plan" })] },
  ),
  neverPasses(
    "a deleted row that the next fetch brings back",
    onClick(
      `list.innerHTML = ""; await post("/api/delete");
      const rows = await (await fetch("/api/rows")).json(); list.innerHTML = rows.map((row) => "<li>" + row).join("")`,
      `<ul id=list><li>Old invoice</ul>`,
      "Delete",
    ),
    {
      server: { "/api/delete": { ms: 400 }, "/api/rows": { ms: 800, json: ["Old invoice"] } },
      expect: [text("Old invoice", { not: true })],
    },
  ),

  neverPasses("a debounced write that fails after the label says it worked", AUTOSAVE, {
    steps: [fill("#note", "Buy paper")],
    ...saveAnswers({ status: 500, ms: 200 }),
  }),
  passes("a debounced write that succeeds after the label says it worked", AUTOSAVE, {
    steps: [fill("#note", "Buy paper")],
    ...saveAnswers({ ms: 200 }),
  }),
  passes(
    "an earlier search aborted by a later one",
    `<h1>Catalogue</h1><input id=query><div id=out></div><script>let last;
     query.oninput = async () => { last?.abort(); last = new AbortController();
       try { await fetch("/api/search", { method: "POST", body: query.value, signal: last.signal }); say("4 results for " + query.value) } catch {} }</script>`,
    {
      server: { "/api/search": { ms: 900 } },
      steps: [fill("#query", "la"), fill("#query", "lamp")],
      expect: [text("4 results for lamp")],
    },
  ),
  neverPasses(
    "a stale answer that overwrites the newer one",
    `<h1>Plan</h1><button id=basic>Basic</button><button id=pro>Pro</button><input id=plan readonly value=none><script>
     const choose = async (id) => { plan.value = (await (await post("/api/plan/" + id)).json()).plan };
     basic.onclick = () => choose("basic"); pro.onclick = () => choose("pro")</script>`,
    {
      server: { "/api/plan/basic": { ms: 1800, json: { plan: "basic" } }, "/api/plan/pro": { json: { plan: "pro" } } },
      steps: [click("#basic"), click("#pro")],
      expect: [element("#plan", { value: "pro" })],
      timeoutSec: 4,
    },
  ),

  passes(
    "a toast that is gone long before a slow refresh ends",
    onClick(`await post(); const toast = add("<div role=status>Saved</div>"); setTimeout(() => toast.remove(), 600);
      await fetch("/api/list"); say("12 documents")`),
    { server: { "/api/list": { ms: 1600 } }, transient: true },
  ),
  passes(
    "a toast shown just before the page moves on",
    onClick(`await post(); say("Saved"); await sleep(700); location.href = "/documents"`),
    { server: { "/documents": { html: `<h1>Documents</h1><p>Quarterly plan</p><p>Budget</p>` } }, transient: true },
  ),
  neverPasses(
    "a toast removed before it was ever painted",
    onClick(
      `const toast = add("<div role=status>Saved</div>"); toast.offsetHeight; await null; toast.remove(); say("Still a draft")`,
    ),
  ),
  isCaught(
    "an error toast that has gone by the end",
    onClick(`const toast = add('<div role=alert style="color:#b00">Could not save your changes</div>');
      setTimeout(() => toast.remove(), 600); await fetch("/api/list"); say("12 documents")`),
    "error_message",
    { server: { "/api/list": { ms: 1300 } } },
  ),

  neverPasses(
    "an accepted job whose last poll reports errors",
    onClick(`await post(); say("Import started"); ${poll("")}`),
    {
      server: {
        "/api/save": { status: 202 },
        "/api/jobs/7": [RUNNING, RUNNING, { json: { state: "failed", errors: [{ message: "Row 4 is invalid" }] } }],
      },
      expect: [text("Import started")],
    },
  ),
  passes(
    "a job that is not found at first and then finishes",
    onClick(`await post(); say("Working"); ${poll(`say("Import complete")`)}`),
    {
      server: {
        "/api/save": { status: 202 },
        "/api/jobs/7": [{ status: 404, ...RUNNING }, RUNNING, { json: { state: "done", errors: [] } }],
      },
      expect: [text("Import complete")],
    },
  ),

  isUncertain(
    "a worker's write refused behind a success label",
    onClick(`new Worker("/sync.js").postMessage(1); say("Saved")`),
    { server: { "/sync.js": WORKER, "/api/save": { status: 500 } }, problem: "request_failed" },
  ),
  passes(
    "a worker that answers after a quiet second",
    onClick(
      `const worker = new Worker("/sync.js"); worker.onmessage = ({ data }) => data && say("Saved"); await sleep(1000); worker.postMessage(1)`,
    ),
    { server: { "/sync.js": WORKER } },
  ),

  neverPasses(
    "a socket that rejects an optimistic message",
    SOCKET +
      onClick(`await ready; say("Saved"); live.onmessage = ({ data }) => {
      add('<p role=alert style="color:#b00">Could not store the change: ' + JSON.parse(data).error + "</p>") }; live.send("save")`),
    { socket: { ms: 900, json: { error: "the document is locked" } } },
  ),
  passes(
    "a socket's slow acknowledgement beside an endless event stream",
    SOCKET +
      onClick(
        `await ready; live.onmessage = () => say("Saved"); live.send("save")`,
        `<script>new EventSource("/api/presence")</script>`,
      ),
    { socket: { ms: 1200, json: { ok: true } }, server: { "/api/presence": { stream: "{}" } } },
  ),

  passes(
    "a result swapped in by a slow view transition",
    onClick(
      `await post(); document.startViewTransition(() => say("Saved"))`,
      `<style>#out { view-transition-name: result; min-height: 24px } ::view-transition-group(*) { animation-duration: 1.2s }</style>`,
    ),
  ),
  neverPasses(
    "a view transition whose update throws halfway",
    onClick(`document.startViewTransition(() => { say("Saved"); window.store.commit() })`),
  ),

  neverPasses(
    "a double click that places the order twice",
    onClick(`await post(); add("<p class=order>Order placed</p>")`, "", "Order"),
    {
      ...saveAnswers({ ms: 200 }, { ms: 900 }),
      steps: [{ action: "dblclick", selector: "#go" }],
      expect: [element(".order", { count: 1 })],
    },
  ),
  passes(
    "a double click that a guard turns into one order",
    onClick(
      `if (window.busy) return; window.busy = true; await post(); add("<p class=order>Order placed</p>")`,
      "",
      "Order",
    ),
    {
      ...saveAnswers({ ms: 400 }),
      steps: [{ action: "dblclick", selector: "#go" }],
      expect: [element(".order", { count: 1 })],
    },
  ),

  passes(
    "a write that succeeds on its third attempt",
    onClick(`say("Saved"); ${RETRYING}`),
    saveAnswers({ status: 503 }, { status: 502 }, { status: 200 }),
  ),
  isUncertain("a write that fails on all three attempts", onClick(`say("Saved"); ${RETRYING}`), {
    ...saveAnswers({ status: 503 }),
    problem: "request_failed",
  }),
  isUncertain(
    "an answer cut off after its 200 header",
    onClick(`const answer = await post(); say("Saved"); await answer.json().catch(() => {})`),
    { ...saveAnswers({ drop: "midway", ms: 300 }), problem: "request_failed" },
  ),
  neverPasses(
    "the commit at the end of a chain of uploads fails",
    onClick(`say("Saved"); for (const part of [1, 2, 3]) await post("/api/parts/" + part); await post("/api/commit")`),
    {
      server: {
        "/api/parts/1": { ms: 350 },
        "/api/parts/2": { ms: 350 },
        "/api/parts/3": { ms: 350 },
        "/api/commit": { status: 500, ms: 300 },
      },
    },
  ),
  passes(
    "a save beside a clock and a spinner that never stop",
    onClick(
      `await post(); say("Saved")`,
      `<p id=clock></p><div style="width:14px;height:14px;background:#47c;animation:turn 1s linear infinite"></div>
      <style>@keyframes turn { to { rotate: 1turn } }</style>
      <script>setInterval(() => clock.textContent = "Open for " + Math.round(performance.now() / 1000) + " s", 250)</script>`,
    ),
    { timeoutSec: 5 },
  ),
] satisfies Scenario[];
