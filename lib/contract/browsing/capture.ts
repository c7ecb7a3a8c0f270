import { z } from "zod";
import { answerFields, box, imageReference, selector } from "../values.ts";
import { checkSource, pageFields } from "./page-options.ts";

export const mask = z.array(selector).max(100).optional().describe("Elements to cover.");

export const screenshotFields = {
  format: z.enum(["png", "jpeg", "webp"]).default("png"),
  quality: z.int().min(1).max(100).default(80),
  fullPage: z.boolean().optional(),
  fullPageScroll: z.boolean().default(true).describe("Scroll through first, so that lazy content loads."),
  fullPageMaxHeight: z.int().positive().optional(),
  selector: selector.optional().describe("Capture only this element."),
  clip: box.optional().describe("Capture only this box, in CSS pixels from the document's top left."),
  click: selector.optional().describe("Click this first."),
  omitBackground: z.boolean().optional().describe("Transparent where the page has no background; white in JPEG."),
  mask,
  maxImageWidth: z.int().min(16).optional().describe("Scale the image down to this width."),
  tiles: z
    .boolean()
    .optional()
    .describe("Also cut the image into pieces for a vision model, none over 1568 px a side."),
  extractMetadata: z
    .boolean()
    .optional()
    .describe("Add the title, description, language, favicon and Open Graph tags."),
};
const screenshotOptions = z.object(screenshotFields);
export type ScreenshotOptions = z.output<typeof screenshotOptions>;

const length = z
  .string()
  .trim()
  .regex(/^\d*\.?\d+\s*(?:px|in|cm|mm|pt)?$/i, "must be a length, such as 1cm, 0.5in or 20px");
const margins = z.object({ top: length, right: length, bottom: length, left: length }).partial();

const template = z
  .string()
  .max(500_000)
  .optional()
  .describe("HTML. The classes pageNumber, totalPages, date, title and url are filled in.");

export const pdfFields = {
  format: z.enum(["A4", "A3", "A5", "Letter", "Legal", "Tabloid"]).default("A4"),
  landscape: z.boolean().optional(),
  printBackground: z.boolean().default(true),
  margin: z.union([length, margins]).optional(),
  scale: z.number().min(0.1).max(2).default(1),
  pageRanges: z
    .string()
    .overwrite((ranges) => ranges.replace(/\s/g, "").replaceAll("–", "-"))
    .max(1000)
    .regex(/^(?:(?:\d+(?:-\d*)?|-\d+)(?:,|$))*$/, "must be pages and ranges, such as 1-5, 8")
    .optional(),
  displayHeaderFooter: z.boolean().optional().describe("True if a template is given."),
  headerTemplate: template,
  footerTemplate: template,
};
export type PdfOptions = z.output<z.ZodObject<typeof pdfFields>>;

const response_type = z.enum(["binary", "json"]).default("binary");

export const screenshotRequest = z
  .object({ ...pageFields, ...screenshotFields, response_type })
  .superRefine(checkSource);
export type ScreenshotRequest = z.output<typeof screenshotRequest>;

export const pdfRequest = z.object({ ...pageFields, ...pdfFields, response_type }).superRefine(checkSource);
export type PdfRequest = z.output<typeof pdfRequest>;

export const pageMetadata = z.object({
  url: z.string(),
  title: z.string(),
  description: z.string(),
  lang: z.string(),
  httpStatusCode: z.number().optional(),
  canonical: z.string().optional(),
  favicon: z.string().optional(),
  openGraph: z.record(z.string(), z.string()),
});
export type PageMetadata = z.infer<typeof pageMetadata>;

export const pdfAnswer = z.object({
  data: z.string().describe("Bare base64."),
  content_type: z.string(),
  size_bytes: z.number(),
  httpStatusCode: z.number().optional(),
  ...answerFields,
});
export type PdfAnswer = z.infer<typeof pdfAnswer>;

export const screenshotAnswer = pdfAnswer.extend({
  image: imageReference,
  tiles: z.array(imageReference).optional(),
  metadata: pageMetadata.optional(),
});
export type ScreenshotAnswer = z.infer<typeof screenshotAnswer>;
