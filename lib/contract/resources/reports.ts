import { z } from "zod";
import { judgement, problem, verifyAnswer } from "../browsing/verify.ts";

export const REPORT_ID = /^rep_[\da-z]{16,25}$/;

const timelineEvent = z.object({
  kind: z.enum(["request", "navigation", "message", "dialog", "download", "exception"]),
  at: z.number().optional().describe("Milliseconds after the timeline's start."),
  text: z.string(),
  detail: z.string().optional().describe("How a request ended, or where a message appeared."),
  status: z.number().optional(),
  state: judgement.shape.requests.element.shape.state,
  ms: z.number().optional().describe("How long a request took."),
  failed: z.boolean().optional(),
  gone: z.boolean().optional().describe("The message had gone by the end."),
});
export type TimelineEvent = z.infer<typeof timelineEvent>;

const timelineStep = z.object({
  action: z.string().optional().describe("Absent for what the page did with no step to cause it."),
  phase: z.enum(["setup", "steps"]).optional(),
  status: z.enum(["ok", "error", "skipped"]).optional(),
  at: z.number().optional(),
  target: z.string().optional().describe("The step's selector, address or key. Never what it typed."),
  label: z.string().optional().describe("What its element is called."),
  error: z.string().optional(),
  events: z.array(timelineEvent),
  omitted: z.number().optional().describe("How many more events there were."),
});
export type TimelineStep = z.infer<typeof timelineStep>;

/** A verdict and its story. What version 0.1.0 did not store is optional. */
export const report = verifyAnswer
  .omit({ reportId: true, reportUrl: true, outline: true, question: true, elements: true, evidence: true })
  .extend({
    created_at: z.string().optional(),
    url: z.string().optional().describe("Where the steps began, without its query."),
    session_id: z.string().optional().describe("The live session that the call was made in."),
    verdict: judgement.shape.verdict.optional().describe("Absent for an /act with no expectations."),
    next: judgement.shape.next.optional(),
    outcome: judgement.shape.outcome.optional(),
    images: verifyAnswer.shape.images.optional().describe("Absent if /act took no screenshots."),
    problems: z.array(problem.partial({ rule: true, strength: true })),
    timeline: z.array(timelineStep),
  });
export type Report = z.infer<typeof report>;

export const reportAnswer = report.extend({ id: z.string(), reportUrl: z.string() });

export const reportEntry = reportAnswer
  .pick({ id: true, url: true, verdict: true, outcome: true, summary: true, session_id: true, reportUrl: true })
  .extend({ created_at: z.string(), steps: z.string().describe("What was done, in a line.") });
export type ReportEntry = z.infer<typeof reportEntry>;

export const LISTED_VERDICTS = [...judgement.shape.verdict.options, "none"] as const;

export const reportQuery = z.object({
  verdict: z.enum(LISTED_VERDICTS).optional().describe("none lists the steps that have only an outcome."),
  session_id: z
    .string()
    .trim()
    .regex(/^ses_\w{1,50}$/, "must be a session's id")
    .optional()
    .describe("Only this live session's."),
  limit: z.int().min(1).max(100).optional().describe("50 unless given."),
  cursor: z.string().trim().regex(REPORT_ID, "must be the cursor of the page before").optional(),
});
export type ReportQuery = z.output<typeof reportQuery>;

export const reportList = z.object({
  reports: z.array(reportEntry),
  cursor: z.string().optional().describe("Present when there are more."),
});
export type ReportList = z.infer<typeof reportList>;
