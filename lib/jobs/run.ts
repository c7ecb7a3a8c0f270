import { findAccount } from "../accounts/accounts.ts";
import { type Caller, outcomeUnknown, type Runtime, toApiError } from "../calls/runtime.ts";
import { withServices } from "../calls/services.ts";
import { OUT_OF_TIME_HINT } from "../contract/deadline.ts";
import { ApiError, type Failure } from "../contract/errors.ts";
import { runOperation } from "../operations/index.ts";
import { createLinks } from "../storage/links.ts";
import { type Claim, claimJob } from "./claim.ts";
import type { Consumer } from "./consumer.ts";
import { catchUp, endingOf, endJob, failedWith, neverStarted } from "./ending.ts";
import {
  findJob,
  hasEnded,
  type Job,
  type JobOutcome,
  type JobRequest,
  type JobStores,
  outcomeKey,
  progressPrefix,
  requestKey,
} from "./job.ts";
import { QUEUES } from "./queue.ts";

export type JobRuntime = Runtime & JobStores;

/** A job gives up while its message still has the receives to see it end. */
const LAST_START = QUEUES.jobs.maxReceives - 10;

/** A message is done with only when its job has ended and been wrapped up. */
export function jobRunner(runtime: JobRuntime): Consumer {
  return async (message, receives) => {
    const found = await findJob(runtime.table, message);
    if (!found) return "done";
    let job = await catchUp(runtime, found);
    if (job.status === "queued")
      job = receives > LAST_START ? await endJob(runtime, job, neverStarted()) : await start(runtime, job);
    if (hasEnded(job)) return "done";
    if (job.status === "queued") return { againInSec: Math.min(2 * receives, 120) };
    return { againInSec: ((job.leaseUntil ?? 0) - Date.now()) / 1000 + 1 };
  };
}

async function start(runtime: JobRuntime, queued: Job): Promise<Job> {
  const { table, bucket, telemetry } = runtime;
  const [json, account, linkKeys] = await Promise.all([
    bucket.getText(requestKey(queued)),
    findAccount(table, queued.accountId),
    runtime.linkKeys(),
  ]);
  if (json === undefined) return endJob(runtime, queued, neverStarted());
  if (!account) return endJob(runtime, queued, failedWith(new ApiError("invalid_key", "The job's key was revoked.")));
  const claim = await claimJob(table, queued);
  if (!claim) return queued;

  const { job } = claim;
  const { requestId, jobId, accountId } = job;
  const outcome = await work(
    runtime,
    { account, links: createLinks(job.base, linkKeys), requestId },
    claim,
    JSON.parse(json),
  );
  if (outcome === "not now") {
    await claim.giveBack();
    return queued;
  }
  const ending = endingOf(outcome);
  telemetry.record("job", { requestId, jobId, accountId, code: ending.failure?.code, durationMs: outcome.workMs });
  await bucket.put(outcomeKey(job), { body: JSON.stringify(outcome) });
  return endJob(runtime, job, ending);
}

async function work(
  runtime: JobRuntime,
  caller: Caller,
  { job, deadlineAt, begin }: Claim,
  { request, warnings }: JobRequest,
): Promise<JobOutcome | "not now"> {
  const startedAt = Date.now();
  let began = false;
  async function beforeSteps(): Promise<void> {
    began = await begin().catch((error) => {
      runtime.telemetry.fault("A job's start was not recorded", error, { requestId: job.requestId });
      return false;
    });
    if (!began) throw new ApiError("busy", "The job could not begin.");
  }
  const terms = { deadlineAt, remainingCalls: job.remainingCalls, progressPrefix: progressPrefix(job), beforeSteps };
  try {
    const output = await withServices(runtime, caller, terms, (services) => runOperation(job.type, request, services));
    return { output: { ...output, warnings: [...warnings, ...output.warnings] }, workMs: Date.now() - startedAt };
  } catch (error) {
    const stopped = runtime.stopping?.aborted;
    if (stopped && !began) return "not now";
    const cause = stopped ? outcomeUnknown("job") : toApiError(error, runtime.telemetry, job.requestId);
    const mustWait = !cause.details.step_results && (cause.code === "busy" || cause.code === "in_progress");
    return mustWait ? "not now" : { failure: asJobFailure(cause), workMs: Date.now() - startedAt };
  }
}

/** The usual advice on a timeout is to run the call as a job. */
function asJobFailure(error: ApiError): Failure {
  const failure = error.toFailure();
  if (failure.hint !== OUT_OF_TIME_HINT) return failure;
  return { ...failure, hint: "Ask for less in one job, or raise totalTimeoutSec, up to your plan's longest job." };
}
