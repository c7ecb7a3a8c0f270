import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { type Consumer, queueHandler } from "../jobs/consumer.ts";
import { type JobRuntime, jobRunner } from "../jobs/run.ts";
import { type WebhookRuntime, webhookSender } from "../jobs/webhooks.ts";
import type { DiskSpace } from "./disk-space.ts";
import { createGate } from "./gate.ts";
import { poll } from "./poller.ts";
import type { Clients, QueueUrls } from "./resources.ts";
import type { StandIns } from "./stand-ins.ts";
import { sweep } from "./upkeep.ts";

const SWEEP_EVERY_MS = 3_600_000;
const DISK_CHECK_EVERY_MS = 1000;
const JOBS_IN_HAND = 2000;
const LONGEST_VISIBILITY_SEC = 43_000;

export interface Background {
  runtime: JobRuntime & WebhookRuntime;
  clients: Clients;
  queues: QueueUrls;
  standIns: StandIns;
  disk: DiskSpace;
  stop: AbortSignal;
}

/** What AWS does by itself: feeds the queues to their functions, and removes what has expired. Resolves once stopped. */
export async function runBackground(background: Background): Promise<void> {
  await Promise.all([runJobs(background), runWebhooks(background), runSweeps(background), watchDisk(background)]);
}

/** fauxqs has no fair queues, so jobs are taken at once and wait their turn here, where it is fair between accounts. */
async function runJobs({ runtime, clients: { sqs }, queues, disk, stop }: Background): Promise<void> {
  const { jobQueue, telemetry } = runtime;
  const queueUrl = queues.jobs.url;
  const gate = createGate({ slots: Math.max(2, availableParallelism()), spareSlots: 2, waiting: JOBS_IN_HAND });
  const run = jobRunner(runtime);
  const runWithRoom: Consumer = async (message, receives) => {
    while (!disk.hasRoom()) await sleep(DISK_CHECK_EVERY_MS, undefined, { signal: stop });
    return run(message, receives);
  };
  const inTurn: Consumer = (message, receives) =>
    gate(message.accountId, AbortSignal.any([stop]), () => runWithRoom(message, receives)).catch((error) => {
      if (!stop.aborted) throw error;
      return { againInSec: 1 };
    });
  const handler = queueHandler(inTurn, jobQueue, telemetry);
  await poll({ sqs, queueUrl, handler, atOnce: JOBS_IN_HAND, visibilitySec: LONGEST_VISIBILITY_SEC, telemetry, stop });
}

function runWebhooks({ runtime, clients: { sqs }, queues, stop }: Background): Promise<void> {
  const { webhookQueue, telemetry } = runtime;
  const handler = queueHandler(webhookSender(runtime), webhookQueue, telemetry);
  return poll({ sqs, queueUrl: queues.webhooks.url, handler, atOnce: 500, visibilitySec: 25, telemetry, stop });
}

/** Logs that the disk has filled up. A message may be stranded meanwhile, so afterwards every job is offered again. */
async function watchDisk({ runtime: { jobQueue, telemetry }, standIns, disk, stop }: Background): Promise<void> {
  let wasFull = false;
  while (!stop.aborted) {
    try {
      const isFull = !disk.hasRoom();
      if (isFull && !wasFull) telemetry.fault("Calls are refused, and jobs wait", "The data folder's disk is full.");
      if (wasFull && !isFull) for (const receipt of standIns.inFlight("jobs")) await jobQueue.postpone(receipt, 1);
      wasFull = isFull;
    } catch (error) {
      telemetry.fault("The data folder's disk could not be watched", error);
    }
    await sleep(DISK_CHECK_EVERY_MS, undefined, { signal: stop }).catch(() => "stopped");
  }
}

async function runSweeps({ runtime, clients, queues, stop }: Background): Promise<void> {
  while (!stop.aborted) {
    await sweep(clients, runtime, queues, stop).catch((error) => runtime.telemetry.fault("A sweep failed", error));
    await sleep(SWEEP_EVERY_MS, undefined, { signal: stop }).catch(() => "stopped");
  }
}
