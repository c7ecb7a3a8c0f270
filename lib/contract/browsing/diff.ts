import { z } from "zod";
import { answerFields, box, boxes, httpUrl, imageInput, imageReference, threshold } from "../values.ts";
import { screenshotFields } from "./capture.ts";
import { browsingFields } from "./page-options.ts";

export const comparisonFields = {
  threshold: threshold.default(0.1),
  ignore: boxes.optional().describe("Boxes to leave out."),
};

export function checkOneOf(request: Record<string, unknown>, names: string[], context: z.RefinementCtx): void {
  if (names.filter((name) => request[name] !== undefined).length === 1) return;
  context.addIssue({ code: "custom", path: names.slice(0, 1), message: `give exactly one of ${names.join(", ")}` });
}

export const diffRequest = z
  .object({
    a: imageInput.optional(),
    b: imageInput.optional(),
    url_a: httpUrl.optional(),
    url_b: httpUrl.optional(),
    html_a: z.string().optional(),
    html_b: z.string().optional(),
    ...comparisonFields,
    ...browsingFields,
    ...screenshotFields,
  })
  .superRefine((request, context) => {
    for (const side of ["a", "b"]) checkOneOf(request, [side, `url_${side}`, `html_${side}`], context);
  });
export type DiffRequest = z.output<typeof diffRequest>;

export const region = box.extend({
  kind: z.enum(["added", "removed", "changed", "moved"]),
  dx: z.number().optional(),
  dy: z.number().optional(),
});
export type Region = z.infer<typeof region>;

export const comparison = z.object({
  identical: z.boolean().describe("Every pixel is equal."),
  changed: z.boolean().describe("A person could see a difference."),
  ssim: z.number().describe("What ssim.js gives for the whole images, at its defaults. Padding is black."),
  changedFraction: z.number(),
  regions: z.array(region).describe("One box for each thing that changed, largest first."),
  sizeChanged: z.boolean(),
  changed_pixels: z.number().describe("pixelmatch's count at the threshold, plus any area that only one side has."),
  total_pixels: z.number(),
  changed_pct: z.number().describe("At least 0.01 if anything changed."),
});
export type Comparison = z.infer<typeof comparison>;

export const diffAnswer = comparison.extend({
  diff_image: z.string().describe("The same as image, as a data URI."),
  image: imageReference.describe("Image b, with a red box around each region."),
  image_a: imageReference.optional().describe("The screenshot of side A, where that is a page."),
  image_b: imageReference.optional(),
  url_a: z.string().optional().describe("As it was given."),
  url_b: z.string().optional(),
  ...answerFields,
});
export type DiffAnswer = z.infer<typeof diffAnswer>;
