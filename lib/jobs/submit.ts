import { planOf } from "../accounts/accounts.ts";
import { closeHold, reserve, type Usage } from "../accounts/meter.ts";
import type { Caller } from "../calls/runtime.ts";
import { KEPT_FOR_SEC } from "../contract/limits.ts";
import type { AcceptedJob, JobType } from "../contract/resources/jobs.ts";
import { expiresIn } from "../storage/layout.ts";
import { ABSENT } from "../storage/table.ts";
import { findJob, type Job, type JobRequest, type JobStores, jobItem, requestKey, statusUrl } from "./job.ts";

export interface NewJob extends JobRequest {
  jobId: string;
  type: JobType;
  stepsTotal: number;
  timeoutSec: number;
  /** In calls. One unless given. */
  cost?: number;
}

const LONGEST_WAIT_MS = 24 * 3600 * 1000;

/** Either the job is stored and queued, or nothing is left of it. Submitting one id twice makes one job. */
export async function submitJob(
  stores: JobStores,
  { account, links, requestId }: Caller,
  { request, warnings, cost, ...terms }: NewJob,
): Promise<{ answer: AcceptedJob; usage?: Usage }> {
  const { table, bucket, jobQueue } = stores;
  const id = { accountId: account.id, jobId: terms.jobId };
  const answer: AcceptedJob = {
    job_id: id.jobId,
    status: "queued",
    status_url: statusUrl(links.base, id.jobId),
    warnings,
  };
  const earlier = await findJob(table, id);
  if (earlier) {
    await jobQueue.send(earlier);
    return { answer };
  }

  const startBy = Date.now() + LONGEST_WAIT_MS;
  const { hold, usage } = await reserve(table, account, "queued", startBy + 3_600_000, cost);
  const job: Job = {
    ...id,
    ...terms,
    requestId,
    status: "queued",
    createdAt: new Date().toISOString(),
    base: links.base,
    hold,
    remainingCalls: Math.max(0, planOf(account).callsPerMonth - usage.calls),
    startBy,
    webhookUrl: request.webhookUrl,
    deliveries: [],
    deliverAfter: 0,
    expiresAt: expiresIn(KEPT_FOR_SEC.job),
  };
  try {
    await bucket.put(requestKey(id), { body: JSON.stringify({ request, warnings } satisfies JobRequest) });
    await table.put(jobItem(id), job, { when: ABSENT });
    await jobQueue.send(job);
  } catch (error) {
    const unclaimed = { when: `${ABSENT} OR #status = :queued`, values: { queued: "queued" } };
    // A send can fail and still arrive. If a runner has the job by now, it was accepted after all.
    if (!(await table.delete(jobItem(id), unclaimed))) return { answer, usage };
    await Promise.all([closeHold(table, hold, { charged: false, workMs: 0 }), bucket.delete(requestKey(id))]);
    throw error;
  }
  return { answer, usage };
}
