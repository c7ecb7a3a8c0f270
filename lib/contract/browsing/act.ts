import { z } from "zod";
import { checkVerification, verifyAnswer, verifyFields } from "./verify.ts";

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
  .extend({ images: z.boolean().optional().describe("Also take pictures.") })
  .superRefine(checkVerification);
export type ActRequest = z.output<typeof actRequest>;

export const actAnswer = verifyAnswer
  .omit({ changes: true, question: true, elements: true, evidence: true })
  .partial({ verdict: true, next: true, images: true })
  .extend({ url: z.string(), outline: z.string().describe("Whole after a new document, else what is new.") });
export type ActAnswer = z.infer<typeof actAnswer>;
