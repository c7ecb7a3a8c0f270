import { z } from "zod";
import { milliseconds } from "../values.ts";

/** From the loosest to the strictest. */
export const WRITE_MODES = ["send", "hold", "block"] as const;
export const writes = z
  .enum(WRITE_MODES)
  .describe("block is a dry run. hold keeps each write until release, in a live session.");
export type WriteMode = z.infer<typeof writes>;

export const fault = z
  .enum(["500", "401", "drop", "hang", "lose-reply"])
  .describe("Makes the steps' writes fail. Only with lose-reply do they reach the server.");
export type Fault = z.infer<typeof fault>;

export const release = z.enum(["send", "drop"]).describe("Sends or discards the held writes.");
export type Release = z.infer<typeof release>;

export const mock = z
  .strictObject({
    url: z.string().trim().min(1).max(8192).describe("A path starting with /, or a whole URL; * is a wildcard."),
    method: z.enum(["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"]).optional(),
    status: z.int().min(200).max(599).optional().describe("200 unless given."),
    json: z.unknown().optional(),
    body: z.string().max(1_000_000).optional(),
    ms: milliseconds.optional().describe("Delay the response by this long."),
  })
  .refine(({ json, body }) => json === undefined || body === undefined, "give json or body, not both");
export type Mock = z.infer<typeof mock>;
