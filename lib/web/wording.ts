// How a verdict is put to a person. The report and the playground say it alike.
import type { Expectation } from "../contract/browsing/expectations.ts";
import type { StepResult } from "../contract/browsing/sequence.ts";
import type { Check, Judgement } from "../contract/browsing/verify.ts";
import type { Report } from "../contract/resources/reports.ts";
import type { Warning } from "../contract/values.ts";

export type Tone = Judgement["verdict"] | "quiet";

/** One line of a list of findings. */
export interface Row {
  tone: Tone;
  label: string;
  text: string;
  detail?: string;
}

export const VERDICTS: Record<Judgement["verdict"], string> = {
  pass: "Passed",
  fail: "Failed",
  uncertain: "Uncertain",
};

export const NEXT: Record<Judgement["next"], string> = {
  done: "Nothing more to do.",
  retry: "Nothing was submitted, so it is safe to try again.",
  escalate: "It may have gone through, so look before you repeat it.",
};

export const OUTCOMES: Record<Judgement["outcome"], string> = {
  held: "A write was kept from the server.",
  accepted: "The site took a write.",
  changed: "The page changed, and no write left.",
  asks: "The page waits for an answer.",
  refused: "The site or the browser said no.",
  unknown: "A write left, and no clear answer came.",
  nothing: "No step had an effect.",
};

const OUTCOME_TONES: Record<Judgement["outcome"], Tone> = {
  held: "uncertain",
  accepted: "quiet",
  changed: "quiet",
  asks: "uncertain",
  unknown: "uncertain",
  refused: "fail",
  nothing: "fail",
};

/** A step with nothing expected has no verdict, and goes by its outcome. */
export function headlineOf({ verdict, outcome = "unknown" }: Pick<Report, "verdict" | "outcome">) {
  return verdict
    ? { tone: verdict, headline: VERDICTS[verdict] }
    : { tone: OUTCOME_TONES[outcome], headline: `Outcome: ${outcome}` };
}

export const RECHECKS: Record<NonNullable<Judgement["recheck"]>["result"], Omit<Row, "detail">> = {
  lasted: { tone: "pass", label: "lasted", text: "A fresh page shows it now, and did not before." },
  absent: { tone: "fail", label: "did not last", text: "A fresh page does not show it." },
  unknown: { tone: "uncertain", label: "not known", text: "A fresh page could not tell whether it lasted." },
};

export const STEP_TONES: Record<StepResult["status"], Tone> = { ok: "pass", error: "fail", skipped: "quiet" };

export const dotted = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(" · ");
export const spaced = (code: string): string => code.replaceAll("_", " ");
export const duration = (ms: number): string => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);
export const counted = (count: number, noun: string): string => `${count || "No"} ${noun}${count === 1 ? "" : "s"}`;

export function checkRow({ expectation, passed, actual, heldBefore, transient }: Check): Row {
  return {
    tone: passed ? "pass" : "fail",
    label: passed ? "held" : "did not hold",
    text: describeExpectation(expectation),
    detail: dotted(actual, heldBefore && "It already held before the steps.", transient && "It came and went."),
  };
}

/** A `value` may be a password, and a `baseline` a whole image. */
function describeExpectation({ type, not, ...fields }: Expectation): string {
  const shown = Object.entries(fields).map(([name, value]) =>
    ["value", "baseline"].includes(name) ? name : `${name === type ? "" : `${name} `}${JSON.stringify(value)}`,
  );
  return `${not ? "no " : ""}${type} ${shown.join(", ")}`;
}

export function problemRow({ code, message, selector, rule, strength }: Report["problems"][number]): Row {
  const tone = strength === "hint" ? "uncertain" : "fail";
  return { tone, label: spaced(code), text: message, detail: dotted(rule && `Rule ${rule} (${strength})`, selector) };
}

export function noteRow(note: Report["notes"][number]): Row {
  const row = problemRow(note);
  return { ...row, tone: "quiet", detail: dotted(row.detail, `Not counted: ${note.reason}`) };
}

export const warningRow = ({ code, message }: Warning): Row => ({
  tone: "uncertain",
  label: spaced(code),
  text: message,
});
