import { expect, test } from "vitest";
import { reportAnswer, reportList } from "../../lib/contract/resources/reports.ts";
import { skipAhead } from "../support/clock.ts";
import { serviceAndSite } from "../support/running.ts";
import { endedJob } from "../support/until.ts";
import { appears, choose, click, evaluate, fill, textOf, valueIn, visit } from "./visitor.ts";

const { api, site } = await serviceAndSite();
const DELETE = { method: "DELETE" };
const url = site.page(`<button onclick="o.textContent = 'Saved'">Save</button><p id=o>`);
const saving = (text) => ({
  url: `${url}?token=abcdefgh12345678`,
  steps: [click("button")],
  expect: text ? [{ type: "text", text }] : [],
  timeoutSec: 0.2,
});

async function inBrowser(link) {
  const response = await fetch(link, { headers: { accept: "text/html,*/*" } });
  return [response.status, await response.text()];
}

const account = await api.newAccount();
const answers = [];
for (const text of ["Saved", "Sent", undefined]) answers.unshift(await account.ok("/verify", saving(text)));
const { job_id } = await account.ok("/verify", { ...saving("Saved"), async: true });
answers.unshift((await endedJob(account, job_id)).output);
const ids = answers.map(({ reportId }) => reportId);

test("verdicts are listed newest first, a job's too, and can be filtered", async () => {
  const { reports, cursor } = reportList.parse(await account.ok("/reports"));
  const expected = answers.map(({ reportId: id, verdict, outcome, summary }) => ({
    id,
    url,
    verdict,
    outcome,
    summary,
    steps: "click “Save”",
  }));
  expect([reports, cursor]).toMatchObject([expected, undefined]);
  expect((await account.ok("/reports?verdict=PASS")).reports.map(({ id }) => id)).toEqual([ids[0], ids[3]]);
});

test.each([1, 2, 3, 4])("pages of %i hold each verdict once, and none is empty", async (limit) => {
  const pages = [await account.ok(`/reports?limit=${limit}&verdict=&cursor=`)];
  while (pages.at(-1).cursor) pages.push(await account.ok(`/reports?limit=${limit}&cursor=${pages.at(-1).cursor}`));
  expect([pages.flatMap(({ reports }) => reports.map(({ id }) => id)), pages.length]).toEqual([
    ids,
    Math.ceil(4 / limit),
  ]);
});

test.each(["verdict=good", "limit=0", "limit=101", "cursor=job_1", "session_id=all"])(
  "?%s is refused by name",
  async (query) => {
    const { status, json } = await account.call(`/reports?${query}`);
    expect([status, json.issues[0].path]).toEqual([400, query.split("=")[0]]);
  },
);

test("a report is its own account's alone", async () => {
  expect(reportAnswer.parse(await account.ok(`/reports/${ids[1]}`))).toMatchObject({
    id: ids[1],
    verdict: "uncertain",
  });
  const other = await api.newAccount();
  expect((await other.ok("/reports")).reports).toEqual([]);
  for (const id of [ids[1], `..%2F${account.id}%2F${ids[1]}`])
    for (const options of [undefined, DELETE])
      expect((await other.call(`/reports/${id}`, undefined, options)).status).toBe(404);
});

test("deleting a report takes its entry, its link and its images, and leaves a pinned copy", async () => {
  const owner = await api.newAccount();
  const { reportId, reportUrl, images, recording, recheck } = await owner.ok("/verify", {
    ...saving("Saved"),
    record: true,
    recheck: true,
  });
  await owner.ok(`/images/${images.after.id}/pin`, {});
  await owner.ok(`/reports/${reportId}`, undefined, DELETE);
  const links = [
    reportUrl,
    ...[images.before, images.highlighted, recording, recheck.image, images.after].map(({ url }) => url),
  ];
  expect(await Promise.all(links.map(async (link) => (await fetch(link)).status))).toEqual([
    404, 404, 404, 404, 404, 200,
  ]);
  expect((await owner.ok("/reports")).reports).toEqual([]);
  expect(await inBrowser(reportUrl)).toEqual([
    404,
    expect.stringContaining("This report was deleted, or has expired."),
  ]);
});

test("a session is listed as live only while its page is open", async () => {
  const owner = await api.newAccount();
  const [idle, ended] = [await owner.ok("/open", { url, idleSec: 60 }), await owner.ok("/open", { url })];
  const rows = async () =>
    (await owner.ok("/sessions")).sessions.map(({ session_id, pageOpen }) => [session_id, pageOpen]);
  await owner.ok(`/sessions/${ended.session_id}`, undefined, DELETE);
  expect(await rows()).toEqual([[idle.session_id, true]]);
  skipAhead(61);
  expect(await rows()).toEqual([[idle.session_id, false]]);
  const steps = [fill("#key", owner.key), appears("#sessions li"), textOf("sessions")];
  expect(await visit(api, `${api.origin}/history`, steps)).toEqual([expect.stringContaining("page closed")]);
});

test("the history page shows usage, sessions and jobs, filters, deletes, and leads to a job's result", async () => {
  const { session_id } = await account.ok("/sessions", {});
  const labels = evaluate(`[...document.querySelectorAll("#reports b")].map((label) => label.innerText).join()`);
  const steps = [
    ...[fill("#key", account.key), appears("#reports li"), evaluate("document.body.innerText"), labels],
    evaluate("document.documentElement.scrollWidth"),
    ...[choose("#verdict", "fail"), appears("#reports li.fail:only-child"), click("#reports button")],
    ...[appears("#reports:empty"), click("#jobs a"), appears("#whole"), textOf("headline")],
  ];
  const [text, ...rest] = await visit(api, `${api.origin}/history`, steps, { dialogs: "accept", width: 360 });
  for (const words of ["4 of 100,000 calls", session_id, "/verify: 1 of 1 steps", url]) expect(text).toContain(words);
  expect(rest).toEqual(["Passed,Uncertain,Failed,Passed", 360, "Passed"]);
  expect((await account.ok("/reports?verdict=fail")).reports).toEqual([]);
});

test("a live session's calls are listed together for its key, by verdict or outcome, and no report leads to another", async () => {
  const owner = await api.newAccount();
  const { session_id } = await owner.ok("/open", { url });
  const { url: _, ...inSession } = { ...saving("Sent"), session_id };
  const first = await owner.ok("/act", { session_id, steps: [click("button")] });
  await owner.ok("/verify", { html: "<p>Elsewhere" });
  const [second, third] = [await owner.ok("/verify", inSession), await owner.ok("/act", inSession)];
  const listed = async (query = "") =>
    (await owner.ok(`/reports?session_id=${session_id}${query}`)).reports.map(({ id }) => id);
  expect(await listed()).toEqual([third.reportId, second.reportId, first.reportId]);
  expect([await listed("&verdict=uncertain"), await listed("&verdict=none")]).toEqual([[], [first.reportId]]);
  expect((await account.ok(`/reports?session_id=${session_id}`)).reports).toEqual([]);

  expect(await (await fetch(second.reportUrl)).text()).not.toMatch(/\/reports\/\d/);
  const heading = evaluate(`document.querySelector("h1").innerText`);
  const labels = evaluate(`[...document.querySelectorAll("#reports b")].map((label) => label.innerText)`);
  const isDated = evaluate(`document.querySelector("time").innerText !== document.querySelector("time").dateTime`);
  const history = [click("text=This session's other calls"), fill("#key", owner.key)];
  const shown = [appears("#reports li:nth-child(3):last-child"), labels, click("text=drive it"), appears("#session")];
  const steps = [isDated, heading, ...history, ...shown, valueIn("request")];
  expect(await visit(api, first.reportUrl, steps)).toEqual([
    true,
    "Outcome: changed",
    ["Failed", "Failed", "changed"],
    expect.stringContaining(session_id),
  ]);

  await owner.ok(`/reports/${third.reportId}`, undefined, DELETE);
  expect(await listed()).toEqual([second.reportId, first.reportId]);
});

test("after seven days nothing is listed, and a browser is told why a link leads nowhere", async () => {
  const { reportUrl } = answers[0];
  const says = (words) => [404, expect.stringContaining(`<h1>${words}</h1>`)];
  for (const cut of [reportUrl.slice(0, -9), `${api.origin}/reports/`])
    expect(await inBrowser(cut)).toEqual(says("This link is not valid."));
  skipAhead(7 * 24 * 3600 * 1000 + 1000);
  expect(await inBrowser(reportUrl)).toEqual(says("This link has expired."));
  expect((await (await fetch(reportUrl)).json()).code).toBe("not_found");
  expect(await account.ok("/reports")).toEqual({ reports: [] });
});
