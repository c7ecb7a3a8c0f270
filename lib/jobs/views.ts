import type { Caller } from "../calls/runtime.ts";
import { ApiError, invalidRequest } from "../contract/errors.ts";
import type { JobAnswer, JobSummary } from "../contract/resources/jobs.ts";
import { accountPartition } from "../storage/layout.ts";
import { parseWithFreshLinks } from "../storage/links.ts";
import { catchUp, endJob } from "./ending.ts";
import {
  findJob,
  hasEnded,
  JOB_ID,
  type Job,
  type JobOutcome,
  type JobStores,
  outcomeKey,
  stepsDoneSoFar,
} from "./job.ts";

const PAGE_SIZE = 100;

async function ownJob(stores: JobStores, { account }: Caller, jobId: string): Promise<Job> {
  const job = JOB_ID.test(jobId) ? await findJob(stores.table, { accountId: account.id, jobId }) : undefined;
  if (!job) throw new ApiError("not_found", "There is no such job.", { hint: "Jobs are kept for 7 days." });
  return catchUp(stores, job);
}

async function summarize(stores: JobStores, job: Job): Promise<JobSummary> {
  // An audit has no step results of its own.
  const atEnd = job.stepsDone ?? (job.status === "completed" ? job.stepsTotal : 0);
  const done = job.status === "processing" ? await stepsDoneSoFar(stores, job) : atEnd;
  return {
    id: job.jobId,
    type: job.type,
    status: job.status,
    progress: { done, total: job.stepsTotal },
    created_at: job.createdAt,
    completed_at: job.completedAt ?? null,
    ...job.failure,
    deliveries: job.deliveries,
  };
}

export async function readJob(stores: JobStores, caller: Caller, jobId: string): Promise<JobAnswer> {
  const job = await ownJob(stores, caller, jobId);
  const summary = await summarize(stores, job);
  const json = hasEnded(job) ? await stores.bucket.getText(outcomeKey(job)) : undefined;
  if (json === undefined) return summary;
  const outcome = parseWithFreshLinks<JobOutcome>(json, caller.links, job.accountId);
  if ("failure" in outcome) return { ...summary, step_results: outcome.failure.step_results };
  return job.status === "completed" ? { ...summary, output: outcome.output } : summary;
}

export async function listJobs(
  stores: JobStores,
  { account }: Caller,
  cursor?: string,
): Promise<{ jobs: JobSummary[]; nextCursor?: string }> {
  if (cursor && !JOB_ID.test(cursor)) throw invalidRequest([{ path: "cursor", message: "must be a nextCursor" }]);
  const listing = { prefix: "job_", after: cursor, limit: PAGE_SIZE, newestFirst: true };
  const { items, last } = await stores.table.list<Job>(accountPartition(account.id), listing);
  const jobs = await Promise.all(items.map(async (job) => summarize(stores, await catchUp(stores, job))));
  return { jobs, nextCursor: last };
}

export async function cancelJob(stores: JobStores, caller: Caller, jobId: string): Promise<JobSummary> {
  const found = await ownJob(stores, caller, jobId);
  const job = found.status === "queued" ? await endJob(stores, found, { status: "cancelled" }) : found;
  if (job.status === "cancelled") return summarize(stores, job);
  throw new ApiError("in_progress", `Only a queued job can be cancelled, and this one is ${job.status}.`);
}
