import { expect, test, vi } from "vitest";
import { jobAnswer } from "../../lib/contract/resources/jobs.ts";
import { claimJob } from "../../lib/jobs/claim.ts";
import { findJob } from "../../lib/jobs/job.ts";
import { skipAhead } from "../support/clock.ts";
import { filesHolding } from "../support/files-holding.ts";
import { CLICK, heldPage, payPage } from "../support/pay-page.ts";
import { serviceAndSite } from "../support/running.ts";
import { endedJob, jobWhen } from "../support/until.ts";

const { api: service, site } = await serviceAndSite(({ host }) => ({ allowHosts: [host] }));

const DELETE = { method: "DELETE" };
const used = async (account) => (await account.ok("/usage")).usage.current;

test("a job gives the synchronous answer, with links that work for as long as it is kept", async () => {
  const account = await service.newAccount();
  const request = { url: payPage(site).url, steps: [CLICK], expect: [{ type: "text", text: "Paid" }], async: true };
  const { status, json } = await account.call("/verify", request);
  expect([status, json.status, json.status_url]).toEqual([
    202,
    "queued",
    `${service.origin}/api/v1/jobs/${json.job_id}`,
  ]);
  const job = jobAnswer.parse(await endedJob(account, json.job_id));
  expect(job).toMatchObject({
    type: "verify",
    status: "completed",
    progress: { done: 1, total: 1 },
    output: { verdict: "pass" },
  });
  expect(await used(account)).toBe(1);
  skipAhead(6 * 24 * 3600);
  const { output } = await account.ok(`/jobs/${job.id}`);
  for (const url of [output.images.after.url, output.reportUrl]) expect((await fetch(url)).status).toBe(200);
  skipAhead(2 * 24 * 3600);
  expect([(await account.call(`/jobs/${job.id}`)).status, await account.ok("/jobs")]).toEqual([404, { jobs: [] }]);
});

test("a running job shows its progress and cannot be cancelled, and its password is gone once it ends", async () => {
  const page = heldPage(site);
  const steps = [
    { action: "fill", selector: "input", value: "hunter2" },
    { action: "navigate", url: page.url },
  ];
  const { job_id } = await service.ok("/sequence", { html: "<input type=password>", steps, async: true, colour: 1 });
  expect(await jobWhen(service, job_id, ({ progress }) => progress.done > 0)).toMatchObject({
    status: "processing",
    progress: { done: 1, total: 2 },
  });
  expect((await service.call(`/jobs/${job_id}`, undefined, DELETE)).status).toBe(409);
  expect(filesHolding(service.dataDir, "hunter2")).toHaveLength(1);
  page.release();
  expect((await endedJob(service, job_id)).output.warnings[0].code).toBe("unknown_field");
  expect(filesHolding(service.dataDir, "hunter2")).toEqual([]);
});

test("a job that ends in an error names it, and costs nothing", async () => {
  const account = await service.newAccount();
  const { job_id } = await account.ok("/sequence", {
    url: site.route("/drop", (request) => request.socket.destroy()),
    steps: [CLICK],
    async: true,
  });
  expect(await endedJob(account, job_id)).toMatchObject({
    status: "failed",
    code: "navigation_failed",
    error: expect.any(String),
  });
  expect(await used(account)).toBe(0);
});

test("a queued job is cancelled for nothing and never runs, and a plan bounds how many wait", async () => {
  const [account, page] = [await service.newAccount({ plan: "free" }), payPage(site)];
  const { jobQueue } = service.server.runtime;
  const { send } = jobQueue;
  const held = [];
  jobQueue.send = async (message) => held.push(message);
  const submit = () => account.call("/sequence", { url: page.url, steps: [CLICK], async: true });
  const ids = [];
  for (let count = 0; count < 5; count++) ids.push((await submit()).json.job_id);
  expect((await submit()).json.code).toBe("rate_limited");
  expect((await account.ok("/jobs")).jobs.map(({ id }) => id)).toEqual(ids.toReversed());
  for (const id of [...ids.slice(0, 4), ids[0]])
    expect((await account.ok(`/jobs/${id}`, undefined, DELETE)).status).toBe("cancelled");
  jobQueue.send = send;
  for (const message of held) await send(message);
  await endedJob(account, ids[4]);
  expect([page.clicks, await used(account)]).toEqual([1, 1]);
  expect(await service.server.runtime.bucket.list(`requests/${account.id}/`)).toEqual([]);
});

test("a job whose message was lost fails after a day, and is refunded", async () => {
  const account = await service.newAccount();
  const { jobQueue } = service.server.runtime;
  vi.spyOn(jobQueue, "send").mockResolvedValueOnce();
  const { job_id } = await account.ok("/sequence", { html: "x", steps: [CLICK], async: true });
  skipAhead(24 * 3600 + 1);
  expect(await account.ok(`/jobs/${job_id}`)).toMatchObject({
    status: "failed",
    error: expect.stringContaining("none of its steps ran"),
  });
  expect(await used(account)).toBe(0);
});

test("a job whose runner died before it asked for a browser is still run", async () => {
  const [account, page] = [await service.newAccount(), payPage(site)];
  const { jobQueue, table } = service.server.runtime;
  vi.spyOn(jobQueue, "send").mockResolvedValueOnce();
  const { job_id } = await account.ok("/sequence", { url: page.url, steps: [CLICK], async: true });
  const stalled = await claimJob(table, await findJob(table, { accountId: account.id, jobId: job_id }));
  skipAhead(76);
  await jobQueue.send(stalled.job);
  expect([(await endedJob(account, job_id)).status, page.clicks, await stalled.begin()]).toEqual([
    "completed",
    1,
    false,
  ]);
});

test("a job that runs out of time is told to raise its time, not to run as a job", async () => {
  const request = { html: "<p>", steps: [{ action: "wait", ms: 5000 }], async: true, totalTimeoutSec: 1 };
  const { code, hint } = await endedJob(service, (await service.ok("/sequence", request)).job_id);
  expect([code, hint]).toEqual([
    "timeout",
    expect.stringMatching(/^Ask for less in one job, or raise totalTimeoutSec/),
  ]);
});
