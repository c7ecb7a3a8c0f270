import { z } from "zod";
import { comparison } from "../browsing/diff.ts";
import { type Box, box } from "../values.ts";
import { type ImageSource, storedImage } from "./work.ts";

export interface VisionTasks {
  /** Compares, and stores B with a red box round each region, as a PNG. `inline` also returns its bytes. */
  diff: { a: ImageSource; b: ImageSource; threshold: number; ignore?: Box[]; inline?: boolean };
  /** OCR. Boxes are in the whole image's pixels, also with `region`. */
  read: { image: ImageSource; region?: Box };
  /** Checks that an image decodes whole, and stores it: as it came, or with `png` as a PNG, returned inline too. */
  store: { image: ImageSource; png?: boolean };
  /** A screenshot, or part of one, sized for a model. Nothing is stored. */
  view: { image: ImageSource; region?: Box; maxSide: number };
}

const readLine = z.object({ words: z.array(box.extend({ text: z.string(), confidence: z.number() })) });
export type ReadLine = z.infer<typeof readLine>;

export const VISION_RESULTS = {
  diff: z.object({ comparison, image: storedImage }),
  read: z.object({ lines: z.array(readLine) }),
  store: z.object({ image: storedImage }),
  view: storedImage.pick({ contentType: true, width: true, height: true }).extend({ data: z.string() }),
} satisfies Record<keyof VisionTasks, z.ZodType>;

export type VisionTaskName = keyof VisionTasks;
export type VisionTask<Name extends VisionTaskName = VisionTaskName> = {
  [N in Name]: { task: N } & VisionTasks[N];
}[Name];
export type VisionResult<Name extends VisionTaskName = VisionTaskName> = z.infer<(typeof VISION_RESULTS)[Name]>;
