import type { Hold } from "../accounts/meter.ts";
import type { Judgement } from "../contract/browsing/verify.ts";
import type { Failure } from "../contract/errors.ts";
import type { AnswerOf, RequestOf } from "../contract/operations.ts";
import type { Delivery, JobStatus, JobType } from "../contract/resources/jobs.ts";
import type { Warning } from "../contract/values.ts";
import type { Stores } from "../storage/bucket.ts";
import { accountPartition, objectKey } from "../storage/layout.ts";
import type { ItemKey, Table } from "../storage/table.ts";
import type { Queue } from "./queue.ts";

export interface JobId {
  accountId: string;
  jobId: string;
}

/** `queued` → `processing` → `completed` or `failed`, or `queued` → `cancelled` or `failed`: each a conditional write. */
export interface Job extends JobId {
  requestId: string;
  type: JobType;
  status: JobStatus;
  createdAt: string;
  completedAt?: string;
  stepsTotal: number;
  stepsDone?: number;
  timeoutSec: number;
  /** The public address that the job came in on. A function behind a queue cannot know it. */
  base: string;
  hold: Hold;
  remainingCalls: number;
  /** A job still queued at this time fails. */
  startBy: number;
  /** Who claimed it, and when it counts as abandoned. */
  runner?: string;
  leaseUntil?: number;
  /** Written before the browser is invoked. Without it, an abandoned job goes back to `queued`. */
  began?: true;
  workMs?: number;
  failure?: Pick<Failure, "code" | "error" | "hint">;
  judgement?: Pick<Judgement, "verdict" | "summary">;
  /** Set once all that follows its end has been done. */
  wrappedUp?: true;
  /** Removed once no attempt is left to make. */
  webhookUrl?: string;
  deliveries: Delivery[];
  deliverAfter: number;
  expiresAt: number;
}

/** In the bucket, because it is large and can hold passwords. */
export interface JobRequest {
  request: RequestOf<JobType>;
  warnings: Warning[];
}

/** In the bucket, and written before the job's status, so that a crash in between loses nothing. */
export type JobOutcome = ({ output: AnswerOf<JobType> } | { failure: Failure }) & { workMs: number };

export interface JobStores extends Stores {
  jobQueue: Queue;
  webhookQueue: Queue;
}

export const JOB_ID = /^job_[\da-z]{25}$/;

export const jobItem = ({ accountId, jobId }: JobId): ItemKey => ({ pk: accountPartition(accountId), sk: jobId });
export const requestKey = ({ accountId, jobId }: JobId): string => objectKey("requests", accountId, jobId);
export const outcomeKey = ({ accountId, jobId, runner }: Job): string =>
  objectKey("outputs", accountId, `${jobId}-${runner}`);
export const progressPrefix = ({ accountId, jobId }: JobId): string => objectKey("progress", accountId, `${jobId}/`);
export const statusUrl = (base: string, jobId: string): string => `${base}/api/v1/jobs/${jobId}`;

export const findJob = (table: Table, id: JobId): Promise<Job | undefined> => table.get<Job>(jobItem(id));
export const hasEnded = ({ status }: Job): boolean => status !== "queued" && status !== "processing";

export async function stepsDoneSoFar({ bucket }: Stores, job: Job): Promise<number> {
  const prefix = progressPrefix(job);
  const reported = (await bucket.list(prefix)).map((key) => Number.parseInt(key.slice(prefix.length), 10) || 0);
  return Math.min(job.stepsTotal, Math.max(0, ...reported));
}
