import { z } from "zod";
import { standingProblems } from "../diagnosis/problems.ts";
import { answerFields, imageReference } from "../values.ts";
import { region } from "./diff.ts";
import { pageFields } from "./page-options.ts";
import { checkStart, stepResult } from "./sequence.ts";
import { checkWatch, steps, watchFields } from "./steps.ts";

export const waitForChangeRequest = z
  .object({ ...watchFields, steps: steps.default([]).describe("Run first."), ...pageFields })
  .superRefine((request, context) => {
    checkStart(request, request.steps[0], context);
    checkWatch(request, context);
  });
export type WaitForChangeRequest = z.output<typeof waitForChangeRequest>;

export const watched = z.object({
  outcome: z.enum(["changed", "settled", "matched", "timeout"]),
  elapsedSec: z.number(),
  regions: z.array(region),
  changedWhileWaiting: z.boolean(),
  image: imageReference.describe("The last frame."),
});
export type Watched = z.infer<typeof watched>;

export const waitForChangeAnswer = watched.extend({
  step_results: z.array(stepResult),
  problems: standingProblems,
  ...answerFields,
});
export type WaitForChangeAnswer = z.infer<typeof waitForChangeAnswer>;
