import { closeHold } from "../accounts/meter.ts";
import { outcomeUnknown } from "../calls/runtime.ts";
import { ApiError } from "../contract/errors.ts";
import { EXISTS } from "../storage/table.ts";
import {
  findJob,
  hasEnded,
  type Job,
  type JobOutcome,
  type JobStores,
  jobItem,
  outcomeKey,
  requestKey,
  stepsDoneSoFar,
} from "./job.ts";

type Ending = Pick<Job, "status" | "failure" | "judgement" | "stepsDone" | "workMs">;

const TEXT_LIMIT = 2000;

/**
 * Moves a job from the state it was read in to its end, and answers with the job as it now is. Of several who try,
 * one wins.
 */
export async function endJob(stores: JobStores, job: Job, ending: Ending): Promise<Job> {
  const changes = Object.entries({ ...ending, completedAt: new Date().toISOString() });
  const ended = await stores.table.update<Job>(jobItem(job), {
    set: changes.filter(([, value]) => value !== undefined).map(([name]) => `#${name} = :${name}`),
    remove: ending.status === "cancelled" ? ["#webhookUrl"] : [],
    when: job.status === "queued" ? "#status = :from" : "#status = :from AND #runner = :runner",
    values: { ...Object.fromEntries(changes), from: job.status, runner: job.runner },
  });
  return wrapUp(stores, ended ?? (await findJob(stores.table, job)) ?? job);
}

export function endingOf(outcome: JobOutcome): Ending {
  const { workMs } = outcome;
  const ended = "output" in outcome ? outcome.output : outcome.failure;
  const steps = "step_results" in ended ? ended.step_results : undefined;
  const stepsDone = steps?.filter(({ status }) => status !== "skipped").length;
  if ("failure" in outcome) {
    const { code, error, hint } = outcome.failure;
    return { status: "failed", stepsDone, workMs, failure: { code, error: error.slice(0, TEXT_LIMIT), hint } };
  }
  const { output } = outcome;
  const judgement =
    "verdict" in output ? { verdict: output.verdict, summary: output.summary.slice(0, TEXT_LIMIT) } : undefined;
  return { status: "completed", stepsDone, workMs, judgement };
}

export const failedWith = (error: ApiError): Ending => endingOf({ failure: error.toFailure(), workMs: 0 });

export const neverStarted = (): Ending =>
  failedWith(
    new ApiError("busy", "The job could not be started, and none of its steps ran.", { hint: "Submit it again." }),
  );

/** Does for a job whatever a crash left undone. Both the queue and every reader call it, so none stays stuck. */
export async function catchUp(stores: JobStores, job: Job): Promise<Job> {
  if (job.status === "queued" && job.startBy < Date.now()) return endJob(stores, job, neverStarted());
  if (job.status !== "processing" || (job.leaseUntil ?? 0) >= Date.now()) return wrapUp(stores, job);
  const outcome = await stores.bucket.getText(outcomeKey(job));
  if (outcome !== undefined) return endJob(stores, job, endingOf(JSON.parse(outcome)));
  if (job.began)
    return endJob(stores, job, { ...failedWith(outcomeUnknown("job")), stepsDone: await stepsDoneSoFar(stores, job) });
  const requeued = await stores.table.update<Job>(jobItem(job), {
    set: ["#status = :queued"],
    when: "#status = :status AND #runner = :runner AND attribute_not_exists(#began)",
    values: { ...job, queued: "queued" },
  });
  return requeued ?? job;
}

/** Each part is safe to repeat, and the mark comes last. */
async function wrapUp({ table, bucket, webhookQueue }: JobStores, job: Job): Promise<Job> {
  if (!hasEnded(job) || job.wrappedUp) return job;
  const charge = { charged: job.status === "completed", workMs: job.workMs ?? 0 };
  await Promise.all([closeHold(table, job.hold, charge), bucket.delete(requestKey(job))]);
  if (job.webhookUrl !== undefined) await webhookQueue.send(job);
  await table.update(jobItem(job), { set: ["#wrappedUp = :yes"], when: EXISTS, values: { yes: true } });
  return job;
}
