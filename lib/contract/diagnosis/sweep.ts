import { z } from "zod";
import { jobFields, pageOptions } from "../browsing/page-options.ts";
import { answerFields, httpUrl, imageReference } from "../values.ts";
import { elementChange, layoutFault } from "./layout.ts";
import { pageProblem } from "./problems.ts";

export const SWEEP_ID = /^swp_[\da-z]{25}$/;
export const SWEEP_WIDTHS = [375, 1280];
const MOST_URLS = 20;
const MOST_WIDTHS = 4;

const distinct = <Item>(list: Item[]): Item[] => [...new Set(list)];

export const sweepRequest = z
  .object({
    urls: z.array(httpUrl).min(1).overwrite(distinct).max(MOST_URLS).optional().describe("Each costs one call."),
    widths: z
      .array(z.int().min(200).max(3840))
      .min(1)
      .overwrite(distinct)
      .max(MOST_WIDTHS)
      .optional()
      .describe("Default: 375, 1280."),
    since: z
      .string()
      .trim()
      .regex(SWEEP_ID, "must be the id of a sweep, which begins with swp_")
      .optional()
      .describe("An earlier sweep's id, which implies urls."),
    accessibility: z.boolean().optional().describe("Add axe-core's serious findings."),
    ...pageOptions.omit({ url: true, html: true, markdown: true, width: true, deviceScaleFactor: true }).shape,
    ...jobFields,
  })
  .superRefine(({ urls, since }, context) => {
    if (!urls && !since) context.addIssue({ code: "custom", path: ["urls"], message: "give urls, or since" });
  });
export type SweepRequest = z.output<typeof sweepRequest>;

export const sweptPage = z.object({
  url: z.string(),
  width: z.number(),
  image: imageReference.optional().describe("The whole page. Absent if it did not load."),
  problems: z.array(pageProblem.extend({ new: layoutFault.shape.new })).describe("Problems while loading."),
  layout: z.array(layoutFault),
  changed: z.boolean().optional().describe("With since, for a page that both sweeps saw."),
  changes: z.array(elementChange).optional().describe("Without the elements that were only pushed aside."),
});
export type SweptPage = z.infer<typeof sweptPage>;

export const sweepAnswer = z.object({
  id: z.string().describe("Pass it as since, for up to 7 days."),
  summary: z.string(),
  reportUrl: z.string(),
  pages: z.array(sweptPage),
  ...answerFields,
});
export type SweepAnswer = z.infer<typeof sweepAnswer>;
