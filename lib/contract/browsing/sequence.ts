import { z } from "zod";
import { downloadState, imageReference, warning } from "../values.ts";
import { pageMetadata } from "./capture.ts";
import { dialog } from "./inspect.ts";
import { observation } from "./observe.ts";
import { checkSource, hasSource, jobFields, type PageOptions, pageFields } from "./page-options.ts";
import { type Step, steps } from "./steps.ts";

/** Steps need a page: a source, or a `navigate` of their own to begin with. */
export function checkStart(request: PageOptions, first: Step | undefined, context: z.RefinementCtx): void {
  if (hasSource(request) || first?.action !== "navigate") checkSource(request, context);
}

export const record = z.boolean().optional().describe("Record a video of the steps.");
export const recording = imageReference.optional().describe("With record: an animated WebP of the steps.");

const observeAfterEachStep = z.boolean().optional().describe("Give each step's result the state of the page.");

export const sequenceRequest = z
  .object({ steps: steps.min(1), record, observeAfterEachStep, ...pageFields, ...jobFields })
  .superRefine((request, context) => {
    if (hasSource(request) || !request.steps.some(({ action }) => action === "navigate")) checkSource(request, context);
  });
export type SequenceRequest = z.output<typeof sequenceRequest>;

const download = z.object({
  name: z.string(),
  url: z.string(),
  state: downloadState.optional(),
  size: z.number().optional(),
  file: z.object({ id: z.string(), url: z.string().describe("A signed link, valid for an hour.") }).optional(),
});
export type DownloadResult = z.infer<typeof download>;

export const stepResult = z.object({
  step_index: z.number(),
  action: z.string(),
  status: z.enum(["ok", "error", "skipped"]),
  error: z.string().optional(),
  code: z.string().optional(),
  url: z.string(),
  result: z.unknown().optional(),
  dialogs: z.array(dialog).optional(),
  downloads: z.array(download).optional(),
  newTabs: z
    .array(z.object({ number: z.number(), url: z.string() }))
    .optional()
    .describe("The tabs that it opened, and that are still open."),
  state: observation.pick({ url: true, outline: true, pageType: true, elements: true, actions: true }).optional(),
  phase: z.enum(["setup", "steps"]).optional().describe("In /verify: the list that the step came from."),
});
export type StepResult = z.infer<typeof stepResult>;

export const output = z.object({
  type: z.enum(["screenshot", "pdf", "diff"]),
  name: z.string(),
  data: z.string().optional().describe("Base64. Left out, with a warning, once a call has 20 MB inline."),
  content_type: z.string(),
  format: z.string(),
  size_bytes: z.number(),
  step_index: z.number(),
  image: imageReference.optional(),
  tiles: z.array(imageReference).optional(),
  metadata: pageMetadata.optional(),
  changed_pixels: z.number().optional(),
  total_pixels: z.number().optional(),
  changed_pct: z.number().optional(),
});
export type Output = z.infer<typeof output>;

export const sequenceAnswer = z.object({
  outputs: z.array(output),
  step_results: z.array(stepResult),
  recording,
  steps_completed: z.number(),
  total_steps: z.number(),
  total_duration_ms: z.number(),
  usage: z.object({ outputs_charged: z.number(), remaining: z.number() }),
  warnings: z.array(warning),
});
export type SequenceAnswer = z.infer<typeof sequenceAnswer>;
