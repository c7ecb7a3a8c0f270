import { text as bodyOf } from "node:stream/consumers";
import { expect, test } from "vitest";
import { serviceAndSite } from "../support/running.ts";
import { click, fill, text } from "../verdict/corpus/scenario.ts";

const { api, site } = await serviceAndSite();
const arrived = [];
site.route("/notes", async (request, response) => {
  arrived.push(await bodyOf(request));
  response.writeHead(200, { "content-type": "application/json" }).end("{}");
});

const editor = (script, more = "") =>
  site.page(`<h1>Notes</h1><input id=note><button id=add>Add</button><p id=out role=status></p>${more}<script>
    const post = () => fetch("/notes", { method: "POST", body: note.value }).then(({ ok }) => ok, () => false);
    add.onclick = async () => { ${script} }</script>`);
const adding = { setup: [fill("#note", "Water the ferns")], steps: [click("#add")], expect: [text("Added")] };
const TELLS = `out.textContent = (await post()) ? "Added" : "Could not add it"`;

test.for([
  ["takes back an optimistic success", `out.textContent = "Added"; ${TELLS}`, []],
  ["owns up only after a pause", `await post(); await new Promise((go) => setTimeout(go, 1800)); ${TELLS}`, []],
  [
    "says that it worked, and empties the field",
    `await post(); out.textContent = "Added"; note.value = ""`,
    ["claims_success", "loses_input"],
  ],
  ["leaves its button disabled", `add.disabled = true; ${TELLS}`, ["stuck"]],
  ["is still adding", `out.textContent = "Sending…"; await post()`, ["silent", "stuck"]],
  [
    "leaves a spinner that is an image",
    `out.innerHTML = '<img src="/images/ajax-loader.gif" width=16 height=16>'; await post()`,
    ["silent", "stuck"],
  ],
  [
    "leaves a spinner that is a background",
    `out.style = "height: 16px; background: url(/images/spinner-2x.gif)"; await post()`,
    ["silent", "stuck"],
  ],
  ["shows an image that is no spinner", `${TELLS}; out.innerHTML += '<img src="/loader/upload.gif" width=16>'`, []],
  ["throws", `(await (await fetch("/notes", { method: "POST" })).json()).note.id`, ["silent", "crashes"]],
  ["goes blank", `await post(); document.body.replaceChildren()`, ["silent", "loses_input", "crashes"]],
  [
    "covers the typed text with its error",
    `await post(); out.textContent = note.value; note.value = "";
    document.body.insertAdjacentHTML("beforeend", '<p role=alert style="position: fixed; inset: 0; margin: 0; background: white">Could not save')`,
    [],
  ],
  ["sends nothing", `out.textContent = "Added"`, ["no_write"]],
])("a page that %s", async ([name, script, findings]) => {
  const timeoutSec = name.includes("pause") ? 8 : 0.5;
  const { results } = await api.ok("/audit", { url: editor(script), ...adding, faults: ["500"], timeoutSec });
  expect([results[0].findings, arrived]).toEqual([findings, []]);
});

test("a busy indicator that is only words is named by them", async () => {
  const url = editor(`out.textContent = "Sending…"; await post()`);
  const { results } = await api.ok("/audit", { url, ...adding, faults: ["500"], timeoutSec: 0.5 });
  expect(results[0].summary).toContain('the busy indicator "Sending…"');
});

test("a page that shows a status's phrase gets the usual one", async () => {
  const url = editor(`out.textContent = (await fetch("/notes", { method: "POST" })).statusText`);
  const { results } = await api.ok("/audit", { url, ...adding, faults: ["500"], timeoutSec: 0.5 });
  expect(results[0].summary).toContain('The page says "Internal Server Error"');
});

test("an audit meets four faults, costs four calls, and shows them side by side", async () => {
  const owner = await api.newAccount();
  const { results, reportUrl } = await owner.ok("/audit", { url: editor(TELLS), ...adding, timeoutSec: 0.5 });
  expect(results.map(({ fault, findings }) => `${fault} ${findings}`)).toEqual([
    "500 ",
    "401 ",
    "drop ",
    "hang silent",
  ]);
  expect([(await owner.ok("/usage")).usage.current, arrived]).toEqual([4, []]);
  expect((await (await fetch(reportUrl)).text()).match(/<img /g)).toHaveLength(4);
});

test("an audit that ran as a job has done all its steps", async () => {
  const request = { url: editor(TELLS), ...adding, faults: ["500"], timeoutSec: 0.5, async: true };
  const { job_id } = await api.ok("/audit", request);
  await expect
    .poll(() => api.ok(`/jobs/${job_id}`), { timeout: 30_000 })
    .toMatchObject({ status: "completed", progress: { done: 2, total: 2 } });
});

test("each run starts from a session's state, and leaves its live page and its storage as they were", async () => {
  const url = editor(`if (localStorage.tries === "0") ${TELLS}; localStorage.tries++`);
  const evaluate = (script) => ({ action: "evaluate", script });
  const { session_id } = await api.ok("/open", { url });
  await api.ok("/act", { session_id, steps: [evaluate("localStorage.tries = 0"), fill("#note", "Mine")] });
  const { results } = await api.ok("/audit", { session_id, ...adding, faults: ["500", "drop"], timeoutSec: 1 });
  expect(results.map(({ findings }) => findings)).toEqual([[], []]);
  const { outcome } = await api.ok("/act", { session_id, steps: [click("#add")] });
  expect([outcome, arrived.splice(0)]).toEqual(["accepted", ["Mine"]]);
});

test("setup writes only when it is told that it may", async () => {
  const url = editor(TELLS, "<button id=draft onclick=post()>Draft</button>");
  const request = { url, ...adding, setup: [...adding.setup, click("#draft")], faults: ["500"], timeoutSec: 1 };
  const { status, json } = await api.call("/audit", request);
  expect([status, json.error, arrived]).toEqual([400, expect.stringContaining("POST /notes"), []]);
  await api.ok("/audit", { ...request, writes: "send" });
  expect(arrived.splice(0)).toEqual(["Water the ferns"]);
});
