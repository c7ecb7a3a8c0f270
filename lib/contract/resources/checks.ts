// A check is what a session did, as a request that does it again.
import { z } from "zod";
import type { Expectation } from "../browsing/expectations.ts";
import type { PageOptions, Variable } from "../browsing/page-options.ts";
import type { Step } from "../browsing/steps.ts";
import type { Judgement } from "../browsing/verify.ts";

export const checkQuery = z.strictObject({
  format: z.enum(["json", "yaml", "playwright"]).optional().describe("json unless given."),
});
export type CheckFormat = NonNullable<z.infer<typeof checkQuery>["format"]>;

export const checkAnswer = z.union([
  z.record(z.string(), z.unknown()).describe("A request for /verify."),
  z.string().describe("With format yaml or playwright: the file, as plain text."),
]);

export interface RecordedStep {
  /** With a lasting selector in place of a ref, and `${NAME}` in place of a secret. */
  step: Step;
  /** It could submit something. */
  commits?: boolean;
  opensTab?: boolean;
  /** The writes that it caused and that went well. `state` is absent where its protocol did not say so. */
  writes: { method: string; url: string; operation?: string; state?: "accepted"; redirectedTo?: string }[];
  /** The names of the files that it downloaded. */
  downloads: string[];
}

/** One call of a session, as it is stored. It holds no secret. */
export interface RecordedAction {
  /** Where the page was, unless the call opened one. */
  from?: string;
  /** Its `url` or `html`, and those of its options that shape the page. */
  options: Partial<PageOptions>;
  /** Those that ran, and that act or wait. */
  steps: RecordedStep[];
  /** Of a call without steps: those of the action before it, such as one that was held and is now sent. */
  laterWrites: RecordedStep["writes"];
  variables: Omit<Variable, "value">[];
  /** The site refused it, or its write failed, and the caller did not expect that. */
  failed: boolean;
  /** It answered a native dialog with Cancel. */
  dismissed: boolean;
  /** Absent for a call that gathered no evidence, of which nothing is known but its steps. */
  outcome?: Judgement["outcome"];
  /** The caller's own, if they held. */
  expect: Expectation[];
  /** Where it led, if the address changed. */
  to?: string;
  /** Text that it made appear: what the page set apart as a message, and the rest. */
  messages: string[];
  texts: string[];
}
