// What the playground shows of each answer. Pure.
import { AfterimageError } from "../../client/errors.ts";
import type { Region } from "../../contract/browsing/diff.ts";
import type { StepResult } from "../../contract/browsing/sequence.ts";
import type { Judgement } from "../../contract/browsing/verify.ts";
import type { AnswerOf, OperationName } from "../../contract/operations.ts";
import type { JobAnswer } from "../../contract/resources/jobs.ts";
import type { ImageReference } from "../../contract/values.ts";
import { logLines } from "../../text/log-lines.ts";
import { findingLines } from "../../text/sweep-lines.ts";
import { nameOfWrite, unsentAmong } from "../../text/write-lines.ts";
import { auditTone, FAULT_NAMES, findingsLabel } from "../audit-wording.ts";
import {
  checkRow,
  counted,
  dotted,
  explanationOf,
  headlineOf,
  noteRow,
  problemRow,
  RECHECKS,
  type Row,
  STEP_TONES,
  spaced,
  type Tone,
  warningRow,
} from "../wording.ts";

export interface View {
  tone: Tone;
  headline: string;
  summary: string;
  aside?: string;
  links?: { text: string; href: string; download?: string }[];
  rows?: Row[];
  /** The writes that wait for Send or Drop. */
  held?: Judgement["requests"];
  outline?: string;
  /** By caption, in order. */
  pictures?: [caption: string, image: Pick<ImageReference, "url"> | undefined][];
}

const done = (summary: string, rest: Partial<View>): View => ({ tone: "quiet", headline: "Done", summary, ...rest });
const plain = (label: string, text: string, detail?: string): Row => ({ tone: "quiet", label, text, detail });

const stepRow = ({ status, action, step_index, error, phase }: StepResult): Row => ({
  tone: STEP_TONES[status],
  label: status,
  text: `${phase === "setup" ? "Setup step" : "Step"} ${step_index}: ${action}`,
  detail: error,
});

const regionRow = ({ kind, x, y, width, height }: Region): Row => plain(kind, `${width}×${height} at ${x}, ${y}`);

const pdfLink = (data: string, name: string) => ({
  text: `Download ${name}.pdf`,
  href: `data:application/pdf;base64,${data}`,
  download: `${name}.pdf`,
});

/** `/act` gives no verdict where nothing was expected. A job that an earlier version finished has no notes. */
function verdictView(answer: AnswerOf<"verify" | "act">): View {
  const { verdict, outcome, summary, next, checks, problems, notes = [], recheck, images, reportUrl } = answer;
  const unsent = unsentAmong(answer.requests ?? []);
  return {
    ...headlineOf(answer),
    summary,
    aside: dotted(verdict && outcome && `Outcome: ${outcome}`, next && `Next: ${next}`, explanationOf(answer)),
    links: reportUrl ? [{ text: "Open the full report", href: reportUrl }] : [],
    held: unsent.filter(({ state }) => state === "held"),
    rows: [
      ...unsent
        .filter(({ state }) => state === "blocked")
        .map((write) => plain("blocked", nameOfWrite(write), write.body)),
      ...checks.map(checkRow),
      ...(recheck ? [{ ...RECHECKS[recheck.result], detail: recheck.url }] : []),
      ...problems.map(problemRow),
      ...notes.map(noteRow),
    ],
    outline: answer.outline,
    pictures: [
      ["What changed", images?.highlighted],
      ["Before", images?.before],
      ["After", images?.after],
      ["The video", answer.recording],
      ["The reloaded page", recheck?.image],
    ],
  };
}

const VIEWS: { [Name in OperationName]: (answer: AnswerOf<Name>) => View } = {
  verify: verdictView,
  open: ({ url, title, outline, session_id }) => done(dotted(title, url, session_id), { outline }),
  act: verdictView,
  screenshot: ({ image, size_bytes }) =>
    done(`${image.width}×${image.height}, ${size_bytes.toLocaleString()} bytes.`, {
      pictures: [["Screenshot", image]],
    }),
  pdf: ({ data, size_bytes }) => done(`${size_bytes.toLocaleString()} bytes.`, { links: [pdfLink(data, "page")] }),
  inspect: ({ elements, truncated }) =>
    done(`${counted(elements.length, "element")} to act on${truncated ? ", and more past the limit" : ""}.`, {
      rows: elements.map(({ role, name, selector }) => plain(role, name, selector)),
    }),
  observe: ({ url, title, outline, screenshot }) =>
    done(dotted(title, url), { outline, pictures: [["The page", screenshot?.image]] }),
  sequence({ steps_completed, total_steps, step_results, outputs, recording }) {
    const failed = step_results.some(({ status }) => status === "error");
    return done(`${steps_completed} of ${counted(total_steps, "step")} succeeded.`, {
      ...(failed && { tone: "fail", headline: "A step failed" }),
      rows: step_results.map(stepRow),
      links: outputs.flatMap(({ type, data, name }) => (type === "pdf" && data ? pdfLink(data, name) : [])),
      pictures: [...outputs.map(({ name, image }): [string, typeof image] => [name, image]), ["The video", recording]],
    });
  },
  diff: ({ changed, regions, image, image_a, image_b }) =>
    done(`${counted(regions.length, "region")} changed.`, {
      headline: changed ? "They differ" : "They look the same",
      rows: regions.map(regionRow),
      pictures: [
        ["What changed", image],
        ["A", image_a],
        ["B", image_b],
      ],
    }),
  "wait-for-change": ({ outcome, elapsedSec, regions, step_results, image }) =>
    done(`The wait ended as ${outcome}, after ${elapsedSec} s.`, {
      ...(outcome === "timeout" && { tone: "uncertain", headline: "Timed out" }),
      rows: [...step_results.map(stepRow), ...regions.map(regionRow)],
      pictures: [["The last frame", image]],
    }),
  log: (log) => done(`${counted(log.console.length, "console line")}.`, { outline: logLines(log).join("\n") }),
  sweep({ id, summary, reportUrl, pages }) {
    const hasFaults = pages.some(({ problems, layout }) => problems.length + layout.length > 0);
    return done(summary, {
      ...(hasFaults && { tone: "fail", headline: "Faults were found" }),
      aside: `To see what an edit changes, sweep again with since: ${id}`,
      links: [{ text: "Open the contact sheet", href: reportUrl }],
      rows: pages.flatMap((page) => findingLines(page).map((line) => plain(`${page.width} px`, line, page.url))),
      pictures: pages.map(({ url, width, image }) => [`${url} at ${width} px`, image]),
    });
  },
  audit: ({ summary, reportUrl, results }) => ({
    tone: auditTone(results),
    headline: "Audit",
    summary,
    links: [{ text: "See the faults side by side", href: reportUrl }],
    rows: results.map((result) => ({
      tone: auditTone([result]),
      label: findingsLabel(result),
      text: FAULT_NAMES[result.fault],
      detail: result.summary,
    })),
    pictures: results.map(({ fault, image }) => [FAULT_NAMES[fault], image]),
  }),
  "find-text": ({ matchCount, matches }) =>
    done(`Matches: ${matchCount}.`, {
      rows: matches.map(({ source, text, x, y, selector }) => plain(source, text, dotted(`at ${x}, ${y}`, selector))),
    }),
};

export function viewOf<Name extends OperationName>(route: Name, answer: AnswerOf<Name>): View {
  const view = VIEWS[route](answer);
  const standing = "problems" in answer && !("checks" in answer) ? (answer.problems ?? []) : [];
  const broken = standing.map(({ code, message }): Row => ({ tone: "fail", label: spaced(code), text: message }));
  return { ...view, rows: [...broken, ...answer.warnings.map(warningRow), ...(view.rows ?? [])] };
}

export function jobView({ id, status, progress }: Pick<JobAnswer, "id" | "status"> & Partial<JobAnswer>): View {
  const aside = `Job ${id}. It continues if you leave, and the history lists it.`;
  return status === "queued" || !progress
    ? { tone: "quiet", headline: "Queued", summary: "The job waits for its turn.", aside }
    : { tone: "quiet", headline: "Running…", summary: `${progress.done} of ${progress.total} steps have run.`, aside };
}

export function errorView(error: unknown): View {
  if (!(error instanceof AfterimageError))
    return { tone: "fail", headline: "Error", summary: error instanceof Error ? error.message : String(error) };
  const { hint, issues = [], step_results = [] } = error.details;
  const issueRows = issues.map(({ path, message }): Row => ({ tone: "fail", label: path, text: message }));
  return {
    tone: "fail",
    headline: `Error: ${spaced(error.code)}`,
    summary: error.message,
    aside: hint,
    rows: [...(issues.length > 1 ? issueRows : []), ...step_results.map(stepRow)],
  };
}
