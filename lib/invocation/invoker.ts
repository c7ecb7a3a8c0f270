import type { z } from "zod";
import { before, type Deadline, deadlineAt } from "../contract/deadline.ts";
import { ApiError, type Failure } from "../contract/errors.ts";
import type { Bucket } from "../storage/bucket.ts";
import { randomHex } from "../storage/ids.ts";
import { objectKey } from "../storage/layout.ts";
import type { NewObject } from "../storage/put-object.ts";
import type { Cancellation } from "./cancellation.ts";
import {
  fitsInInvocation,
  type Invocation,
  REPLY_GRACE_MS,
  reply,
  type Transport,
  type TransportCall,
} from "./envelope.ts";

export interface InvokerSettings {
  bucket: Bucket;
  accountId: string;
  requestId: string;
  deadline: Deadline;
  /** Stops the wait for a reply at once, without the grace that the deadline gets. */
  calledOff?: AbortSignal;
}

export interface InvokeOptions<Result> {
  progressPrefix?: string;
  seat?: number;
  /** Stops the worker, which replies with the steps that had run. */
  cancellation?: Cancellation;
  /** Drops the invocation, unless a worker has begun on it. */
  unwanted?: AbortSignal;
  /** Makes use of a result whose images were not all stored. Without it, the failure is thrown. */
  salvage?(result: Result, failure: Failure): Result;
}

/** One call's way to `browser` and `vision`. */
export interface Invoker {
  invoke<Result>(
    transport: Transport,
    task: unknown,
    schema: z.ZodType<Result>,
    options?: InvokeOptions<Result>,
  ): Promise<Result>;
  /** Stores something for a worker to read during this call, and answers with its presigned GET. */
  stage(object: NewObject): Promise<string>;
  /** Whether an image's id is one that this call's workers were told to use. */
  madeImage(id: string): boolean;
  madeFile(id: string): boolean;
  /** Removes what was staged or spilled, which can hold passwords. */
  cleanUp(): Promise<void>;
}

export function createInvoker({ bucket, accountId, requestId, deadline, calledOff }: InvokerSettings): Invoker {
  const callId = randomHex(8);
  const ownImage = new RegExp(`^img_${callId}\\d+x\\d+$`);
  const ownFile = new RegExp(`^file_${callId}\\d+x\\d+$`);
  const scratch = new Set<string>();
  let count = 0;

  async function stage(object: NewObject): Promise<string> {
    const key = objectKey("inbox", accountId, `${callId}-${count++}`);
    scratch.add(key);
    await bucket.put(key, object);
    return bucket.presign(key);
  }

  async function payloadOf(envelope: Omit<Invocation, "task">, task: unknown): Promise<string> {
    const whole = JSON.stringify({ ...envelope, task: { inline: task } });
    if (fitsInInvocation(whole)) return whole;
    return JSON.stringify({ ...envelope, task: { url: await stage({ body: JSON.stringify(task) }) } });
  }

  async function send(
    transport: Transport,
    payload: string,
    call: Pick<TransportCall, "unwanted" | "seat" | "cancelled">,
  ): Promise<string> {
    const replyDeadline = deadlineAt(deadline.at + REPLY_GRACE_MS, calledOff);
    try {
      return await before(replyDeadline, transport(payload, { accountId, deadline: replyDeadline, ...call }));
    } catch (error) {
      if (!(error instanceof ApiError && error.code === "timeout")) throw error;
      // Without step_results, a plain timeout would say that no step had run.
      const hint = "If the call had steps, some may have run. Check the site before you repeat it.";
      throw new ApiError("timeout", "The call ran out of time without reporting back: outcome unknown.", { hint });
    }
  }

  return {
    stage,
    madeImage: (id) => ownImage.test(id),
    madeFile: (id) => ownFile.test(id),
    cleanUp: async () => void (await Promise.all([...scratch].map(bucket.delete))),
    async invoke(transport, task, schema, { progressPrefix, salvage, cancellation, ...call } = {}) {
      const number = count++;
      const replyKey = objectKey("outbox", accountId, `${callId}-${number}`);
      const images = { keyPrefix: objectKey("images", accountId, ""), idPrefix: `img_${callId}${number}x` };
      const files = { keyPrefix: objectKey("files", accountId, ""), idPrefix: `file_${callId}${number}x` };
      const cancelUrl = cancellation?.markerKey && (await bucket.presign(cancellation.markerKey));
      const payload = await payloadOf(
        { v: 1, requestId, deadlineAt: deadline.at, images, files, replyKey, progressPrefix, cancelUrl },
        task,
      );
      deadline.signal.throwIfAborted();
      let answer = reply.parse(
        JSON.parse(await send(transport, payload, { ...call, cancelled: cancellation?.signal })),
      );
      if (answer.outcome === "stored") {
        scratch.add(replyKey);
        answer = reply.parse(JSON.parse((await bucket.getText(replyKey)) ?? "null"));
      }
      if (answer.outcome === "stored") throw new Error("A stored reply points to itself.");
      if (answer.outcome === "done") return schema.parse(answer.result);
      if (salvage && answer.result !== undefined) return salvage(schema.parse(answer.result), answer.failure);
      throw ApiError.from(answer.failure);
    },
  };
}
