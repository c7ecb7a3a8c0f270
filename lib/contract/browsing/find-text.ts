import { z } from "zod";
import { answerFields, anyBox, box, checkPattern, imageInput } from "../values.ts";
import { checkSource, hasSource, pageFields } from "./page-options.ts";

export const findTextFields = {
  input: imageInput.optional().describe("An image to read by OCR, in place of a page."),
  query: z.string().trim().min(1).max(1000).optional().describe("Whole words, in any case. Without it, all text."),
  regex: z.boolean().optional(),
  region: box.optional(),
  ocr: z.boolean().optional().describe("Use OCR, which also reads canvases and images."),
};
export type FindTextOptions = z.output<z.ZodObject<typeof findTextFields>>;

export function checkQuery({ query, regex }: FindTextOptions, context: z.RefinementCtx): void {
  if (regex) checkPattern(query, "query", context);
}

export const findTextRequest = z.object({ ...findTextFields, ...pageFields }).superRefine((request, context) => {
  checkQuery(request, context);
  if (request.input === undefined) checkSource(request, context);
  else if (hasSource(request))
    context.addIssue({ code: "custom", path: ["input"], message: "give input or a page, not both" });
});
export type FindTextRequest = z.output<typeof findTextRequest>;

const textMatch = anyBox.extend({
  text: z.string(),
  line: z.string().describe("The whole line that holds the match."),
  source: z.enum(["dom", "ocr"]),
  selector: z.string().optional(),
  confidence: z.number().optional().describe("OCR's own, 0 to 100."),
});
export type TextMatch = z.infer<typeof textMatch>;

export const foundText = z.object({ matchCount: z.number(), matches: z.array(textMatch), text: z.string() });
export type FoundText = z.infer<typeof foundText>;

export const findTextAnswer = foundText.extend(answerFields);
export type FindTextAnswer = z.infer<typeof findTextAnswer>;
