import { z } from "zod";
import { pageFields } from "../browsing/page-options.ts";
import { answerFields } from "../values.ts";
import { codePlace } from "./problems.ts";

export const logLevel = z.enum(["log", "warning", "error"]);

const logFields = {
  level: logLevel.default("log").describe("The least that is wanted."),
  since: z
    .enum(["load", "action"])
    .optional()
    .describe("Only since the last load or action. By default, everything kept."),
  query: z.string().trim().min(1).max(500).optional().describe("Keep the entries that have this text."),
  id: z
    .string()
    .trim()
    .regex(/^r\d{1,9}$/, "must be a request's id, such as r12")
    .optional()
    .describe("Such as r12: shows that request in full."),
};
export type LogQuery = z.output<z.ZodObject<typeof logFields>>;

export const logRequest = z.object({ session_id: pageFields.session_id.unwrap(), ...logFields });
export type LogRequest = z.output<typeof logRequest>;

const headers = z.record(z.string(), z.string());

const loggedRequest = z.object({
  id: z.string(),
  method: z.string(),
  url: z.string(),
  operation: z.string().optional(),
  status: z.number().optional(),
  error: z.string().optional(),
  ms: z.number().describe("The time so far, if it has no status and no error."),
});
export type LoggedRequest = z.infer<typeof loggedRequest>;

export const pageLog = z.object({
  console: z.array(z.object({ level: logLevel, text: z.string(), count: z.number(), ...codePlace.shape })),
  requests: z
    .array(loggedRequest)
    .describe("Only those that failed, above level log. Without query, the same for files."),
  request: loggedRequest
    .extend({
      requestHeaders: headers,
      requestBody: z.string().optional(),
      responseHeaders: headers.optional(),
      responseBody: z.string().optional().describe("Absent unless it is text, and the browser still has it."),
    })
    .optional()
    .describe("With id."),
  truncated: z.boolean().describe("Older entries, or the end of a body, were left out."),
});
export type PageLog = z.infer<typeof pageLog>;

export const logAnswer = pageLog.extend(answerFields);
export type LogAnswer = z.infer<typeof logAnswer>;
