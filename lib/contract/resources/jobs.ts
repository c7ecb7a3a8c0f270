import { z } from "zod";
import { sequenceAnswer, stepResult } from "../browsing/sequence.ts";
import { judgement, verifyAnswer } from "../browsing/verify.ts";
import { auditAnswer } from "../diagnosis/audit.ts";
import { sweepAnswer } from "../diagnosis/sweep.ts";
import { ERROR_STATUS, type ErrorCode } from "../errors.ts";
import { warning } from "../values.ts";
import { nextCursor } from "./accounts.ts";

export const jobType = z.enum(["sequence", "verify", "sweep", "audit"]);
export type JobType = z.infer<typeof jobType>;

export const jobStatus = z.enum(["queued", "processing", "completed", "failed", "cancelled"]);
export type JobStatus = z.infer<typeof jobStatus>;

export const acceptedJob = z.object({
  job_id: z.string(),
  status: z.literal("queued"),
  status_url: z.string(),
  warnings: z.array(warning),
});
export type AcceptedJob = z.infer<typeof acceptedJob>;

export const delivery = z.object({
  attempt: z.number(),
  at: z.string(),
  delivered: z.boolean(),
  status: z.number().optional().describe("The receiver's HTTP status, if it answered."),
  error: z.string().optional(),
  durationMs: z.number(),
  nextAttemptAt: z.string().optional().describe("Absent on the last attempt."),
});
export type Delivery = z.infer<typeof delivery>;

export const jobSummary = z.object({
  id: z.string(),
  type: jobType,
  status: jobStatus,
  progress: z.object({ done: z.number(), total: z.number() }),
  created_at: z.string(),
  completed_at: z.string().nullable(),
  error: z.string().optional(),
  code: z.enum(Object.keys(ERROR_STATUS) as ErrorCode[]).optional(),
  hint: z.string().optional(),
  deliveries: z.array(delivery),
});
export type JobSummary = z.infer<typeof jobSummary>;

export const jobAnswer = jobSummary.extend({
  output: z
    .union([sequenceAnswer, verifyAnswer, sweepAnswer, auditAnswer])
    .optional()
    .describe("The answer a synchronous call would give."),
  step_results: z.array(stepResult).optional().describe("For a job that failed after a step ran."),
});
export type JobAnswer = z.infer<typeof jobAnswer>;

export const jobList = z.object({ jobs: z.array(jobSummary), nextCursor });

export const webhookEvent = z.object({
  type: z.enum(["job.completed", "job.failed"]),
  timestamp: z.string(),
  data: z.object({
    id: z.string(),
    status: jobStatus,
    status_url: z.string(),
    verdict: judgement.shape.verdict.optional(),
    summary: z.string().optional(),
    error: z.string().optional(),
  }),
});
export type WebhookEvent = z.infer<typeof webhookEvent>;
