import { z } from "zod";
import { stepResult } from "../contract/browsing/sequence.ts";
import type { Deadline } from "../contract/deadline.ts";
import { ERROR_STATUS, type ErrorCode } from "../contract/errors.ts";
import { LIMITS } from "../contract/limits.ts";

/** The event of the `browser` and `vision` functions. The caller chooses every key that they may write. */
export interface Invocation<Task = unknown> {
  v: 1;
  requestId: string;
  /** Milliseconds since the epoch. */
  deadlineAt: number;
  /** An image's id is `idPrefix` and a number; its key is `keyPrefix` and its id. */
  images: { keyPrefix: string; idPrefix: string };
  /** The same for downloaded files. */
  files: { keyPrefix: string; idPrefix: string };
  /** Where a reply goes that is too large to return. */
  replyKey: string;
  /** Given for a job. Each report is an empty object under it, named `<done>-<total>`. */
  progressPrefix?: string;
  /** A presigned GET that begins to answer 200 when the call is cancelled. */
  cancelUrl?: string;
  /** The task itself, or a presigned GET of its JSON. */
  task: { inline: Task } | { url: string };
}

const failure = z.object({
  code: z.enum(Object.keys(ERROR_STATUS) as ErrorCode[]),
  error: z.string(),
  hint: z.string().optional(),
  issues: z.array(z.object({ path: z.string(), message: z.string() })).optional(),
  step_results: z.array(stepResult).optional(),
  retryAfterSec: z.int().optional(),
});

export const reply = z.discriminatedUnion("outcome", [
  z.object({ outcome: z.literal("done"), result: z.unknown() }),
  /** With a `result`, the work itself ended, but an image that it names was not stored. */
  z.object({ outcome: z.literal("failed"), failure, result: z.unknown().optional() }),
  z.object({ outcome: z.literal("stored") }),
]);
export type Reply = z.infer<typeof reply>;

/** Lambda's bound, less room for the envelope round a task. */
export const fitsInInvocation = (json: string): boolean => Buffer.byteLength(json) <= LIMITS.invocationBytes - 16_384;

/** A worker stops by itself at the deadline. This is how much longer its reply is waited for. */
export const REPLY_GRACE_MS = 4000;

/**
 * Carries an invocation's JSON to a worker, once, and brings back the reply's. It throws `busy` only if the worker
 * never began. The deadline includes the grace.
 */
export type Transport = (payload: string, call: TransportCall) => Promise<string>;

export interface TransportCall {
  accountId: string;
  /** Given for a live session, whose calls must all reach the worker that has its page. */
  seat?: number;
  deadline: Deadline;
  /** Ends a wait for a free worker, with `busy`. It does nothing to a worker that has begun. */
  unwanted?: AbortSignal;
  /** Stops a worker in this process, which still replies. */
  cancelled?: AbortSignal;
}
