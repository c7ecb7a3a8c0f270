import { setTimeout as sleep } from "node:timers/promises";
import { DeleteMessageCommand, type Message, ReceiveMessageCommand, type SQSClient } from "@aws-sdk/client-sqs";
import type { SQSRecord } from "aws-lambda";
import type { Telemetry } from "../contract/workers/telemetry.ts";
import type { QueueHandler } from "../jobs/consumer.ts";

export interface Polling {
  sqs: SQSClient;
  queueUrl: string;
  handler: QueueHandler;
  /** How many messages may be in hand at once. */
  atOnce: number;
  /** In place of the queue's own. */
  visibilitySec?: number;
  telemetry: Telemetry;
  stop: AbortSignal;
}

/** Does what Lambda's event source mapping does. Resolves once it was stopped and every message in hand is dealt with. */
export async function poll({
  sqs,
  queueUrl: QueueUrl,
  handler,
  atOnce,
  visibilitySec,
  telemetry,
  stop,
}: Polling): Promise<void> {
  const inHand = new Set<Promise<unknown>>();

  async function handle({ MessageId, ReceiptHandle, Body, Attributes }: Message): Promise<void> {
    const record = { messageId: MessageId, receiptHandle: ReceiptHandle, body: Body, attributes: Attributes };
    const { batchItemFailures } = await handler({ Records: [record as SQSRecord] });
    if (batchItemFailures.length === 0) await sqs.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle }));
  }

  while (!stop.aborted) {
    if (inHand.size >= atOnce) {
      await Promise.race(inHand);
      continue;
    }
    const receive = new ReceiveMessageCommand({
      QueueUrl,
      MaxNumberOfMessages: Math.min(10, atOnce - inHand.size),
      WaitTimeSeconds: 20,
      VisibilityTimeout: visibilitySec,
      MessageSystemAttributeNames: ["ApproximateReceiveCount"],
    });
    try {
      for (const message of (await sqs.send(receive, { abortSignal: stop })).Messages ?? []) {
        const handling: Promise<unknown> = handle(message)
          .catch((error) =>
            telemetry.fault("A message was neither deleted nor postponed", error, { messageId: message.MessageId }),
          )
          .finally(() => inHand.delete(handling));
        inHand.add(handling);
      }
    } catch (error) {
      if (stop.aborted) break;
      telemetry.fault("A queue could not be read", error);
      await sleep(1000);
    }
  }
  await Promise.all(inHand);
}
