import { OPERATOR_ID } from "../accounts/accounts.ts";
import type { Usage } from "../accounts/meter.ts";
import { once, type Repeatable } from "../calls/idempotency.ts";
import { metered, vetted } from "../calls/metered.ts";
import { type Caller, withIdempotencyKey } from "../calls/runtime.ts";
import type { SweepRequest } from "../contract/diagnosis/sweep.ts";
import { ApiError } from "../contract/errors.ts";
import { LIMITS } from "../contract/limits.ts";
import { parseRequest } from "../contract/loose.ts";
import { type AnswerOf, OPERATIONS, type OperationName, type RequestOf } from "../contract/operations.ts";
import type { AcceptedJob, JobType } from "../contract/resources/jobs.ts";
import type { EgressGuard } from "../egress/guard.ts";
import type { JobRuntime } from "../jobs/run.ts";
import { submitJob } from "../jobs/submit.ts";
import { withPages } from "../operations/diagnosis/sweep.ts";
import { runOperation } from "../operations/index.ts";
import { sortableId } from "../storage/ids.ts";
import { sweepStore } from "../storage/sweeps.ts";
import { termsOf } from "./terms.ts";

export interface PerformOptions {
  idempotencyKey?: string;
  /** Caps a synchronous call below the usual 60 s. */
  longestSec?: number;
  /** False for an MCP tool that clients run without asking anybody. */
  mayAct?: boolean;
}

export interface Performed<Answer> {
  answer: Answer;
  /** As the call was counted. Absent if it was not. */
  usage?: Usage;
  replayed?: boolean;
}

/** From a request as it was written to its answer: parsed, held to the plan, metered, and run or queued. */
export async function perform<Name extends OperationName>(
  runtime: JobRuntime,
  caller: Caller,
  name: Name,
  input: unknown,
  { idempotencyKey, longestSec = LIMITS.syncCallSec, mayAct = true }: PerformOptions = {},
): Promise<Performed<AnswerOf<Name> | AcceptedJob> & { request: RequestOf<Name> }> {
  const { request, warnings, isJob, stepsTotal, timeoutSec, acts, cost } = await vetted(runtime, caller, async () => {
    const { request: parsed, warnings } = parseRequest(OPERATIONS[name].request, input);
    const sweeps = sweepStore(runtime.bucket, caller.links, caller.account.id);
    const request = name === "sweep" ? await withPages(parsed as SweepRequest, sweeps) : parsed;
    if ("headed" in request && request.headed && !(caller.account.id === OPERATOR_ID && runtime.livePages?.mayAttach))
      throw new ApiError("forbidden", "headed: is only for the operator's key, on a service that runs on one machine.");
    return { request: request as RequestOf<Name>, warnings, ...termsOf(request, caller.account, mayAct) };
  });

  async function run(): Promise<Performed<AnswerOf<Name>>> {
    return metered(
      runtime,
      withIdempotencyKey(caller, idempotencyKey),
      Math.min(timeoutSec, longestSec),
      async (services) => {
        const answer = await runOperation(name, request, services);
        return { ...answer, warnings: [...warnings, ...answer.warnings] };
      },
      cost,
    );
  }

  async function queue(token: string): Promise<Performed<AcceptedJob>> {
    const job = { type: name as JobType, request: request as RequestOf<JobType>, warnings };
    await vetted(runtime, caller, () => checkWebhook(runtime.guard, job.request.webhookUrl));
    runtime.requireRoom?.();
    return submitJob(runtime, caller, { ...job, jobId: `job_${token}`, stepsTotal, timeoutSec, cost });
  }

  const repeatable = idempotencyKey && {
    key: idempotencyKey,
    request: JSON.stringify([name, request], inKeyOrder),
    timeoutSec: isJob ? 5 : timeoutSec,
    harmless: isJob || !acts,
  };
  const work = isJob ? queue : run;
  return {
    request,
    ...(await atMostOnce<AnswerOf<Name> | AcceptedJob>(runtime, caller, repeatable || undefined, work)),
  };
}

export async function atMostOnce<Answer>(
  runtime: JobRuntime,
  caller: Caller,
  repeatable: Repeatable | undefined,
  work: (token: string) => Promise<Performed<Answer>>,
): Promise<Performed<Answer>> {
  if (!repeatable) return work(sortableId());
  let usage: Usage | undefined;
  const done = await once(runtime, caller, repeatable, async (token) => {
    const performed = await work(token);
    usage = performed.usage;
    return performed.answer;
  });
  return { ...done, usage };
}

/** Only an address that may never be reached is refused. One that does not resolve yet has a day of retries. */
async function checkWebhook(guard: EgressGuard, url: string | undefined): Promise<void> {
  try {
    if (url !== undefined) await guard.check(url);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (error.code === "blocked_address") throw new ApiError(error.code, `webhookUrl: ${error.message}`, error.details);
  }
}

/** Parsing puts known fields in order, but not the keys of a map such as `headers`. */
function inKeyOrder(_: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
