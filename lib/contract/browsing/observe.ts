import { z } from "zod";
import { standingProblems } from "../diagnosis/problems.ts";
import { answerFields, imageReference, selector } from "../values.ts";
import { inspection } from "./inspect.ts";
import { checkSource, pageFields } from "./page-options.ts";

export const OUTLINE_TOKENS = 2000;

export const observeFields = {
  maxTokens: z.int().min(50).max(100_000).default(OUTLINE_TOKENS).describe("A token is counted as four characters."),
  query: z.string().trim().max(500).optional().describe("Keep the lines that have these words."),
  within: selector.optional().describe("Read only this part of the page."),
  maxElements: z
    .int()
    .min(0)
    .max(5000)
    .default(200)
    .describe("How many of the outline's controls to list in elements."),
  format: z.enum(["json", "flatdomtree"]).optional().describe("flatdomtree adds dom_text and selectors."),
  includeRects: z.boolean().optional(),
  includeContent: z.boolean().optional().describe("Add the text as Markdown."),
  includeAriaTree: z.boolean().optional(),
  includeConsole: z.boolean().optional(),
};
export type ObserveOptions = z.output<z.ZodObject<typeof observeFields>>;

export const observeRequest = z
  .object({
    ...pageFields,
    ...observeFields,
    includeScreenshot: z.boolean().optional(),
    screenshotFormat: z.enum(["jpeg", "png", "webp"]).default("jpeg"),
    screenshotFullPage: z.boolean().optional(),
  })
  .superRefine(checkSource);
export type ObserveRequest = z.output<typeof observeRequest>;

const control = z.object({
  id: z.string().describe("ref=<id> works as a selector while the page is open."),
  role: z.string(),
  name: z.string(),
  selector: z.string().describe("Still valid after a reload."),
  state: z.array(z.string()).optional().describe("Such as checked, disabled or invalid."),
  type: z.string().optional(),
  href: z.string().optional(),
  rect: z.object({ x: z.number(), y: z.number(), w: z.number(), h: z.number() }).optional(),
});

export const observation = z.object({
  url: z.string(),
  title: z.string(),
  outline: z.string().describe("Visible text and controls, in reading order."),
  elements: z.array(control),
  truncated: z.boolean(),
  pageType: z.enum(["login", "signup", "search", "article", "form", "generic"]).describe("A guess."),
  metadata: z.object({ httpStatusCode: z.number().optional() }),
  headings: z.array(z.object({ level: z.number(), text: z.string() })),
  forms: z.array(
    z.object({ selector: z.string(), method: z.string(), action: z.string(), fieldIds: z.array(z.string()) }),
  ),
  actions: z.array(z.object({ intent: z.string(), elementIds: z.array(z.string()) })),
  stats: z.object({ elementCount: z.number(), estimatedTokens: z.number() }),
  dom_text: z.string().optional(),
  selectors: z.record(z.string(), z.string()).optional(),
  content: z.object({ markdown: z.string(), wordCount: z.number() }).optional(),
  ariaTree: z
    .object({ role: z.string(), name: z.string(), children: z.array(z.object({ role: z.string(), name: z.string() })) })
    .optional(),
  console: inspection.shape.console,
});
export type Observation = z.infer<typeof observation>;

export const observeAnswer = observation.extend({
  screenshot: z.object({ base64: z.string(), format: z.string(), image: imageReference }).optional(),
  problems: standingProblems,
  ...answerFields,
});
export type ObserveAnswer = z.infer<typeof observeAnswer>;
