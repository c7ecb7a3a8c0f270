// What a page does by itself: it must neither spoil a pass nor stand in for an effect.
import {
  click,
  fill,
  isCaught,
  isUncertain,
  isWronglyDoubted,
  type Label,
  onClick,
  passes,
  type Setting,
  text,
} from "../scenario.ts";

const beside = (noise: string) => onClick(`await post(); await sleep(500); say("Saved")`, noise);
const also = (script: string) => onClick(`${script}; await post(); say("Saved")`);
const failing = (path: string, status = 500): Setting => ({ server: { [path]: { status } } });
const every = (ms: number, script: string) =>
  `<p id=tick>0</p><script>setInterval(async () => { ${script} }, ${ms})</script>`;
const dead = (name: string, noise: string, more: Setting & Partial<Label> = {}) =>
  isCaught(`a dead button ${name}`, onClick("", noise), "no_effect", { next: "retry", ...more });
const TICK = "tick.textContent = Date.now()";
const SPINNER = `<style>@keyframes spin { to { rotate: 1turn } }</style><div class=spinner style="width:30px;height:30px;border-top:4px solid;animation:spin 1s linear infinite"></div>`;
const CAROUSEL = `<div style="width:300px;overflow:hidden"><div id=strip style="display:flex;width:900px;transition:translate .2s"><p style="flex:1">Shoes</p><p style="flex:1">Hats</p><p style="flex:1">Bags</p></div></div><script>let n = 0; setInterval(() => (strip.style.translate = (++n % 3) * -300 + "px"), 400)</script>`;
const thenWait: Setting = { steps: [click("#go"), { action: "wait", ms: 1200 }] };

export const noise = [
  passes("a poll that fails", beside(every(200, `fetch("/api/inbox")`)), failing("/api/inbox")),
  passes(
    "a poll that begins to fail",
    beside(every(200, `if (document.activeElement === go) fetch("/api/inbox")`)),
    failing("/api/inbox"),
  ),
  passes(
    "a POST poll that begins to fail",
    beside(every(200, `if (document.activeElement === go) post("/api/inbox", { since: 1 })`)),
    failing("/api/inbox"),
  ),
  passes(
    "a poll whose failure nobody catches",
    beside(every(200, `if (document.activeElement === go) await (await fetch("/api/inbox")).json()`)),
    { server: { "/api/inbox": { status: 502, html: "Bad gateway" } } },
  ),
  passes("a long poll", beside(`<script>fetch("/api/updates")</script>`), {
    server: { "/api/updates": { ms: 60_000 } },
  }),
  passes("a beacon that fails", also(`navigator.sendBeacon("/b", "click")`), failing("/b")),
  passes("analytics by fetch that fail", also(`post("/analytics/event")`), failing("/analytics/event")),
  passes("analytics that are dropped and not caught", also(`post("/collect")`), {
    server: { "/collect": { drop: "at once" } },
  }),
  passes(
    "analytics under a plain name",
    also(`post("/api/events", { event: "save_clicked" })`),
    failing("/api/events"),
  ),
  isUncertain(
    "a beacon that carries the typing and fails",
    onClick(`navigator.sendBeacon("/analytics", note.value); say("Saved")`, "<input id=note>"),
    { ...failing("/analytics"), steps: [fill("#note", "Weekly plan"), click("#go")] },
  ),
  passes("a missing picture and icon", also(`add("<img src=/avatar.png><link rel=icon href=/favicon.ico>")`)),
  passes("a script that threw at load", beside("<script>legacy.start()</script>")),
  passes("a timer that keeps throwing", beside(every(200, "widget.refresh()"))),
  passes("a line in the console", also(`console.error("Warning: each child needs a key")`)),
  passes(
    "a frame from another origin that throws",
    also(`add('<iframe src="http://localhost:' + location.port + '/advert"></iframe>')`),
    { server: { "/advert": { html: "<script>auction.run()</script>" } } },
  ),
  passes("a spinner that was always there", beside(SPINNER)),
  passes("a carousel", beside(CAROUSEL)),
  isWronglyDoubted("a ticker of bad news", beside(every(200, `tick.textContent = "Build " + Date.now() + " failed"`))),
  passes("a success in role=alert", onClick(`out.role = "alert"; say("Saved")`)),
  passes("a deletion confirmed in red", onClick(`out.role = "alert"; say("Project deleted", "color:#c00")`), {
    expect: [text("deleted")],
  }),
  isWronglyDoubted(
    "an old error that is drawn again",
    onClick(
      `old.innerHTML = old.innerHTML; say("Saved")`,
      "<div id=old><p role=alert style=color:red>Your card was declined</p></div>",
    ),
  ),
  passes(
    "a red price and a red button",
    also(
      `add("<p><b style=color:red>-$12.00</b> <button style='background:#d00;color:#fff'>Delete this account</button></p>")`,
    ),
  ),
  passes(
    "a new table that lists failures",
    also(`add("<table>" + "<tr><td>Nightly build<td style=color:red>Failed".repeat(4) + "</table>")`),
  ),
  isUncertain(
    "a countdown to undo, with nothing sent",
    onClick(
      `say("Saved"); const left = add("<p></p>"); let n = 60; setInterval(() => (left.textContent = "Undo (" + n-- + ")"), 1000)`,
    ),
    { timeoutSec: 3, problem: "not_settled" },
  ),
  passes(
    "a form that is emptied and checks itself again",
    `<form id=form><input id=note required><button id=go>Add</button></form><p id=out></p><script>form.onsubmit = async (event) => { event.preventDefault(); await post(); form.reset(); go.disabled = !form.checkValidity(); say("Saved") }</script>`,
    { steps: [fill("#note", "Plan"), click("#go")] },
  ),

  dead("beside a slow clock", every(1000, TICK), thenWait),
  dead(
    "beside a clock drawn every frame",
    `<p id=tick></p><script>(function draw() { ${TICK}; requestAnimationFrame(draw) })()</script>`,
  ),
  dead(
    "beside a clock in a worker",
    `<p id=tick></p><script>new Worker("/clock.js").onmessage = () => (${TICK})</script>`,
    {
      ...thenWait,
      server: { "/clock.js": { html: "setInterval(() => postMessage(1), 200)", type: "text/javascript" } },
    },
  ),
  dead("beside a live feed", `<p id=tick></p><script>new EventSource("/feed").onmessage = () => (${TICK})</script>`, {
    ...thenWait,
    server: { "/feed": { stream: "1" } },
  }),
  dead("beside a poll", every(200, `await fetch("/api/inbox"); ${TICK}`), thenWait),
  dead("beside a carousel", CAROUSEL, thenWait),
  dead(
    "beside a carousel that its own animation drives",
    `<style>@keyframes fade { to { opacity: .5 } }</style><p id=tick style="animation:fade .3s infinite">0</p><script>tick.onanimationiteration = () => (${TICK})</script>`,
    thenWait,
  ),
  dead("beside a spinner", SPINNER),
  dead(
    "with hover and focus styles",
    "<style>#go:hover { background: gold } #go:focus { outline: 4px solid blue }</style>",
  ),
  dead("that only tells analytics", `<script>go.addEventListener("click", () => post("/analytics/click"))</script>`, {
    next: "escalate",
  }),
];
