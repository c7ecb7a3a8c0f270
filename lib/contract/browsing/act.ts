import { z } from "zod";
import { checkVerification, verifyAnswer, verifyFields } from "./verify.ts";
import { release } from "./writes.ts";

/** `/verify` with `observe`, which takes pictures only where it needs them or is asked to. */
export const actRequest = verifyFields
  .omit({
    observe: true,
    before: true,
    after: true,
    expected: true,
    inlineImages: true,
    evidence: true,
    async: true,
    webhookUrl: true,
  })
  .extend({
    images: z.boolean().optional().describe("Also take screenshots."),
    release: release.optional(),
    only: z
      .array(z.string().trim())
      .min(1)
      .max(100)
      .optional()
      .describe("With release: the ids of the writes that it is for."),
  })
  .superRefine((request, context) => {
    checkVerification(request, context);
    const { session_id, url, html, markdown, setup, steps } = request;
    const goesOn =
      session_id !== undefined && (url ?? html ?? markdown) === undefined && setup.length + steps.length === 0;
    if (request.only && !request.release)
      context.addIssue({ code: "custom", path: ["only"], message: "applies only with release" });
    if (request.release && !goesOn)
      context.addIssue({
        code: "custom",
        path: ["release"],
        message: "needs a session_id, and cannot be combined with steps or a page to open",
      });
  });
export type ActRequest = z.output<typeof actRequest>;

export const actAnswer = verifyAnswer
  .omit({ changes: true, question: true, elements: true, evidence: true })
  .partial({ verdict: true, next: true, images: true })
  .extend({
    url: z.string(),
    outline: z.string().describe("The whole outline after a page load, otherwise only its new lines."),
  });
export type ActAnswer = z.infer<typeof actAnswer>;
