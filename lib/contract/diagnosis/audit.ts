import { z } from "zod";
import { checkStart } from "../browsing/sequence.ts";
import { verifyFields } from "../browsing/verify.ts";
import { type Fault, fault } from "../browsing/writes.ts";
import { answerFields, imageReference } from "../values.ts";

export const AUDIT_ID = /^aud_[\da-z]{25}$/;
const NEVER_REACH_THE_SERVER: Fault[] = ["500", "401", "drop", "hang"];

export const auditRequest = verifyFields
  .omit({ before: true, after: true, fault: true, expected: true, observe: true, maxTokens: true })
  .omit({ inlineImages: true, evidence: true })
  .extend({
    faults: z
      .array(fault)
      .min(1)
      .overwrite((faults) => [...new Set(faults)])
      .default(NEVER_REACH_THE_SERVER)
      .describe("Each costs one call. By default all but lose-reply, whose write does reach the server."),
    expect: verifyFields.shape.expect.describe("What the page shows when the action works."),
    recheck: verifyFields.shape.recheck.describe("Not run: a fresh page could send a write that the app had queued."),
    writes: z
      .enum(["send", "block"])
      .optional()
      .describe("For setup. With send it writes to the server, once for each fault."),
  })
  .superRefine((request, context) => {
    checkStart(request, request.setup[0] ?? request.steps[0], context);
    if (request.steps.length === 0)
      context.addIssue({ code: "custom", path: ["steps"], message: "is required: the action whose write is to fail" });
  });
export type AuditRequest = z.output<typeof auditRequest>;

export const auditFinding = z.enum(["claims_success", "silent", "stuck", "loses_input", "crashes", "no_write"]);
export type AuditFinding = z.infer<typeof auditFinding>;

export const auditResult = z.object({
  fault,
  findings: z.array(auditFinding).describe("Empty where the page handled it."),
  summary: z.string(),
  image: imageReference.describe("The page afterwards."),
  reportUrl: z.string().describe("Of this run."),
});
export type AuditResult = z.infer<typeof auditResult>;

export const auditAnswer = z.object({
  summary: z.string(),
  reportUrl: z.string().describe("The faults side by side."),
  results: z.array(auditResult),
  ...answerFields,
});
export type AuditAnswer = z.infer<typeof auditAnswer>;
