import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { afterAll, expect, test } from "vitest";
import { startService } from "../support/service.ts";
import { ANSWER, appears, choose, click, evaluate, fill, press, RUN, textOf, valueIn, visit } from "./visitor.ts";

const service = await startService();
afterAll(() => service.stop());

const play = (steps, options = {}) => visit(service, `${service.origin}/`, steps, options);
const withKey = fill("#key", service.key);
const send = (route, request) => [withKey, choose("#route", route), fill("#request", JSON.stringify(request)), ...RUN];
const gotKey = appears("text=Your key has 100 calls");

test("by keyboard alone, a visitor gets a key, sees through a false save, and copies a curl that runs", async () => {
  const [answer, curl] = await play([
    { action: "press_key", key: "Tab", selector: "#key" },
    press("Enter"),
    gotKey,
    ...["Tab", "Tab", "ArrowDown", "Tab", "Tab", "Tab", "Enter"].map(press),
    appears("#whole"),
    ...["Tab", "Enter"].map(press),
    appears("#curl"),
    ANSWER,
    textOf("curl"),
  ]);
  expect(answer).toMatchObject({ headline: "Uncertain", findings: expect.stringContaining("answered 500") });
  const { stdout } = await promisify(execFile)("sh", ["-c", curl], { env: { PATH: process.env.PATH } });
  expect(JSON.parse(stdout).verdict).toBe("uncertain");
});

test("a free key is not replaced unasked, and a pasted key outlasts a reload", async () => {
  const kept = evaluate(`localStorage.getItem("afterimage-free-key").slice(-6)`);
  const isPasted = evaluate(`document.getElementById("key").value === ${JSON.stringify(service.key)}`);
  const steps = [click("#get-key"), gotKey, kept, click("#get-key"), appears("text=0 of 100 calls"), kept];
  const [first, second, pasted] = await play([
    ...steps,
    withKey,
    { action: "reload" },
    appears("text=of 1,000,000,000"),
    isPasted,
  ]);
  expect([second, pasted]).toEqual([first, true]);
});

test("edits stay through another example, another route and a reload, until they are undone", async () => {
  const [text, route, undone] = await play([
    fill("#request", '{"mine": 1}'),
    choose("#route", "pdf"),
    choose("#example", "verify/dead"),
    choose("#example", "verify/saved"),
    { action: "reload" },
    valueIn("request"),
    valueIn("route"),
    click("#reset"),
    valueIn("request"),
  ]);
  expect([text, route, undone]).toEqual(['{"mine": 1}', "pdf", expect.stringContaining("Settings saved")]);
});

test("on a phone nothing overflows, each failed check is named, and a page's markup stays text", async () => {
  const title = `<img src=x id=injected>${"W".repeat(80)}`;
  const expectations = [{ type: "title", text: "Other" }, ...["One", "Two"].map((text) => ({ type: "text", text }))];
  const [{ findings }, facts] = await play(
    [
      ...send("verify", { html: `<title>${title}</title>`, expect: expectations, timeoutSec: 0 }),
      ANSWER,
      evaluate(`[!!document.getElementById("injected"), document.documentElement.scrollWidth]`),
    ],
    { viewportDevice: "galaxy_s23", deviceScaleFactor: 1 },
  );
  for (const words of ["<img src=x", 'text "One"', 'text "Two"']) expect(findings).toContain(words);
  expect(facts).toEqual([false, 360]);
});

test("a request with a mistake shows the error", async () => {
  const [summary] = await play([
    withKey,
    fill("#request", '{"url": '),
    press("Control+Enter"),
    appears("#whole"),
    textOf("summary"),
  ]);
  expect(summary).toContain("not valid JSON");
});

test("a job says that it is queued, and its failed step is a failure", async () => {
  const notice = evaluate(`void new MutationObserver(() => (window.said ??= new Set()).add(headline.textContent))
    .observe(headline, { childList: true })`);
  const request = { html: "<p>", steps: [{ ...click("#absent"), timeout: 50 }], async: true };
  const [, said, { findings }] = await play([notice, ...send("sequence", request), evaluate("[...said]"), ANSWER]);
  expect(said).toContain("Queued");
  expect([said.at(-1), findings]).toEqual(["A step failed", expect.stringContaining("Nothing matches #absent")]);
});

test("a screenshot shows its warning, and a tall one keeps its width and can be opened", async () => {
  const request = { html: '<p style="height:7000px">', fullPage: true, widht: 300 };
  const shown = evaluate(`[document.images[0].width > 500, document.querySelector("figure a").href]`);
  const [{ findings }, [isWide, link]] = await play([...send("screenshot", request), ANSWER, shown]);
  expect([findings, isWide, (await fetch(link)).status]).toEqual([expect.stringContaining("widht"), true, 200]);
});

test("a diff shows both sides, also where they are images", async () => {
  const { image, data } = await service.ok("/screenshot", { html: "A", width: 50, height: 50, response_type: "json" });
  const [{ pictures }] = await play([...send("diff", { a: image.id, b: data }), ANSWER]);
  expect(pictures).toEqual(["What changed", "A", "B"]);
});

test("a session is driven by its refs, outlasts a reload, repeats no step, and is ended", async () => {
  const html = `<input aria-label=Name><select aria-label="A textbox"><option>S<option>M</select>
    <button onclick="o.textContent += document.querySelector('input').value + ' was here'">Sign</button><p id=o>`;
  const ref = (index) => click(`#page .ref:nth-of-type(${index})`);
  const run = [click("#run"), appears("#run[aria-disabled=false]")];
  const stepsNow = evaluate(`JSON.parse(request.value).steps`);
  const [filled, next, { page }, hidden] = await play([
    ...send("open", { html }),
    ...[ref(1), ...[..."Ada"].map(press), stepsNow, ref(3), ...run, appears("text=Ada was here")],
    ...[ref(2), stepsNow, { action: "reload" }, click("#read-page"), appears("#page .ref"), ANSWER],
    ...[click("#end-session"), appears("form:has(#session[hidden])"), evaluate("request.value.includes('ses_')")],
  ]);
  expect(filled).toEqual([{ action: "fill", selector: "ref=e1", value: "Ada" }]);
  expect(next).toEqual([{ action: "select", selector: "ref=e2", value: "" }]);
  expect([page.match(/was here/g), hidden]).toEqual([["was here"], false]);
  expect((await service.ok("/sessions")).sessions).toEqual([]);
});

test("a held write is shown with its body, and a double click on Send releases it once", async () => {
  const { session_id } = await service.ok("/open", { url: `${service.origin}/demo`, writes: "hold" });
  const request = {
    session_id,
    steps: [fill("#name", "<b>Kim"), click("#save")],
    expect: [{ type: "text", text: "Settings saved" }],
  };
  const count = evaluate(`{ const real = fetch; window.releases = 0;
    window.fetch = (url, init) => (/\\/act$/.test(url) && releases++, real(url, init)) }`);
  const [shown, , releases, isHidden] = await visit(service, `${service.origin}/#session=${session_id}`, [
    ...[...send("act", request), textOf("held-writes"), count, { action: "dblclick", selector: "#send-held" }],
    ...[appears("#outcome.pass"), evaluate("releases"), evaluate("held.hidden")],
  ]);
  await service.ok(`/sessions/${session_id}`, undefined, { method: "DELETE" });
  expect([shown, releases, isHidden]).toEqual([expect.stringMatching(/^POST .*\n.*<b>Kim/), 1, true]);
});

test("a step that was sent is not sent again after a reload, and the pane lets go of a session that has ended", async () => {
  const { session_id } = await service.ok("/open", { html: "<button>One</button><button>Two</button>" });
  const read = [click("#read-page"), appears("#page .ref")];
  const end =
    evaluate(`fetch("/api/v1/sessions/${session_id}", { method: "DELETE", headers: { "x-api-key": key.value } })
    .then(({ status }) => status)`);
  const [steps] = await visit(service, `${service.origin}/#session=${session_id}`, [
    ...[withKey, ...read, click("#page .ref:nth-of-type(1)"), click("#run"), appears("#run[aria-disabled=false]")],
    ...[{ action: "reload" }, ...read, click("#page .ref:nth-of-type(2)"), evaluate("JSON.parse(request.value).steps")],
    ...[end, click("#read-page"), { ...appears("form:has(#session[hidden])"), timeout: 5000 }],
  ]);
  expect(steps).toEqual([click("ref=e2")]);
});

test("Run sends a job once however often it is clicked, and a failed poll or a reload does not lose it", async () => {
  const owner = await service.newAccount();
  const request = { html: "<p>", steps: [{ action: "wait", ms: 1000 }], async: true };
  const failOnePoll = evaluate(`{ const real = fetch; window.fetch = (url, init) =>
    /jobs\\//.test(url) && !window.failed ? Promise.reject(window.failed = new TypeError("Offline")) : real(url, init) }`);
  const clickTwice = evaluate(`(async () => {
    run.click();
    while (!aside.textContent) await new Promise((resolve) => setTimeout(resolve, 10));
    await new Promise((resolve) => setTimeout(resolve, 50));
    run.click();
  })()`);
  const results = await play([
    ...[fill("#key", owner.key), choose("#route", "sequence"), fill("#request", JSON.stringify(request))],
    ...[failOnePoll, clickTwice, appears("#whole"), textOf("headline")],
    ...[{ action: "reload" }, { ...appears("#whole"), timeout: 5000 }, textOf("headline")],
  ]);
  expect(results.slice(2)).toEqual(["Done", "Done"]);
  expect((await owner.ok("/jobs")).jobs).toHaveLength(1);
});
