import { z } from "zod";
import { anyBox } from "../values.ts";

export const layoutFault = z.object({
  kind: z.enum(["overflow", "overlap", "clipped", "covered", "broken_image", "broken_value", "accessibility"]),
  selector: z.string().describe("The element to fix."),
  text: z.string().optional(),
  detail: z.string().describe("What is wrong with it."),
  box: anyBox.describe("In CSS pixels, from the top left of the document."),
  new: z.boolean().optional().describe("With since: it was not there before."),
});
export type LayoutFault = z.infer<typeof layoutFault>;

export const elementChange = z.object({
  kind: z.enum(["style", "text", "added", "removed", "moved"]),
  selector: z.string(),
  text: z.string().optional(),
  textBefore: z.string().optional(),
  box: anyBox.describe("For a removed element, where it was."),
  styles: z.record(z.string(), z.array(z.string())).optional().describe("By property: from, to."),
  count: z.number().optional().describe("This many elements changed in the same way."),
});
export type ElementChange = z.infer<typeof elementChange>;

/** A page's elements and their computed styles, for a later sweep to compare with. Parents come before children. */
export const snapshot = z.object({
  /** Each distinct set of styles once. */
  styles: z.array(z.record(z.string(), z.string())),
  elements: z.array(
    z.object({
      parent: z.number(),
      tag: z.string(),
      id: z.string().optional(),
      classes: z.string().optional(),
      /** Its own text nodes. */
      text: z.string().optional(),
      style: z.number(),
      box: anyBox,
    }),
  ),
  /** The page has more elements than these. */
  truncated: z.boolean(),
});
export type Snapshot = z.infer<typeof snapshot>;
