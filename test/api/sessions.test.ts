import { expect, test } from "vitest";
import { filesHolding } from "../support/files-holding.ts";
import { heldPage } from "../support/pay-page.ts";
import { serviceAndSite } from "../support/running.ts";
import { endedJob } from "../support/until.ts";

const { api: service, site } = await serviceAndSite(({ host }) => ({ allowHosts: [host] }));

const evaluate = (script) => ({ action: "evaluate", script });
const whoPage = () =>
  site.page("<script>document.title = [document.cookie, localStorage.a, sessionStorage.b, innerWidth]</script>");

test("a session carries cookies, storage, screen and address to the next call, also after a failed step", async () => {
  const { session_id } = await service.ok("/sessions", { cookies: ["given=1"], viewport: { width: 500, height: 400 } });
  const steps = [
    evaluate("document.cookie = 'sid=2'; localStorage.a = 3; sessionStorage.b = 4"),
    { action: "click", selector: "#none", timeout: 50 },
  ];
  await service.ok("/sequence", { session_id, url: whoPage(), steps });
  expect((await service.ok("/inspect", { session_id })).title).toMatch(/^(given=1; sid=2|sid=2; given=1),3,4,500$/);
});

test.each([
  ["a selector that is not valid", { steps: [{ action: "click", selector: "p[" }] }],
  ["a key that does not exist", { steps: [{ action: "press_key", key: "Entre" }] }],
])("a call that is refused for %s leaves its session signed in", async (_, mistake) => {
  for (const live of [false, true]) {
    const { session_id } = await service.ok("/sessions", {
      live,
      cookies: [{ name: "sid", value: "2", url: site.origin }],
    });
    expect((await service.call("/sequence", { session_id, url: whoPage(), ...mistake })).status).toBe(400);
    expect((await service.ok("/inspect", { session_id, url: whoPage() })).title).toContain("sid=2");
    await service.ok(`/sessions/${session_id}`, undefined, { method: "DELETE" });
  }
});

test("a page that is stuck in a script when the call ends still leaves its local storage to the session", async () => {
  const { session_id } = await service.ok("/sessions", {});
  const url = site.page("<script>localStorage.a = 'token'; setTimeout(() => { for (;;); }, 4000)</script>");
  const { warnings } = await service.ok("/sequence", { session_id, url, steps: [{ action: "wait", ms: 4500 }] });
  expect((await service.ok("/inspect", { session_id, url: whoPage() })).title).toContain("token");
  expect(warnings.map(({ code }) => code)).toEqual(["storage_not_saved"]);
});

test("a second call at once is a 409 that costs nothing, and a job waits its turn", async () => {
  const [account, page] = [await service.newAccount(), heldPage(site)];
  const { session_id } = await account.ok("/sessions", {});
  const first = account.ok("/inspect", { session_id, url: page.url });
  await page.asked;
  expect((await account.call("/inspect", { session_id, html: "x" })).json.code).toBe("in_progress");
  const { job_id } = await account.ok("/sequence", { session_id, steps: [evaluate("location.href")], async: true });
  page.release();
  await first;
  expect((await endedJob(account, job_id)).output.step_results[0].result).toBe(page.url);
  expect((await account.ok("/usage")).usage.current).toBe(2);
});

test("a call that fails lets its session go", async () => {
  const { session_id } = await service.ok("/sessions", {});
  expect(
    (await service.call("/inspect", { session_id, url: site.route("/drop", (request) => request.socket.destroy()) }))
      .status,
  ).toBe(422);
  await service.ok("/inspect", { session_id, url: whoPage() });
});

test("a state over 1 MB is not saved, and the caller is told", async () => {
  const { session_id } = await service.ok("/sessions", {});
  await service.ok("/sequence", { session_id, url: whoPage(), steps: [evaluate("localStorage.a = 'small'")] });
  const { warnings } = await service.ok("/sequence", {
    session_id,
    steps: [evaluate("void (localStorage.a = 'x'.repeat(1.2e6))")],
  });
  expect(JSON.stringify(warnings)).toMatch(/session/i);
  expect((await service.ok("/inspect", { session_id })).title).toContain("small");
});

test("a deleted session is gone from the list and from the disk", async () => {
  const account = await service.newAccount();
  const session = await account.ok("/sessions", { cookies: ["sid=hunter2"] });
  expect(await account.ok("/sessions")).toEqual({ sessions: [session] });
  expect(filesHolding(service.dataDir, "hunter2")).toHaveLength(1);
  await account.ok(`/sessions/${session.session_id}`, undefined, { method: "DELETE" });
  expect([await account.ok("/sessions"), filesHolding(service.dataDir, "hunter2")]).toEqual([{ sessions: [] }, []]);
});
