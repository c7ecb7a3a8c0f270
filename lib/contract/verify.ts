import { z } from "zod";
import { mask } from "./capture.ts";
import { comparison, region } from "./diff.ts";
import { evidence } from "./evidence.ts";
import { expectation, expectations } from "./expectations.ts";
import { pageElement } from "./inspect.ts";
import { LIMITS } from "./limits.ts";
import { hasSource, jobFields, pageFields } from "./page-options.ts";
import { checkStart, stepResult } from "./sequence.ts";
import { steps } from "./steps.ts";
import { answerFields, anyBox, imageInput, imageReference } from "./values.ts";

/** Strict at every depth: a typo must never produce a pass. */
const verifyFields = z.strictObject({
  setup: steps.default([]).describe("Steps that lead up to the action."),
  steps: steps.default([]).describe("The action to judge."),
  expect: expectations.default([]).describe("What must hold afterwards."),
  expected: z
    .string()
    .trim()
    .min(1)
    .max(2000)
    .optional()
    .describe("The outcome in words, for a vision model's question."),
  timeoutSec: z.number().min(0).max(LIMITS.jobSec).default(5).describe("The longest wait after the steps."),
  mask,
  inlineImages: z.boolean().optional(),
  evidence: z.boolean().optional().describe("Add all that the verdict was made from."),
  before: imageInput.optional().describe("With after, in place of a page: judge an action done elsewhere."),
  after: imageInput.optional(),
  ...pageFields,
  ...jobFields,
});
export type VerifyRequest = z.output<typeof verifyFields>;

export const verifyRequest = verifyFields.superRefine((request, context) => {
  if ((request.before ?? request.after) === undefined)
    checkStart(request, request.setup[0] ?? request.steps[0], context);
  else checkImageForm(request, context);
});

function checkImageForm(request: VerifyRequest, context: z.RefinementCtx): void {
  const refuse = (path: PropertyKey[], message: string) => context.addIssue({ code: "custom", path, message });
  for (const side of ["before", "after"] as const) if (!request[side]) refuse([side], "give both before and after");
  if (hasSource(request)) refuse(["before"], "give before and after, or a page, not both");
  for (const list of ["setup", "steps", "mask"] as const)
    if (request[list]?.length) refuse([list], "needs a page, not images");
  for (const [index, item] of request.expect.entries()) {
    if (!["text", "changed", "looksLike"].includes(item.type))
      refuse(["expect", index, "type"], "images can be judged only by text, changed and looksLike");
    if ("within" in item && item.within) refuse(["expect", index, "within"], "needs a page, not images");
  }
}

export const check = z.object({
  expectation,
  passed: z.boolean(),
  actual: z.string().describe("What was found."),
  heldBefore: z.boolean(),
  transient: z.boolean().optional().describe("It held in a message that came and went."),
  regions: z.array(anyBox),
  image: imageReference.optional().describe("For looksLike: the diff."),
});
export type Check = z.infer<typeof check>;

export const problem = z.object({
  code: z.enum([
    "step_failed",
    "no_effect",
    "error_message",
    "validation_error",
    "request_failed",
    "page_error",
    "http_error",
    "unexpected_dialog",
    "challenge",
    "not_settled",
  ]),
  message: z.string(),
  selector: z.string().optional(),
});
export type Problem = z.infer<typeof problem>;

const fromTo = z.object({ from: z.string(), to: z.string() }).optional();

export const changes = z.object({
  url: fromTo,
  title: fromTo,
  textAdded: z.array(z.string()),
  textRemoved: z.array(z.string()),
  identical: z.boolean(),
  ssim: z.number(),
  changedFraction: z.number(),
  regions: z.array(region.extend({ selector: z.string().optional(), textBefore: z.string(), textAfter: z.string() })),
});
export type Changes = z.infer<typeof changes>;

export const judgement = z.object({
  verdict: z.enum(["pass", "fail", "uncertain"]),
  next: z.enum(["done", "retry", "escalate"]).describe("retry only where nothing can have been submitted."),
  summary: z.string(),
  checks: z.array(check),
  problems: z.array(problem),
  changes,
  settled: z.boolean(),
});
export type Judgement = z.infer<typeof judgement>;

/** All that a verdict is made from. It can be saved, and judged again. */
export const verdictCase = evidence.extend({
  expect: expectations,
  mask,
  /** The before image against the after image. */
  comparison,
  /** The step that stopped the others, if one did. */
  failedStep: stepResult.optional(),
});
export type Case = z.infer<typeof verdictCase>;

export const verifyAnswer = judgement.extend({
  step_results: z.array(stepResult),
  images: z.object({ before: imageReference, after: imageReference, highlighted: imageReference }),
  reportUrl: z.string(),
  question: z.string().optional().describe("With expected: a prompt for the caller's vision model."),
  elements: z.array(pageElement).optional(),
  evidence: z
    .looseObject({ version: z.int() })
    .optional()
    .describe("With evidence: all that the verdict was made from. Its other fields depend on its version."),
  ...answerFields,
});
export type VerifyAnswer = z.infer<typeof verifyAnswer>;

/** What the report page shows. Its images' links are signed afresh each time it is read. */
export type Report = Omit<VerifyAnswer, "reportUrl" | "question" | "elements" | "evidence">;
