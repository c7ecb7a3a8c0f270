// Results that come late, and work that goes on out of sight.
import {
  click,
  element,
  fails,
  fill,
  isUncertain,
  neverPasses,
  onClick,
  passes,
  request,
  saveAnswers,
  text,
  url,
} from "../scenario.ts";

const FRAMES = `<canvas id=board></canvas><script>(function draw() { board.getContext("2d").fillRect(Math.random() * 300, 0, 2, 2); requestAnimationFrame(draw) })()</script>`;
const STORE = `const base = await new Promise((done) => { const asked = indexedDB.open("drafts"); asked.onupgradeneeded = () => asked.result.createObjectStore("all"); asked.onsuccess = () => done(asked.result) });
  await new Promise((done) => (base.transaction("all", "readwrite").objectStore("all").put(1, 1).onsuccess = done));`;
const LEAVES = {
  server: { "/api/save": { status: 500, ms: 300 }, "/done": { html: "Thanks" } },
  expect: [url("/done")],
};

/** The timer's own code gives no sign that it will send anything. */
const undoable = (ms: number, first = "") =>
  onClick(
    `${first}; say("Deleted"); const undo = add("<button>Undo</button>");
    const close = () => { undo.remove(); post() }; setTimeout(() => close(), ${ms})`,
    "",
    "Delete",
  );

export const timing = [
  passes("a result after three seconds of nothing", onClick(`setTimeout(() => say("Saved"), 3000)`)),
  passes(
    "a result at the end of a long progress bar",
    onClick(
      `let done = 0; const timer = setInterval(() => { bar.value = done += 4; if (done >= 100) { clearInterval(timer); say("Saved") } }, 100)`,
      "<progress id=bar max=100 value=0></progress>",
    ),
  ),
  passes(
    "a spinner, and then the result",
    onClick(`out.ariaBusy = true; say("Saving…"); await post(); out.ariaBusy = false; say("Saved")`),
    saveAnswers({ ms: 1200 }),
  ),
  passes(
    "a message that fades in and is removed at the end of its animation",
    onClick(
      `add("<p role=status style='animation:in .5s'>Saved</p>").onanimationend = ({ target }) => target.remove()`,
      "<style>@keyframes in { from { opacity: 0 } }</style>",
    ),
    { transient: true },
  ),
  neverPasses(
    "an error that comes and goes in its keyframes",
    onClick(
      `say("Saved"); add("<p role=alert style='opacity:0;animation:flash .6s'>Could not save</p>")`,
      "<style>@keyframes flash { 0%, 30%, 100% { opacity: 0 } 35%, 95% { opacity: 1 } }</style>",
    ),
  ),
  passes("a draft kept in IndexedDB, beside an animation", onClick(`${STORE} say("Saved")`, FRAMES)),
  passes(
    "a toast that lingers",
    onClick(`add("<p class=toast>Saved</p>"); setTimeout(() => document.querySelector(".toast").remove(), 30000)`),
    { expect: [element(".toast", { text: "Saved" })] },
  ),
  passes(
    "a debounced autosave",
    `<input id=note><p id=out></p><script>let timer; note.oninput = () => { clearTimeout(timer); timer = setTimeout(async () => { await post("/api/save", note.value); say("Saved") }, 800) }</script>`,
    { steps: [fill("#note", "Quarterly plan")] },
  ),
  passes(
    "a toast that the next step dismisses",
    onClick(`await post(); out.innerHTML = "Saved <button id=shut onclick=say('')>×</button>"; await sleep(50)`),
    { steps: [click("#go"), click("#shut")], transient: true },
  ),
  passes(
    "a save that outlives its page",
    onClick(`fetch("/api/save", { method: "POST", keepalive: true }); await sleep(100); location = "/done"`),
    { ...LEAVES, server: { ...LEAVES.server, "/api/save": {} } },
  ),
  isUncertain(
    "a failing save sent from IndexedDB, beside an animation",
    onClick(`say("Saved"); ${STORE} post()`, FRAMES),
    { ...saveAnswers({ status: 500, ms: 400 }), problem: "request_failed" },
  ),
  isUncertain(
    "a failing save at the end of a chain",
    onClick(
      `say("Saved"); await fetch("/api/token"); await sleep(700); await post("/api/draft"); await sleep(700); await post()`,
    ),
    { ...saveAnswers({ status: 500 }), problem: "request_failed" },
  ),
  isUncertain(
    "a failing save after a transition",
    onClick(
      `out.ontransitionend = () => post(); say("Saved", "transition:margin .6s;margin-left:40px")`,
      "<style>#out { margin-left: 0 }</style>",
    ),
    { ...saveAnswers({ status: 500 }), problem: "request_failed" },
  ),
  isUncertain(
    "a failing save from a queue that is flushed every second",
    onClick(
      `queue.push({ name: "Kim" }); say("Saved")`,
      `<script>const queue = []; setInterval(() => queue.length && post("/api/save", queue.pop()), 1000)</script>`,
    ),
    { ...saveAnswers({ status: 500, ms: 100 }), problem: "request_failed" },
  ),
  isUncertain("a save that the page walks away from", onClick(`post(); location = "/done"`), LEAVES),
  neverPasses(
    "the second of two saves",
    onClick(`if ((await post("/api/save", Math.random())).ok) { say("Saved"); await sleep(200); say("") }`),
    {
      ...saveAnswers({}, { status: 500 }),
      steps: [click("#go"), click("#go")],
    },
  ),
  neverPasses(
    "a progress bar that ends in an error",
    onClick(
      `say("Upload started"); let done = 0; const timer = setInterval(() => { bar.value = done += 4; if (done >= 100) { clearInterval(timer); add("<p style=color:red>Upload failed</p>") } }, 100)`,
      "<progress id=bar max=100 value=0></progress>",
    ),
    { expect: [text("Upload started")], timeoutSec: 6 },
  ),
  fails("a result that comes after the time is up", onClick(`await post(); say("Saved")`), {
    ...saveAnswers({ ms: 60_000 }),
    problem: "not_settled",
    next: "escalate",
  }),
  passes("a write that waits behind an Undo button", undoable(2500), {
    expect: [text("Deleted"), request("/api/save")],
  }),
  neverPasses("a failing write that waits behind an Undo button", undoable(2500), {
    ...saveAnswers({ status: 500 }),
    expect: [text("Deleted")],
    problem: "request_failed",
    timeoutSec: 20,
  }),
  passes("an Undo button that outlasts the wait, whose timer is run early", undoable(20_000), {
    expect: [text("Deleted")],
    timeoutSec: 3,
  }),
  passes("an Undo button after the write", undoable(25_000, "await post()"), { expect: [text("Deleted")] }),
];
