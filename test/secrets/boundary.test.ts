import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { workerHandler } from "../../lib/invocation/worker.ts";
import { filesHolding } from "../support/files-holding.ts";
import { serviceAndSite } from "../support/running.ts";

const { api, site } = await serviceAndSite();

const SECRET = "fir-cone-7215";
const click = { action: "click", selector: "button" };
const fill = (value) => ({ action: "fill", selector: "#pw", value });
const ELSEWHERE = { expect: [{ type: "url", url: "/elsewhere" }], timeoutSec: 0 };
const SAVE = site.page(`<button onclick="o.textContent = 'Saved'">Save</button><p id=o>`);
const SHOW = site.page(
  `<input id=pw type=password><button onclick="pw.type = 'text'; o.textContent = 'It is ' + pw.value">Show</button><p id=o>`,
);
const FORM = site.page("<form><input id=pw name=pw type=password><button>Go</button></form>");
const ECHO = site.page(`<button onclick="fetch('/reply?status=401&body=' + localStorage.token, { method: 'POST' })
  .then(async (answer) => { o.textContent = 'Bad token ' + await answer.text() })">Save</button><p id=o>`);
const authState = { localStorage: [{ origin: site.origin, items: [{ name: "token", value: SECRET }] }] };
const reportOf = async ({ reportUrl }) => (reportUrl ? (await fetch(reportUrl)).text() : "");

test.for([
  ["a token in url", "/verify", { url: `${SAVE}?access_token=${SECRET}`, steps: [click], ...ELSEWHERE }],
  ["a stored token that the server echoes", "/verify", { url: ECHO, authState, steps: [click], expected: "Saved" }],
  ["a password that ends in a space", "/verify", { url: SHOW, steps: [fill(`${SECRET} `), click], ...ELSEWHERE }],
  ["a password in inspect's result", "/sequence", { url: FORM, steps: [fill(SECRET), click, { action: "inspect" }] }],
  [
    "a password in expect's result",
    "/sequence",
    { url: FORM, steps: [fill(SECRET), click, { action: "expect", expect: [{ type: "url", url: "*pw=*" }] }] },
  ],
  ["a token in the address that is inspected", "/inspect", { url: `${FORM}?api_key=${SECRET}` }],
  [
    "a password in the steps of a call that failed",
    "/wait-for-change",
    { url: FORM, steps: [fill(SECRET), click, { action: "click", selector: "#none", timeout: 1 }] },
  ],
])("%s is hidden in the answer and the report", async ([, path, request]) => {
  const { json } = await api.call(path, request);
  expect(JSON.stringify(json)).toContain("[hidden]");
  expect(JSON.stringify(json) + (await reportOf(json))).not.toContain(SECRET);
});

const CARD = "4000056655665556";
const QUOTE = `<button onclick="o.textContent = 'Bad ' + pw.value">Go</button><p id=o>`;
const into = (value) => ({ action: "fill", selector: "input", value });
const show = { action: "click", selector: "a" };

test.for([
  [
    "a declared number that its field regroups",
    `<input id=pw oninput="value = value.replace(/\\D/g, '').replace(/(.{4})(?=.)/g, '$1 ')">`,
    { steps: [into("1234056655661234"), click], secrets: ["1234056655661234"] },
  ],
  ["a declared secret that its field cuts", "<input id=pw maxlength=12>", { steps: [into(CARD)], secrets: [CARD] }],
  ["a card number", "<input id=pw autocomplete='billing cc-number'>", { steps: [into("0566 5566"), click] }],
  ["a card number in a field that does not say so", "<input id=pw>", { steps: [into(CARD), click] }],
  ["a one-time code", "<input id=pw autocomplete=one-time-code>", { steps: [into("056655"), click] }],
  [
    "a password that is typed after Show",
    `<input id=pw type=password><a href=# onclick="pw.type = 'text'">Show</a>`,
    { steps: [show, into("fir-056655"), click] },
  ],
  [
    "a password in the field that Show puts in its place",
    `<input id=pw type=password><a href=# onclick="pw.outerHTML = '<input id=pw>'">Show</a>`,
    { steps: [show, into("fir-056655"), click] },
  ],
  ["a password that the page filled in", "<input id=pw type=password value=fir-056655>", { steps: [click] }],
])("%s is hidden", async ([, field, request]) => {
  const answer = await api.ok("/verify", { url: site.page(field + QUOTE), ...request, ...ELSEWHERE, observe: true });
  expect(JSON.stringify(answer)).toContain("[hidden]");
  expect(JSON.stringify(answer) + (await reportOf(answer))).not.toMatch(/0566 ?55/);
});

test.for([true, false])("a session (live: %s) does not store a password that a form sent by GET", async (live) => {
  const password = `larch cone ${live}`;
  const url = site.page(`<form onsubmit="${live ? "sessionStorage.draft = j.value" : ""}">
    <input type=hidden name=to value=home><input id=j name=j type=password><button>Go</button></form>`);
  const { session_id } = await api.ok("/sessions", { live });
  await api.ok("/act", { session_id, url, steps: [into(password), click] });
  expect([password, password.replaceAll(" ", "+")].flatMap((form) => filesHolding(api.dataDir, form))).toEqual([]);
  expect((await api.ok("/observe", { session_id })).url).toContain("?to=home");
});

test("a password in a navigate step's address reaches neither the answer nor the report", async () => {
  const steps = [{ action: "navigate", url: SAVE.replace("//", `//kim:${SECRET}@`) }, click];
  const answer = await api.ok("/verify", { steps, ...ELSEWHERE });
  expect(JSON.stringify(answer) + (await reportOf(answer))).not.toContain(SECRET);
});

test("a token that the site puts in an address is in the answer, and not in the report", async () => {
  const url = site.page(`<button onclick="location.hash = 'access_token=${SECRET}'">Sign in</button>`);
  const answer = await api.ok("/verify", { url, steps: [click], ...ELSEWHERE });
  expect(answer.changes.url.to).toContain(SECRET);
  expect(await reportOf(answer)).not.toContain(SECRET);
});

test("what a script returns is in the answer as it is, and not in the report", async () => {
  const answer = await api.ok("/verify", {
    url: SAVE,
    authState,
    steps: [{ action: "evaluate", script: "localStorage.token" }, click],
  });
  expect(answer.step_results[0].result).toBe(SECRET);
  expect(await reportOf(answer)).not.toContain(SECRET);
});

test('the password "pass" leaves the verdict and the question whole', async () => {
  const request = { url: SHOW, steps: [fill("pass"), click], expect: [{ type: "text", text: "It is" }] };
  const { verdict, question, images } = await api.ok("/verify", { ...request, expected: "It shows" });
  expect(verdict).toBe("pass");
  expect(question).toMatch(/It is \[hidden\].*"verdict": "pass"/s);
  expect((await fetch(images.after.url)).status).toBe(200);
});

test("a job's result and its webhook hide the secret", async () => {
  const { promise: delivered, resolve } = Promise.withResolvers();
  const webhookUrl = site.route("/hook", async (request, response) => {
    resolve(await text(request));
    response.end();
  });
  const { job_id } = await api.ok("/verify", {
    url: `${SAVE}?token=${SECRET}`,
    steps: [click],
    ...ELSEWHERE,
    webhookUrl,
  });
  for (const body of [await delivered, JSON.stringify(await api.ok(`/jobs/${job_id}`))]) {
    expect(body).toContain("token=[hidden]");
    expect(body).not.toContain(SECRET);
  }
});

test("a worker's fault is logged without what was to be typed", async () => {
  const logged = [];
  const telemetry = { record() {}, fault: (_, error) => logged.push(error.stack) };
  const handle = workerHandler(() => Promise.reject(new Error(`Bad value ${SECRET}`)), { telemetry });
  await handle({ v: 1, deadlineAt: Date.now() + 5000, task: { inline: { page: {}, steps: [fill(SECRET)] } } });
  expect(logged).toEqual([expect.stringMatching(/^Error: Bad value \[hidden\]\n/)]);
});
