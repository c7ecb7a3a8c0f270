import { z } from "zod";
import { codePlace } from "../diagnosis/problems.ts";
import { evidence, recheckEvidence } from "../evidence.ts";
import { LIMITS } from "../limits.ts";
import { answerFields, anyBox, imageInput, imageReference, isHttpUrl, urlText } from "../values.ts";
import { mask } from "./capture.ts";
import { comparison, region } from "./diff.ts";
import { type Expectation, expectation, expectations } from "./expectations.ts";
import { pageElement } from "./inspect.ts";
import { observeFields } from "./observe.ts";
import { hasSource, jobFields, pageFields } from "./page-options.ts";
import { RULE_IDS } from "./rule-ids.ts";
import { checkStart, record, recording, stepResult } from "./sequence.ts";
import { steps } from "./steps.ts";

const allowance = z
  .strictObject({
    url: z.string().trim().min(1).max(8192).optional().describe("A request's path or whole URL; * is a wildcard."),
    text: z.string().trim().min(1).max(2000).optional().describe("Words in the problem's message."),
    rule: z.enum(RULE_IDS).optional(),
  })
  .refine(({ url, text, rule }) => (url ?? text ?? rule) !== undefined, "give url, text or rule");
export type Allowance = z.infer<typeof allowance>;
const allow = z.array(allowance).max(LIMITS.expectations).optional();

/** The expectations that a page can meet by its state alone. */
export const isAboutState = ({ type }: Expectation): boolean =>
  type === "text" || type === "element" || type === "title";

const recheck = z.union([
  z.boolean(),
  z.strictObject({
    url: urlText
      .refine((url) => url.startsWith("/") || isHttpUrl(url), "must be an http or https URL, or a path")
      .optional()
      .describe("By default, where the steps began."),
    expect: expectations.min(1).optional().describe("By default, the call's text, element and title expectations."),
  }),
]);

/** Strict at every depth: a typo must never produce a pass. */
export const verifyFields = z.strictObject({
  setup: steps.default([]).describe("Steps that prepare the action."),
  steps: steps.default([]).describe("The action to judge."),
  expect: expectations.default([]).describe("What must hold afterwards."),
  recheck: recheck.optional().describe("Confirm the save by loading the page again, before and after the steps."),
  allow: allow.describe("What is normal in this app. A problem that matches becomes a note."),
  expected: z
    .string()
    .trim()
    .min(1)
    .max(2000)
    .optional()
    .describe("The intended result in words. Adds a question for your vision model."),
  timeoutSec: z.number().min(0).max(LIMITS.jobSec).default(5).describe("The longest wait after the steps."),
  mask,
  observe: z
    .boolean()
    .optional()
    .describe("Add the outline: all of it after a page load, otherwise only its new lines."),
  maxTokens: observeFields.maxTokens.unwrap().optional().describe("The outline's budget."),
  record,
  inlineImages: z.boolean().optional(),
  evidence: z.boolean().optional().describe("Add the evidence that the verdict was made from."),
  before: imageInput.optional().describe("Give before and after instead of a page, to judge an action done elsewhere."),
  after: imageInput.optional(),
  ...pageFields,
  ...jobFields,
});
export type VerifyRequest = z.output<typeof verifyFields>;

export const verifyRequest = verifyFields.superRefine(checkVerification);

export function checkVerification(request: VerifyRequest, context: z.RefinementCtx): void {
  if ((request.before ?? request.after) === undefined)
    checkStart(request, request.setup[0] ?? request.steps[0], context);
  else checkImageForm(request, context);
  if (request.recheck) checkRecheck(request, context);
}

/** What the fresh page is judged by. */
export const recheckExpectations = ({ recheck, expect }: Pick<VerifyRequest, "recheck" | "expect">): Expectation[] =>
  (typeof recheck === "object" ? recheck.expect : undefined) ?? expect.filter(isAboutState);

function checkRecheck(request: VerifyRequest, context: z.RefinementCtx): void {
  const refuse = (path: PropertyKey[], message: string) => context.addIssue({ code: "custom", path, message });
  if (request.before) refuse(["recheck"], "needs a page, not images");
  else if (request.steps.length === 0) refuse(["recheck"], "needs steps, to compare the page before and after them");
  else checkRecheckExpectations(request, context);
}

export function checkRecheckExpectations(
  request: Pick<VerifyRequest, "recheck" | "expect">,
  context: z.RefinementCtx,
): void {
  const refuse = (path: PropertyKey[], message: string) => context.addIssue({ code: "custom", path, message });
  const expect = recheckExpectations(request);
  if (expect.length === 0)
    refuse(["recheck", "expect"], "is required, since the call expects no text, element or title");
  for (const [index, each] of expect.entries())
    if (!isAboutState(each) && each.type !== "url")
      refuse(["recheck", "expect", index, "type"], "a recheck supports only text, element, title and url");
}

function checkImageForm(request: VerifyRequest, context: z.RefinementCtx): void {
  const refuse = (path: PropertyKey[], message: string) => context.addIssue({ code: "custom", path, message });
  for (const side of ["before", "after"] as const) if (!request[side]) refuse([side], "give both before and after");
  if (hasSource(request)) refuse(["before"], "give before and after, or a page, not both");
  if (request.observe) refuse(["observe"], "needs a page, not images");
  if (request.record) refuse(["record"], "needs a page, not images");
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
  transient: z.boolean().optional().describe("It held in a transient message."),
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
    "unconfirmed_write",
    "repeated_write",
    "page_error",
    "http_error",
    "unexpected_dialog",
    "challenge",
    "not_settled",
    "evidence_cut",
  ]),
  message: z.string(),
  selector: z.string().optional(),
  rule: z.string().describe("The rule that found it."),
  strength: z.enum(["fact", "declared", "hint"]),
  ...codePlace.shape,
});
export type Problem = z.infer<typeof problem>;

const note = problem.extend({ excuse: z.string().describe("The id of the exemption."), reason: z.string() });
export type Note = z.infer<typeof note>;

const listedRequest = z.object({
  id: z.string().optional().describe("Valid while the page is open."),
  method: z.string(),
  url: z.string().describe("Without its query."),
  operation: z.string().optional().describe("Where one URL serves many: a GraphQL operation, an RPC method."),
  state: z
    .enum(["accepted", "refused", "unknown", "pending", "held", "blocked"])
    .optional()
    .describe("Only for a write."),
  status: z.number().optional(),
  error: z.string().optional(),
  said: z.string().optional().describe("For a failed request: the server's message."),
  body: z.string().optional().describe("For a held or blocked write: what it would send, with secrets hidden."),
  query: z.string().optional().describe("The same for its query, from the ? on."),
  ms: z.number(),
});

const rechecked = z.object({
  url: z.string(),
  result: z.enum(["lasted", "absent", "unknown"]),
  checks: z.array(check),
  image: imageReference.optional().describe("The reloaded page after the steps."),
});

const fromTo = z.object({ from: z.string(), to: z.string() }).optional();

export const changes = z.object({
  url: fromTo,
  title: fromTo,
  textAdded: z.array(z.string()),
  textRemoved: z.array(z.string()),
  identical: z.boolean().optional().describe("Absent, like the next two, where /act took no screenshots."),
  ssim: z.number().optional(),
  changedFraction: z.number().optional(),
  regions: z.array(region.extend({ selector: z.string().optional(), textBefore: z.string(), textAfter: z.string() })),
});
export type Changes = z.infer<typeof changes>;

export const judgement = z.object({
  verdict: z.enum(["pass", "fail", "uncertain"]),
  basis: z
    .enum(["reloaded", "server", "browser", "screen"])
    .optional()
    .describe("What a pass rests on: a recheck, an accepted write, something stored, or the screen alone."),
  outcome: z
    .enum(["accepted", "changed", "asks", "refused", "unknown", "nothing", "held"])
    .describe("What the steps did. unknown: a write was sent, and may have been saved."),
  next: z.enum(["done", "retry", "escalate"]).describe("retry only if nothing can have been submitted."),
  summary: z.string(),
  checks: z.array(check),
  problems: z.array(problem),
  notes: z.array(note).describe("Findings that did not affect the verdict."),
  requests: z.array(listedRequest).describe("The steps' own writes, and failed requests."),
  changes,
  settled: z.boolean(),
  recheck: rechecked.optional(),
});
export type Judgement = z.infer<typeof judgement>;

/** All that a verdict is made from. It can be saved, and judged again. */
export const verdictCase = evidence.extend({
  expect: expectations,
  mask,
  /** The before image against the after image, where there are any. */
  comparison: comparison.optional(),
  /** The caller asked only for the outcome. */
  wantsNoVerdict: z.boolean().optional(),
  /** The step that stopped the others, if one did. */
  failedStep: stepResult.optional(),
  allow,
  recheck: recheckEvidence.optional(),
});
export type Case = z.infer<typeof verdictCase>;

export const verifyAnswer = judgement.extend({
  step_results: z.array(stepResult),
  images: z.object({ before: imageReference, after: imageReference, highlighted: imageReference }),
  recording,
  reportId: z.string().optional().describe("For /reports/:id."),
  reportUrl: z.string(),
  outline: z.string().optional().describe("With observe."),
  question: z.string().optional().describe("With expected: a prompt for the caller's vision model."),
  elements: z.array(pageElement).optional(),
  evidence: z
    .looseObject({ version: z.int() })
    .optional()
    .describe("With evidence: everything that the verdict was made from. Its other fields depend on its version."),
  ...answerFields,
});
export type VerifyAnswer = z.infer<typeof verifyAnswer>;
