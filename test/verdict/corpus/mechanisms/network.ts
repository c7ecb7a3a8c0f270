// "Saved" on screen, and what happened behind it.
import {
  click,
  fill,
  isCaught,
  isUncertain,
  neverPasses,
  onClick,
  passes,
  type Reply,
  saveAnswers,
  text,
  url,
} from "../scenario.ts";

const HOPEFUL = onClick(`say("Saved"); post().catch(() => {})`);
const contradicted = (name: string, reply: Reply, page = HOPEFUL) =>
  isUncertain(name, page, { ...saveAnswers(reply), problem: "request_failed", next: "escalate" });
const READS = onClick(`await (await post()).json(); say("Saved")`);
const RETRIES = onClick(
  `for (let n = 0; n < 3; n++) { if ((await post().catch(() => ({}))).ok) return say("Saved"); await sleep(150) }`,
);
const SOCKET = `<script>const line = new WebSocket("ws://" + location.host); const opened = new Promise((done) => (line.onopen = done))</script>`;
const SENDS = onClick(`await opened; line.send('{"save":1}'); say("Saved")`, SOCKET);
const worker = (script: string) => ({ html: script, type: "text/javascript" });
const SAVING_WORKER = worker(
  `onmessage = () => setTimeout(async () => postMessage((await fetch("/api/save", { method: "POST" })).ok), 100)`,
);
const WORKER = `<script>const helper = new Worker("/worker.js")</script>`;
const DEBOUNCE = `<script>function debounce(work, ms) { let timer; return (...all) => { clearTimeout(timer); timer = setTimeout(() => work(...all), ms) } }; const later = debounce(() => post(), 2200)</script>`;

export const network = [
  contradicted("a 403", { status: 403 }),
  contradicted("a 500 after two seconds", { status: 500, ms: 2000 }),
  contradicted("a dropped connection", { drop: "at once" }),
  contradicted("an answer that breaks off", { drop: "midway" }),
  contradicted("GraphQL errors under a 200", { json: { data: null, errors: [{ message: "Not permitted" }] } }, READS),
  contradicted(
    "a mutation's own errors",
    { json: { data: { saveUser: { userErrors: [{ message: "Taken" }] } } } },
    READS,
  ),
  contradicted("ok: false in a body that is never read", { json: { ok: false } }),
  contradicted("JSON errors served as text, never read", { json: { success: false }, type: "text/plain" }),
  contradicted("a JSON-RPC error", { json: { jsonrpc: "2.0", error: { code: -32000, message: "Locked" }, id: 1 } }),
  contradicted("one failure in a batch", { json: { results: [{ ok: true }, { ok: false }] } }),
  contradicted(
    "a 500 to XMLHttpRequest",
    { status: 500 },
    onClick(`const x = new XMLHttpRequest(); x.open("PUT", "/api/save"); x.send("a"); say("Saved")`),
  ),
  contradicted(
    "a save refused by CORS",
    {},
    onClick(`say("Saved"); post("http://localhost:" + location.port + "/api/save").catch(() => {})`),
  ),
  contradicted(
    "a save that the page gives up on",
    { ms: 9000 },
    onClick(`say("Saved"); fetch("/api/save", { method: "POST", signal: AbortSignal.timeout(300) }).catch(() => {})`),
  ),
  contradicted("a save debounced for two seconds", { status: 500 }, onClick(`say("Saved"); later()`, DEBOUNCE)),
  contradicted(
    "a save in a frame's form",
    { status: 500, html: "" },
    onClick(
      `quiet.submit(); say("Saved")`,
      "<form id=quiet method=post action=/api/save target=sink></form><iframe name=sink hidden></iframe>",
    ),
  ),
  isUncertain(
    "one of two saves to the same address",
    onClick(`await post("/api/save", { row: 1 }); await post("/api/save", { row: 2 }); say("Saved")`),
    saveAnswers({ status: 500 }, {}),
  ),
  isUncertain("a save that is sent on to the sign-in page", onClick(`if ((await post()).ok) say("Saved")`), {
    server: { "/api/save": { redirect: "/login" }, "/login": { html: "<h1>Sign in</h1>" } },
  }),
  isUncertain("a payment whose path sounds like analytics", onClick(`post("/api/collect-payment"); say("Saved")`), {
    server: { "/api/collect-payment": { status: 502 } },
  }),
  isUncertain("JSON errors, and the page leaves at once", onClick(`await post(); location = "/done"`), {
    server: { "/api/save": { json: { errors: ["No stock"] } }, "/done": { html: "Thanks" } },
    expect: [url("/done")],
    problem: "request_failed",
  }),
  isUncertain(
    "a job that is accepted and then fails",
    onClick(`await post(); say("Saved"); await sleep(300); await (await fetch("/api/job")).json()`),
    { server: { "/api/save": { status: 202 }, "/api/job": { json: { status: "failed" } } } },
  ),
  isUncertain(
    "an autosave that carries the typing and fails",
    `<input id=note><p id=out></p><script>let sent = ""; setInterval(() => { if (note.value !== sent) { post("/api/save", (sent = note.value)); say("Saved") } }, 300)</script>`,
    { ...saveAnswers({ status: 500, ms: 200 }), steps: [fill("#note", "Quarterly plan")] },
  ),
  isUncertain("a socket that answers with an error", SENDS, {
    socket: { ms: 200, json: { error: "Read only" } },
    problem: "request_failed",
  }),
  isUncertain("a socket that closes in place of an answer", SENDS, {
    socket: { drop: "at once" },
    problem: "request_failed",
  }),
  isUncertain("a worker's save that fails", onClick(`helper.postMessage(1); say("Saved")`, WORKER), {
    server: { "/worker.js": SAVING_WORKER, "/api/save": { status: 500 } },
    problem: "request_failed",
  }),
  isUncertain("a worker that throws", onClick(`helper.postMessage(1); say("Saved")`, WORKER), {
    server: { "/worker.js": worker("onmessage = () => store.put(1)") },
    problem: "page_error",
  }),
  isUncertain("a save that never answers", HOPEFUL, {
    ...saveAnswers({ ms: 60_000 }),
    timeoutSec: 2,
    problem: "not_settled",
  }),
  neverPasses(
    "an error two seconds later, with no request",
    onClick(`say("Saved"); setTimeout(() => say("Sync failed", "color:red"), 2200)`),
    { timeoutSec: 4 },
  ),
  isCaught(
    "a failed save in setup",
    onClick("post()", `<button id=next onclick="say('Step 2')">Next</button>`),
    "request_failed",
    { ...saveAnswers({ status: 500 }), setup: [click("#go")], steps: [click("#next")], next: "escalate" },
  ),

  passes("a 503, retried", RETRIES, saveAnswers({ status: 503 }, {})),
  passes("a dropped connection, retried", RETRIES, saveAnswers({ drop: "at once" }, {})),
  passes(
    "a retry that says so meanwhile",
    onClick(
      `if (!(await post()).ok) { say("Save failed, retrying", "color:red"); await sleep(400); await post() } say("Saved")`,
    ),
    saveAnswers({ status: 502 }, {}),
  ),
  passes(
    "a 401, a new token and a retry",
    onClick(`await post(); await post("/api/token"); await post(); say("Saved")`),
    saveAnswers({ status: 401 }, {}),
  ),
  passes("a 204", onClick(`await post(); say("Saved")`), saveAnswers({ status: 204 })),
  passes(
    "empty errors in a 200",
    READS,
    saveAnswers({ json: { data: { save: { id: 1, userErrors: [] } }, errors: [], error: null } }),
  ),
  passes(
    "a saved record that is about a failure",
    READS,
    saveAnswers({ json: { id: 7, title: "Upload error", errorCount: 2, severity: "error" } }),
  ),
  passes("a list that holds failed jobs", onClick(`await (await fetch("/api/jobs")).json(); say("Saved")`), {
    server: { "/api/jobs": { json: [{ status: "failed", error: "disk" }] } },
  }),
  passes(
    "a lookup that finds nothing, and then the save",
    onClick(`await fetch("/api/users/kim"); await post(); say("Saved")`),
    { server: { "/api/users/kim": { status: 404 } } },
  ),
  passes(
    "a search that replaces an earlier one",
    onClick(
      `const old = new AbortController(); fetch("/api/save", { signal: old.signal }).catch(() => {}); await sleep(50); old.abort(); await post(); say("Saved")`,
    ),
    saveAnswers({ ms: 300 }),
  ),
  passes("a save debounced for two seconds that works", onClick(`say("Saved"); later()`, DEBOUNCE)),
  passes(
    "a socket that agrees",
    onClick(`await opened; line.onmessage = () => say("Saved"); line.send('{"save":1}')`, SOCKET),
    { socket: { ms: 300, json: { ok: true } } },
  ),
  passes(
    "a worker's save that works",
    onClick(`helper.onmessage = () => say("Saved"); helper.postMessage(1)`, WORKER),
    { server: { "/worker.js": SAVING_WORKER } },
  ),
  passes(
    "a job that is polled until it is done",
    onClick(
      `await post(); say("Working"); while (!(await (await fetch("/api/job")).json()).done) await sleep(300); say("Saved")`,
    ),
    { server: { "/api/job": [{}, {}, {}, { json: { done: true } }] } },
  ),
  passes(
    "a result that an older poll brings",
    onClick(
      `await post(); window.asked = true`,
      `<script>setInterval(async () => { await fetch("/api/state"); if (window.asked) say("Export ready") }, 300)</script>`,
    ),
    { expect: [text("Export ready")] },
  ),
  neverPasses(
    "a save that changed no row",
    onClick(`await post(); say("Saved")`),
    saveAnswers({ json: { changedRows: 0 } }),
  ),
  neverPasses(
    "a failing save sent as a beacon",
    onClick(`navigator.sendBeacon("/api/save", "1"); say("Saved")`),
    saveAnswers({ status: 500 }),
  ),
];
