import { RE2JS } from "re2js";
import { z } from "zod";

export const selector = z.string().trim().min(1).max(2000);
export const milliseconds = z.number().min(0).max(600_000);

const HAS_SCHEME = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i;
/** Hosts that people reach over plain HTTP: localhost, a bare IP address, or any host with a port of its own. */
const PLAIN_HOST = /^(?:(?:[^/]*\.)?localhost|[\d.]+|\[.*\]|[^/]*:(?!443\b)\d+)(?:[/?#]|$)/i;

export function withScheme(text: string): string {
  if (HAS_SCHEME.test(text) || /^\/(?!\/)/.test(text)) return text;
  const bare = text.replace(/^\/\//, "");
  return `${PLAIN_HOST.test(bare) ? "http" : "https"}://${bare}`;
}

export const isHttpUrl = (text: string): boolean => /^https?:$/.test(URL.parse(text)?.protocol ?? "");
export const urlText = z.string().trim().min(1).max(8192).overwrite(withScheme);
export const httpUrl = urlText.refine(isHttpUrl, "must be an http or https URL");

/** Callers' patterns run on RE2, whose time is linear in the text, so that none can stall a call. */
export function checkPattern(pattern: string | undefined, field: string, context: z.RefinementCtx): void {
  try {
    RE2JS.compile(pattern ?? "");
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    const message = `${cause} (patterns use RE2 syntax, which has no look-around and no back-references)`;
    context.addIssue({ code: "custom", path: [field], message });
  }
}

export const box = z.object({
  x: z.number().min(0),
  y: z.number().min(0),
  width: z.number().positive(),
  height: z.number().positive(),
});
export type Box = z.infer<typeof box>;

/** As an answer gives it: what is scrolled out of view lies outside the image. */
export const anyBox = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });

export const boxes = z.array(box).max(200);
export const threshold = z.number().min(0).max(1).describe("How far apart two colours must be to count, 0 to 1.");

export const imageInput = z.string().trim().min(1).describe("An image id, a data URI, base64 or an http(s) URL.");

export const imageReference = z.object({
  id: z.string(),
  url: z.string().describe("Signed: it needs no key, and expires in an hour."),
  width: z.number(),
  height: z.number(),
  data: z.string().optional().describe("Base64 PNG."),
});
export type ImageReference = z.infer<typeof imageReference>;

export const warning = z.object({ code: z.string(), message: z.string() });
export type Warning = z.infer<typeof warning>;

/** What every operation's answer ends with. */
export const answerFields = { warnings: z.array(warning), duration_ms: z.number() };

/** What a clipboard holds, by media type. Images are in base64. */
export const clip = z.record(z.string(), z.string());
export type Clip = z.infer<typeof clip>;

export const downloadState = z.enum(["done", "running", "failed", "too_large"]);
