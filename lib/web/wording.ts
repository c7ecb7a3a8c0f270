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

const OUTCOMES: Record<Judgement["outcome"], { did: string; advice: string }> = {
  accepted: { did: "The server accepted a write.", advice: "Repeating the steps would send it again." },
  changed: { did: "The page changed. Nothing was saved on a server.", advice: "Check the page before you go on." },
  asks: { did: "The page is waiting for an answer.", advice: "Answer it, and do not repeat the steps." },
  refused: { did: "The site or the browser refused.", advice: "Fix the cause before you try again." },
  unknown: {
    did: "A write was sent, and no clear answer came.",
    advice: "It may have been saved, so check before you repeat it.",
  },
  nothing: { did: "No step had a visible effect.", advice: "Check the page before you go on." },
  held: { did: "A write was held or blocked, and has not been sent.", advice: "" },
};

const BASES: Record<NonNullable<Judgement["basis"]>, string> = {
  reloaded: "A fresh page shows the result.",
  server: "The verdict rests on the server's response.",
  browser: "The result was only kept in the browser.",
  screen: "Only the screen shows the result.",
};

/** What the steps did and what to do next. The advice follows from the outcome, so the two cannot disagree. */
export function explanationOf({
  outcome,
  next,
  basis,
  step_results,
}: Pick<Report, "outcome" | "next" | "basis" | "step_results">): string {
  if (step_results.length === 0 && outcome === "nothing") return "No steps were run.";
  if (basis) return BASES[basis];
  const { did = "", advice = "" } = outcome ? OUTCOMES[outcome] : {};
  if (next === "retry")
    return `${outcome === "changed" ? "" : did} Nothing was submitted, so it is safe to try again.`.trim();
  return next === "escalate" ? `${did} ${advice}`.trim() : did;
}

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
  lasted: { tone: "pass", label: "lasted", text: "The reloaded page shows it now, and did not before." },
  absent: { tone: "fail", label: "did not last", text: "The reloaded page does not show it." },
  unknown: { tone: "uncertain", label: "not known", text: "The reloaded page could not show whether it was saved." },
};

export const STEP_TONES: Record<StepResult["status"], Tone> = { ok: "pass", error: "fail", skipped: "quiet" };

export const dotted = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(" · ");
export const spaced = (code: string): string => code.replaceAll("_", " ");
export const duration = (ms: number): string => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);
export const counted = (count: number, noun: string): string => `${count || "No"} ${noun}${count === 1 ? "" : "s"}`;

export function checkRow({ expectation, passed, actual, heldBefore, transient }: Check): Row {
  return {
    tone: passed ? "pass" : "fail",
    label: passed ? "met" : "not met",
    text: describeExpectation(expectation),
    detail: dotted(
      actual,
      heldBefore && "It already held before the steps.",
      transient && "It was shown only briefly.",
    ),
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
  return { ...row, tone: "quiet", detail: dotted(row.detail, note.reason) };
}

export const warningRow = ({ code, message }: Warning): Row => ({
  tone: "uncertain",
  label: spaced(code),
  text: message,
});
