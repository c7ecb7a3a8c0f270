import { join } from "node:path";
import type { CallOptions, Client } from "../client/client.ts";
import type { AnswerOf, RequestOf } from "../contract/operations.ts";
import type { Box } from "../contract/values.ts";
import { logLines } from "../text/log-lines.ts";
import { sweepLines } from "../text/sweep-lines.ts";
import { unsentAmong, writeLines } from "../text/write-lines.ts";
import type { Outcome } from "./terminal.ts";

export type CommandName =
  | "open"
  | "act"
  | "observe"
  | "verify"
  | "screenshot"
  | "inspect"
  | "sequence"
  | "diff"
  | "find-text"
  | "log"
  | "sweep"
  | "audit";

export interface Output {
  /** Absent where an answer can neither pass nor fail. */
  outcome?: Outcome;
  /** The exit status of an answer that has no `outcome`. */
  exitsAs?: Outcome;
  lines: string[];
  /** Each with its bytes in base64, or else the id to fetch them by. `--json` saves only those marked `always`. */
  files?: { path: string; data?: string; id?: string; always?: boolean }[];
  link?: string;
}

interface Operation<Name extends CommandName> {
  call(client: Client): (request: RequestOf<Name>, options: CallOptions) => Promise<AnswerOf<Name>>;
  /** An answer as a person reads it. `out` is where its pictures should go. */
  tell(answer: AnswerOf<Name>, request: RequestOf<Name>, out?: string): Output;
}

const MOST_LINES = 20;

const some = (lines: string[]) =>
  lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES), `  … and ${lines.length - MOST_LINES} more`] : lines;
const at = ({ x, y, width, height }: Box) => `${width}x${height} at ${x},${y}`;
const count = (number: number, one: string, many = `${one}s`) => `${number} ${number === 1 ? one : many}`;

type Seen = Pick<AnswerOf<"open">, "url" | "outline" | "problems"> & { title?: string };

const pageLines = ({ url, title = "", outline, problems = [] }: Seen) => [
  `${url}  ${title}`.trimEnd(),
  ...problems.map(({ code, message }) => `  ! ${code}: ${message}`),
  ...outline.split("\n"),
];

const unsentLines = (requests: AnswerOf<"act">["requests"]) =>
  writeLines(unsentAmong(requests)).map((line) => `  ${line}`);

/** Without a verdict, so that `act … && act …` stops where a person would. */
const EXITS_AS: Record<AnswerOf<"act">["outcome"], Outcome> = {
  accepted: "pass",
  changed: "pass",
  asks: "pass",
  refused: "fail",
  nothing: "fail",
  unknown: "uncertain",
  held: "uncertain",
};

export const COMMANDS: { [Name in CommandName]: Operation<Name> } = {
  open: {
    call: (client) => client.open,
    tell: ({ session_id, ...page }) => ({ lines: [`Session: ${session_id}`, ...pageLines(page)] }),
  },
  act: {
    call: (client) => client.act,
    tell: ({ verdict, next, outcome, summary, problems, requests, step_results, url, outline, reportUrl }) => ({
      outcome: verdict,
      exitsAs: problems.some(({ code }) => code === "step_failed") ? "fail" : EXITS_AS[outcome],
      lines: [
        `${outcome}: ${summary}`,
        ...unsentLines(requests),
        ...(next && next !== "done" ? [`Next: ${next}`] : []),
        ...step_results.flatMap(({ action, result }) =>
          result === undefined ? [] : `  ${action}: ${JSON.stringify(result)}`,
        ),
        ...pageLines({ url, outline }),
      ],
      link: verdict && reportUrl,
    }),
  },
  observe: { call: (client) => client.observe, tell: (page) => ({ lines: pageLines(page) }) },
  verify: {
    call: (client) => client.verify,
    tell({ verdict, next, summary, checks, problems, notes, requests, changes, images, reportUrl, question }, _, out) {
      const diffs = checks.flatMap(({ image }, index) => (image ? [[`baseline-diff-${index}`, image] as const] : []));
      const pictures = [...Object.entries(images), ...diffs];
      return {
        outcome: verdict,
        lines: [
          summary,
          ...unsentLines(requests),
          ...checks.map(({ passed, expectation, actual }) => `  ${passed ? "✓" : "✗"} ${expectation.type}: ${actual}`),
          ...problems.map(({ code, message }) => `  ! ${code}: ${message}`),
          ...notes.map(({ message, reason }) => `  · ${message}. ${reason}`),
          ...(changes.url ? [`  → ${changes.url.to}`] : []),
          ...some(verdict === "pass" ? [] : changes.textAdded.map((text) => `  + ${text}`)),
          ...(verdict === "pass" ? [] : [`Next: ${next}`]),
          ...(question?.split("\n").map((line) => `  > ${line}`) ?? []),
        ],
        files: out ? pictures.map(([name, { id }]) => ({ path: join(out, `${name}.png`), id })) : [],
        link: reportUrl,
      };
    },
  },
  screenshot: {
    call: (client) => client.screenshot,
    tell: ({ data, image, httpStatusCode = 200 }, { format }, out = `screenshot.${format}`) => ({
      lines: [
        `${image.width}x${image.height}${httpStatusCode >= 400 ? `, of a page with status ${httpStatusCode}` : ""}`,
      ],
      files: [{ path: out, data }],
    }),
  },
  inspect: {
    call: (client) => client.inspect,
    tell: ({ url, title, elements, alerts, truncated, console }) => ({
      lines: [
        `${url}  ${title}`,
        ...elements.map(({ role, tag, name, text, selector, state }) => {
          const flags = Object.entries(state).flatMap(([flag, value]) => (value === true ? [`[${flag}]`] : []));
          return `  ${(role || tag).padEnd(10)} ${selector}  ${JSON.stringify(name || text)} ${flags.join(" ")}`.trimEnd();
        }),
        ...alerts.map(({ text, selector }) => `  ${"alert".padEnd(10)} ${selector}  ${JSON.stringify(text)}`),
        ...(console?.messages.map(({ type, text }) => `  console.${type}: ${text}`) ?? []),
        ...(truncated ? ["There is more: raise --limit, or give --query."] : []),
      ],
    }),
  },
  sequence: {
    call: (client) => client.sequence,
    tell: ({ outputs, step_results, steps_completed, total_steps }, { steps }, out = ".") => ({
      outcome: step_results.some((step) => step.status !== "ok" && !steps[step.step_index]?.optional) ? "fail" : "pass",
      lines: [
        `${steps_completed} of ${count(total_steps, "step")} ran.`,
        ...step_results.map(({ action, status, error, result }) => {
          const detail = error ?? (result === undefined ? "" : JSON.stringify(result).slice(0, 200));
          return `  ${{ ok: "✓", error: "✗", skipped: "-" }[status]} ${action} ${detail}`.trimEnd();
        }),
      ],
      files: outputs.map(({ name, format, step_index, data, image }) => {
        const stem = name.replace(/\.(?:png|jpe?g|webp|pdf)$/i, "").replace(/[^\p{L}\p{N}_-]+/gu, "-");
        return { path: join(out, `${step_index}-${stem.slice(0, 60)}.${format}`), data, id: image?.id };
      }),
    }),
  },
  diff: {
    call: (client) => client.diff,
    tell: ({ identical, changed, regions, changed_pct, image }, _, out) => ({
      outcome: changed ? "fail" : "pass",
      lines: changed
        ? [
            `${count(regions.length, "region")} changed (${changed_pct}% of the pixels).`,
            ...some(regions.map((region) => `  ${region.kind.padEnd(7)} ${at(region)}`)),
          ]
        : [identical ? "Identical." : "No visible difference."],
      files: out ? [{ path: out, id: image.id }] : [],
    }),
  },
  log: { call: (client) => client.log, tell: (log) => ({ lines: logLines(log) }) },
  sweep: {
    call: (client) => client.sweep,
    tell({ id, summary, pages, reportUrl }, { since }, out) {
      const faults = pages.flatMap(({ problems, layout }) => [...problems, ...layout]);
      const counts = (fault: { new?: boolean }) => since === undefined || fault.new;
      return {
        outcome: faults.some(counts) || pages.some(({ image }) => !image) ? "fail" : "pass",
        lines: [summary, ...sweepLines(pages), `Sweep: ${id}`],
        files: pages.flatMap(({ image, width }, index) =>
          out && image ? { path: join(out, `${index + 1}-${width}.png`), id: image.id } : [],
        ),
        link: reportUrl,
      };
    },
  },
  audit: {
    call: (client) => client.audit,
    tell({ summary, results, reportUrl }, _, out) {
      const found = results.flatMap(({ findings }) => findings);
      return {
        outcome: found.length === 0 ? "pass" : found.every((each) => each === "no_write") ? "uncertain" : "fail",
        lines: [
          summary,
          ...results.map(({ fault, findings, summary }) => `  ${findings.length > 0 ? "✗" : "✓"} ${fault}: ${summary}`),
        ],
        files: out ? results.map(({ fault, image }) => ({ path: join(out, `${fault}.png`), id: image.id })) : [],
        link: reportUrl,
      };
    },
  },
  "find-text": {
    call: (client) => client.findText,
    tell: ({ matchCount, matches, text }, { query }) =>
      query === undefined
        ? { lines: text.split("\n") }
        : {
            outcome: matchCount > 0 ? "pass" : "fail",
            lines: [
              `${count(matchCount, "match", "matches")}.`,
              ...matches.map((match) => `  ${at(match)}  ${match.line}`),
            ],
          },
  },
};
