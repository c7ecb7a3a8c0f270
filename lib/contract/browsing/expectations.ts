import { z } from "zod";
import { LIMITS } from "../limits.ts";
import { boxes, checkPattern, imageInput, selector, threshold } from "../values.ts";

const text = z
  .string()
  .max(2000)
  .regex(/[^\s\p{Default_Ignorable_Code_Point}]/u, "must not be empty");
const regex = z.boolean().optional().describe("Read text as a pattern.");
const within = selector.optional().describe("Look only inside this element.");
const url = z.string().trim().min(1).max(8192).describe("A path starting with /, or a whole URL; * is a wildcard.");

const WEBDAV_METHODS = [
  "PROPFIND",
  "PROPPATCH",
  "MKCOL",
  "MKCALENDAR",
  "COPY",
  "MOVE",
  "LOCK",
  "UNLOCK",
  "REPORT",
] as const;
export const requestMethod = z.enum(["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", ...WEBDAV_METHODS]);

const kind = <Type extends string, Fields extends z.ZodRawShape>(type: Type, holdsWhen: string, fields: Fields) =>
  z.strictObject({ type: z.literal(type), ...fields, not: z.boolean().optional() }).describe(holdsWhen);

export const expectation = z
  .discriminatedUnion("type", [
    kind("text", "A person could see the text, now or in a transient message.", { text, regex, within }),
    kind("url", "The page is at this URL.", { url }),
    kind("title", "The title has the text.", { text, regex }),
    kind("element", "Such an element is visible.", {
      selector,
      count: z.int().min(0).optional(),
      text: text.optional(),
      value: z.string().optional(),
      checked: z.boolean().optional(),
      disabled: z.boolean().optional(),
    }),
    kind("dialog", "A native or in-page dialog opened.", { text: text.optional() }),
    kind("changed", "The screen changed.", { within }),
    kind("request", "The page made this request.", {
      url,
      method: requestMethod.optional(),
      status: z
        .string()
        .trim()
        .regex(/^[1-5](?:\d\d|xx)$/i, "must be a status such as 201, or a class such as 4xx")
        .or(z.int().min(100).max(599))
        .optional()
        .describe("2xx unless given."),
      operation: z.string().trim().min(1).max(2000).optional().describe("Its name, where many share an address."),
      state: z.literal("accepted").optional().describe("Its protocol must say so too, as for a GraphQL answer."),
      count: z.int().min(0).optional().describe("It was sent exactly this often."),
    }),
    kind("download", "A file was downloaded.", {
      name: text.trim().optional().describe("* is a wildcard."),
      text: text.optional().describe("Words in a plain text file, such as CSV or JSON."),
    }),
    kind("console", "The steps made the page log it.", {
      level: z.enum(["log", "warning", "error"]).optional().describe("The least."),
      text: text.optional(),
    }),
    kind("storage", "It is stored.", {
      key: z.string().min(1).max(2000),
      value: z.string().max(20_000).optional(),
      in: z.enum(["local", "session", "cookie"]).optional().describe("Any of them unless given."),
    }),
    kind("value", "The script's result equals this JSON.", {
      script: z.string().min(1).max(20_000).describe("It must change nothing, and may run many times."),
      equals: z.unknown().refine((value) => value !== undefined, "is required"),
    }),
    kind("layout", "There is no layout fault.", { within }),
    kind("looksLike", "A diff against the baseline finds no change.", {
      baseline: imageInput,
      within,
      fullPage: z.boolean().optional(),
      threshold: threshold.optional(),
      ignore: boxes.optional(),
    }),
  ])
  .superRefine((value, context) => {
    if ("regex" in value && value.regex) checkPattern(value.text, "text", context);
  });

export const expectations = z.array(expectation).max(LIMITS.expectations);
export type Expectation = z.output<typeof expectation>;
export type ExpectationOf<Type extends Expectation["type"]> = Extract<Expectation, { type: Type }>;
