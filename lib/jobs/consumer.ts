import { BatchProcessor, EventType, processPartialResponse } from "@aws-lambda-powertools/batch";
import type { SQSBatchResponse, SQSEvent, SQSRecord } from "aws-lambda";
import type { Telemetry } from "../contract/workers/telemetry.ts";
import { type JobMessage, jobMessage, type Queue } from "./queue.ts";

/** `receives` counts this one. A consumer never feeds its own queue: Lambda would take that for a loop. */
export type Consumer = (message: JobMessage, receives: number) => Promise<"done" | { againInSec: number }>;

export type QueueHandler = (event: SQSEvent) => Promise<SQSBatchResponse>;

/** The messages of a batch are handled side by side, so a slow one holds up no other. */
export function queueHandler(consumer: Consumer, queue: Queue, telemetry: Telemetry): QueueHandler {
  async function handle({ body, receiptHandle, attributes, messageId }: SQSRecord): Promise<void> {
    const receives = Number(attributes.ApproximateReceiveCount);
    let message: JobMessage | undefined;
    let next: Awaited<ReturnType<Consumer>>;
    try {
      message = jobMessage.parse(JSON.parse(body));
      next = await consumer(message, receives);
    } catch (error) {
      telemetry.fault("A message will be tried again", error, { messageId, ...message });
      next = { againInSec: Math.min(receives ** 2, 300) };
    }
    if (next === "done") return;
    await queue.postpone(receiptHandle, next.againInSec);
    throw new Error("Postponed. Reported as a failure, which is what keeps a message on its queue.");
  }
  return (event) =>
    processPartialResponse(event, handle, new BatchProcessor(EventType.SQS), { throwOnFullBatchFailure: false });
}
