import { Webhook } from "standardwebhooks";
import { findAccount } from "../accounts/accounts.ts";
import { ApiError } from "../contract/errors.ts";
import type { Delivery, WebhookEvent } from "../contract/resources/jobs.ts";
import type { Telemetry } from "../contract/workers/telemetry.ts";
import { guardedFetch } from "../egress/fetch.ts";
import type { EgressGuard } from "../egress/guard.ts";
import { randomHex } from "../storage/ids.ts";
import type { Table } from "../storage/table.ts";
import type { Consumer } from "./consumer.ts";
import { findJob, type Job, jobItem, statusUrl } from "./job.ts";
import type { Queue } from "./queue.ts";

export interface WebhookRuntime {
  table: Table;
  guard: EgressGuard;
  deadLetters: Queue;
  telemetry: Telemetry;
}

const ATTEMPT_SEC = 10;
const HOUR = 3600;
/** The waits between eight attempts: about a day in all. */
const BACK_OFF_SEC = [5, 60, 600, HOUR, 4 * HOUR, 8 * HOUR, 10 * HOUR];
/** SQS hides a message for at most 12 hours. */
const LONGEST_WAIT_SEC = 11 * HOUR;

/** The job's record says which attempt is next and when, so a duplicate message sends nothing more or sooner. */
export function webhookSender({ table, guard, deadLetters, telemetry }: WebhookRuntime): Consumer {
  return async (message) => {
    const [job, account] = await Promise.all([findJob(table, message), findAccount(table, message.accountId)]);
    if (!job?.webhookUrl || !account) return "done";
    if (job.deliverAfter > Date.now()) return { againInSec: (job.deliverAfter - Date.now()) / 1000 };

    const sender = randomHex(8);
    const unchanged = "size(#deliveries) = :made";
    const made = job.deliveries.length;
    const claimed = await table.update(jobItem(job), {
      set: ["#sender = :sender", "#deliverAfter = :until"],
      when: `${unchanged} AND (#deliverAfter <= :now OR #sender = :sender)`,
      values: { sender, made, now: Date.now(), until: Date.now() + 2 * ATTEMPT_SEC * 1000 },
    });
    if (!claimed) return { againInSec: ATTEMPT_SEC };

    const startedAt = new Date();
    const { retryAfter, ...answer } = await post(guard, job.webhookUrl, job, account.webhookSecret);
    const stopped = answer.delivered || answer.status === 410;
    const waitSec = stopped ? undefined : waitAfter(made + 1, retryAfter);
    const deliverAfter = Date.now() + (waitSec ?? 0) * 1000;
    const durationMs = Date.now() - startedAt.getTime();
    const nextAttemptAt = waitSec === undefined ? undefined : new Date(deliverAfter).toISOString();
    const delivery: Delivery = { attempt: made + 1, at: startedAt.toISOString(), ...answer, durationMs, nextAttemptAt };
    telemetry.record("delivery", { ...message, attempt: delivery.attempt, status: answer.status, durationMs });

    if (!stopped && waitSec === undefined) await deadLetters.send(message);
    await table.update(jobItem(job), {
      set: ["#deliveries = :deliveries", "#deliverAfter = :deliverAfter"],
      // An address can hold a password or a token.
      remove: waitSec === undefined ? ["#webhookUrl"] : [],
      when: unchanged,
      values: { made, deliverAfter, deliveries: [...job.deliveries, delivery] },
    });
    return waitSec === undefined ? "done" : { againInSec: waitSec };
  };
}

/** Undefined after the last attempt. `Retry-After` can lengthen a wait, and never shortens one. */
export function waitAfter(attempt: number, retryAfter = ""): number | undefined {
  const backOff = BACK_OFF_SEC[attempt - 1];
  if (backOff === undefined) return undefined;
  const asked = /^\d+$/.test(retryAfter) ? Number(retryAfter) : (Date.parse(retryAfter) - Date.now()) / 1000 || 0;
  return Math.floor(Math.min(LONGEST_WAIT_SEC, Math.max(backOff * (1 + Math.random() / 10), asked)));
}

function eventOf({ jobId, status, base, completedAt = "", judgement, failure }: Job): WebhookEvent {
  const told = failure ? { summary: failure.error, error: failure.error } : judgement;
  return {
    type: status === "completed" ? "job.completed" : "job.failed",
    timestamp: completedAt,
    data: { id: jobId, status, status_url: statusUrl(base, jobId), ...told },
  };
}

type Answer = Pick<Delivery, "delivered" | "status" | "error"> & { retryAfter?: string };

async function post(guard: EgressGuard, url: string, job: Job, secret: string): Promise<Answer> {
  const body = JSON.stringify(eventOf(job));
  const id = job.jobId.replace("job_", "msg_");
  const now = new Date();
  const headers = {
    "content-type": "application/json",
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
    "webhook-signature": new Webhook(secret).sign(id, now, body),
  };
  const signal = AbortSignal.timeout(ATTEMPT_SEC * 1000);
  try {
    const options = { method: "POST", headers, body, maxRedirects: 0, signal };
    const { status, headers: answered } = await guardedFetch(guard, url, options);
    const error =
      status >= 300 && status < 400 ? "The receiver redirected, and redirects are not followed." : undefined;
    return { delivered: status >= 200 && status < 300, status, error, retryAfter: answered["retry-after"] };
  } catch (error) {
    if (signal.aborted) return { delivered: false, error: `The receiver did not answer within ${ATTEMPT_SEC} s.` };
    if (error instanceof ApiError) return { delivered: false, error: error.message };
    throw error;
  }
}
