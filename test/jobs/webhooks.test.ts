import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { ReceiveMessageCommand } from "@aws-sdk/client-sqs";
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test, vi } from "vitest";
import { webhookEvent } from "../../lib/contract/resources/jobs.ts";
import { createGuard } from "../../lib/egress/guard.ts";
import { findJob } from "../../lib/jobs/job.ts";
import { waitAfter, webhookSender } from "../../lib/jobs/webhooks.ts";
import { skipAhead } from "../support/clock.ts";
import { serviceAndSite } from "../support/running.ts";
import { startSite } from "../support/site.ts";
import { endedJob, jobWhen, until } from "../support/until.ts";

const { api: service, site } = await serviceAndSite(({ host }) => ({ allowHosts: [host] }));

/** A receiver that gives these answers in turn, and the last from then on. */
function receiver(...answers) {
  const seen = [];
  const url = site.route(`/hook-${randomUUID()}`, async (request, response) => {
    const count = seen.push({ headers: request.headers, body: await text(request) });
    const answer = answers[count - 1] ?? answers.at(-1);
    if (answer !== "never") response.writeHead(...[answer].flat()).end();
  });
  return { url, seen };
}

const submit = async (account, webhookUrl, request = { html: "Saved", expect: [{ type: "text", text: "Saved" }] }) =>
  (await account.ok("/verify", { ...request, webhookUrl })).job_id;
const afterAttempts = (account, id, count) => jobWhen(account, id, ({ deliveries }) => deliveries.length >= count);

/** An ended job whose message the test delivers by hand. */
async function byHand(hook, guard = service.server.runtime.guard, owner = undefined) {
  const { runtime } = service.server;
  const account = owner ?? (await service.newAccount());
  const queued = vi.spyOn(runtime.webhookQueue, "send").mockResolvedValue();
  const jobId = await submit(account, hook.url);
  await endedJob(account, jobId);
  queued.mockRestore();
  const message = { v: 1, accountId: account.id, jobId, requestId: "req_1" };
  const send = () => webhookSender({ ...runtime, guard })(message, 1);
  const enqueue = () => runtime.webhookQueue.send(message);
  return { jobId, send, enqueue, deliveries: async () => (await account.ok(`/jobs/${jobId}`)).deliveries };
}

test("standardwebhooks verifies a delivery, which is retried after five seconds under the same id", async () => {
  const [account, hook] = [await service.newAccount(), receiver(500, 204)];
  const id = await submit(account, hook.url);
  const { deliveries } = await afterAttempts(account, id, 2);
  const events = hook.seen.map(({ body, headers }) =>
    webhookEvent.parse(new Webhook(account.webhookSecret).verify(body, headers)),
  );
  const event = {
    type: "job.completed",
    data: { id, status: "completed", verdict: "pass", summary: expect.any(String) },
  };
  expect(events).toMatchObject([event, event]);
  expect(hook.seen[1].headers["webhook-id"]).toBe(hook.seen[0].headers["webhook-id"]);
  expect(deliveries).toMatchObject([
    { attempt: 1, status: 500, delivered: false },
    { attempt: 2, status: 204, delivered: true },
  ]);
  expect(Date.parse(deliveries[1].at) - Date.parse(deliveries[0].at)).toBeGreaterThanOrEqual(5000);
  const other = new Webhook((await service.newAccount()).webhookSecret);
  expect(() => other.verify(hook.seen[0].body, hook.seen[0].headers)).toThrow();
});

test("the receiver in the manual takes our delivery, and refuses an unsigned one", async () => {
  const [account, free] = [await service.newAccount(), await startSite()];
  await free.close();
  const [, source] = /```js\n(.*?)```/s.exec(readFileSync("docs/long-work.md", "utf8"));
  const env = { WEBHOOK_SECRET: account.webhookSecret, PORT: new URL(free.origin).port };
  const child = spawn(process.execPath, ["--input-type=module", "--eval", source], { env });
  onTestFinished(() => child.kill());
  const unsigned = await until(() => fetch(free.origin, { method: "POST", body: "{}" }).catch(() => undefined));
  const dial = async () => connect(Number(env.PORT), "127.0.0.1");
  const { jobId, send } = await byHand(receiver(200), createGuard({ allowHosts: [site.host], dial }), account);
  const printed = once(child.stdout, "data");
  expect([unsigned.status, await send(), String(await printed)]).toEqual([401, "done", expect.stringContaining(jobId)]);
});

test("a failed job's webhook says why", async () => {
  const hook = receiver(200);
  await submit(service, hook.url, { url: site.route("/drop", (request) => request.socket.destroy()) });
  const { body } = await until(() => hook.seen[0]);
  expect(JSON.parse(body)).toMatchObject({ type: "job.failed", data: { status: "failed", error: expect.any(String) } });
});

test("receivers that never answer delay nobody else, and are given up on after ten seconds", async () => {
  const [slow, quick] = [receiver("never", "never", "never", 410), receiver(200)];
  const [first, second, third, other] = [
    await byHand(slow),
    await byHand(slow),
    await byHand(slow),
    await byHand(quick),
  ];
  const tenSeconds = new AbortController();
  const { timeout } = AbortSignal;
  const timeouts = vi.spyOn(AbortSignal, "timeout");
  timeouts.mockImplementation((ms) => (ms === 10_000 ? tenSeconds.signal : timeout.call(AbortSignal, ms)));
  onTestFinished(() => timeouts.mockRestore());
  for (const job of [first, second, third]) await job.enqueue();
  await until(() => slow.seen.length === 3);
  await other.enqueue();
  await until(() => quick.seen[0]);
  expect(await first.deliveries()).toEqual([]);
  tenSeconds.abort();
  expect((await until(async () => (await first.deliveries())[0])).error).toContain("10 s");
});

test("eight attempts are made over about a day, and then the message is a dead letter", async () => {
  const hook = receiver(503);
  const { jobId, send, deliveries } = await byHand(hook);
  let waitedSec = 0;
  for (let next = await send(); next !== "done"; next = await send()) {
    waitedSec += next.againInSec;
    skipAhead(next.againInSec + 1);
  }
  expect([hook.seen.length, (await deliveries()).length, await send()]).toEqual([8, 8, "done"]);
  expect(Math.abs(waitedSec / 3600 - 24)).toBeLessThan(2);
  const { clients, queues } = service.server;
  const { Messages } = await clients.sqs.send(new ReceiveMessageCommand({ QueueUrl: queues.webhooks.deadLetterUrl }));
  expect(JSON.parse(Messages[0].Body).jobId).toBe(jobId);
});

test("duplicate messages send nothing more, and nothing before Retry-After", async () => {
  const hook = receiver([429, { "retry-after": "900" }], 410);
  const { send } = await byHand(hook);
  await Promise.all([send(), send(), send()]);
  expect([(await send()).againInSec > 800, hook.seen.length]).toEqual([true, 1]);
  skipAhead(901);
  expect([await send(), await send(), hook.seen.length]).toEqual(["done", "done", 2]);
});

test("a 200 is a delivery whatever its body does, and the address is then forgotten", async () => {
  const url = site.route("/endless", (_, response) => response.writeHead(200).write("..."));
  const account = await service.newAccount();
  const { jobId, send, deliveries } = await byHand({ url }, undefined, account);
  const stored = () => findJob(service.server.runtime.table, { accountId: account.id, jobId });
  expect(await stored()).toHaveProperty("webhookUrl");
  expect(await send()).toBe("done");
  expect(await deliveries()).toMatchObject([{ delivered: true, status: 200 }]);
  expect(await stored()).not.toHaveProperty("webhookUrl");
});

test("a redirect is a failed attempt, and is not followed", async () => {
  const target = receiver(200);
  const { send, deliveries } = await byHand(receiver([307, { location: target.url }]));
  await send();
  expect([await deliveries(), target.seen]).toMatchObject([[{ status: 307, delivered: false }], []]);
});

test("the guard is asked at submission, and again at each delivery", async () => {
  await using closed = await startSite();
  const { json } = await service.call("/verify", { html: "x", webhookUrl: closed.origin });
  expect(json).toMatchObject({ code: "blocked_address", error: expect.stringMatching(/^webhookUrl: /) });
  const hook = receiver(200);
  const { send, deliveries } = await byHand(hook, createGuard({ allowHosts: [] }));
  await send();
  expect([await deliveries(), hook.seen]).toMatchObject([[{ error: expect.stringContaining("not a public") }], []]);
});

test("Retry-After is read as seconds or a date, never shortens a wait, and stays within what SQS can hide", () => {
  expect(waitAfter(1, new Date(Date.now() + 600_000).toUTCString())).toBeGreaterThan(500);
  expect(["0", "soon", "-5"].map((value) => waitAfter(1, value))).toEqual([5, 5, 5]);
  expect(waitAfter(1, "9".repeat(400))).toBeLessThan(12 * 3600);
});
