import { z } from "zod";
import { answerFields, anyBox } from "../values.ts";
import { pageMetadata } from "./capture.ts";
import { checkSource, pageFields } from "./page-options.ts";

export const inspectFields = {
  limit: z.int().min(1).max(5000).default(200),
  query: z
    .string()
    .trim()
    .max(500)
    .optional()
    .describe("Keep the elements whose name, text, role or attributes have this."),
  includeConsole: z.boolean().optional(),
};
export type InspectOptions = z.output<z.ZodObject<typeof inspectFields>>;

export const inspectRequest = z.object({ ...pageFields, ...inspectFields }).superRefine(checkSource);
export type InspectRequest = z.output<typeof inspectRequest>;

const text = z.string();
const selector = z.string();

export const pageElement = z.object({
  tag: z.string(),
  role: z.string(),
  text,
  name: z.string().describe("The accessible name."),
  selector,
  attributes: z.record(z.string(), z.string()),
  rect: anyBox,
  state: z
    .object({
      disabled: z.boolean(),
      checked: z.boolean(),
      expanded: z.boolean(),
      invalid: z.boolean(),
      covered: z.boolean(),
      value: z.string(),
    })
    .partial(),
});
export type PageElement = z.infer<typeof pageElement>;

export const dialog = z.object({
  kind: z.enum(["alert", "confirm", "prompt", "beforeunload", "modal", "dialog"]),
  text,
  selector: selector.optional(),
  accepted: z.boolean().optional().describe("How a native dialog was answered."),
});
export type Dialog = z.infer<typeof dialog>;

export const inspection = z.object({
  url: z.string(),
  title: z.string(),
  metadata: pageMetadata,
  elements: z.array(pageElement),
  headings: z.array(z.object({ level: z.number(), text, selector })),
  forms: z.array(z.object({ selector, method: z.string(), action: z.string(), fields: z.array(selector) })),
  links: z.array(z.object({ text, href: z.string(), selector })),
  images: z.array(z.object({ alt: z.string(), src: z.string(), selector })),
  alerts: z.array(z.object({ text, selector })),
  dialogs: z.array(dialog),
  console: z
    .object({
      messages: z.array(z.object({ type: z.string(), text, location: z.string().optional() })),
      truncated: z.boolean(),
    })
    .optional(),
  truncated: z.boolean(),
});
export type Inspection = z.infer<typeof inspection>;

export const inspectAnswer = inspection.extend(answerFields);
export type InspectAnswer = z.infer<typeof inspectAnswer>;
