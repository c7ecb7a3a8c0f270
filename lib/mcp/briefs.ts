import type { StepResult } from "../contract/browsing/sequence.ts";
import type { AnswerOf } from "../contract/operations.ts";
import { logLines } from "../text/log-lines.ts";
import { findingLines, sweepLines } from "../text/sweep-lines.ts";
import { type Brief, briefInspection, briefStep, capped, named, unlessEmpty } from "./brief.ts";
import { briefAct, briefObserve, briefOpen } from "./page-briefs.ts";
import type { TOOLS } from "./tools.ts";

export type ToolOperation = (typeof TOOLS)[keyof typeof TOOLS]["operation"];

const MOST_LINES = 8;

export const BRIEFS: { [Name in ToolOperation]: (answer: AnswerOf<Name>) => Brief } = {
  open: briefOpen,
  act: briefAct,
  observe: briefObserve,
  verify({ verdict, next, summary, problems, checks, changes, images, step_results, reportUrl, ...rest }) {
    const passed = verdict === "pass";
    const failed = checks.filter((check) => !check.passed);
    const facts = {
      verdict,
      outcome: rest.outcome,
      next,
      summary,
      problems,
      notes: unlessEmpty(rest.notes.map(({ message, reason }) => `${message}. ${reason}`)),
      requests: passed ? undefined : unlessEmpty(rest.requests),
      recheck: rest.recheck && { result: rest.recheck.result, image: rest.recheck.image?.id },
      failedChecks: failed.map(({ expectation, actual, image }) => ({ expectation, actual, image: image?.id })),
      changes: {
        url: changes.url,
        title: changes.title,
        textAdded: someLines(changes.textAdded),
        textRemoved: someLines(changes.textRemoved),
      },
      images: { before: images.before.id, after: images.after.id, highlighted: images.highlighted.id },
      step_results: unlessEmpty(step_results.filter((step) => !passed || isNews(step)).map(briefStep)),
      reportUrl: passed ? undefined : reportUrl,
      question: rest.question,
      warnings: unlessEmpty(rest.warnings),
      outline: rest.outline,
    };
    const unlike = failed.find(({ image }) => image);
    const picture = unlike?.image
      ? { label: "Differences from the baseline, in red", image: unlike.image, focus: unlike.regions }
      : { label: "The page afterwards, with changes in red", image: images.highlighted, focus: changes.regions };
    return { facts, pictures: passed ? [] : [picture] };
  },
  log: (log) => ({ facts: { warnings: unlessEmpty(log.warnings), outline: logLines(log).join("\n") } }),
  sweep({ id, summary, pages, reportUrl, warnings }) {
    const telling = pages.filter((page) => page.image && findingLines(page).length > 0);
    const images = telling.map(({ url, width, image }) => `${image?.id}: ${url} at ${width}`);
    const outline = sweepLines(pages).join("\n");
    return { facts: { id, summary, images: unlessEmpty(images), reportUrl, warnings: unlessEmpty(warnings), outline } };
  },
  audit: ({ summary, results, reportUrl, warnings }) => ({
    facts: {
      summary,
      results: results.map(({ fault, findings, summary, image }) => ({ fault, findings, summary, image: image.id })),
      reportUrl,
      warnings: unlessEmpty(warnings),
    },
  }),
  screenshot: ({ image, data, content_type, httpStatusCode, metadata, warnings }) => ({
    facts: { image: named(image), httpStatusCode, metadata, warnings },
    pictures: [{ label: "Screenshot", image, inline: { data, content_type } }],
  }),
  inspect: ({ warnings, ...inspection }) => ({ facts: { ...briefInspection(inspection), warnings } }),
  sequence: ({ outputs, step_results, steps_completed, total_steps, warnings }) => ({
    facts: {
      steps_completed,
      total_steps,
      step_results: step_results.map(briefStep),
      outputs: outputs.map(({ type, name, step_index, image, changed_pct }) => {
        return { type, name, step_index, image: image && named(image), changed_pct };
      }),
      warnings,
    },
    // The latest first: if there are too many to show, the end of a sequence says the most.
    pictures: outputs
      .toReversed()
      .flatMap(({ name, image, data, content_type }) =>
        image ? [{ label: name, image, inline: { data, content_type } }] : [],
      ),
  }),
  "wait-for-change": ({ image, step_results, regions, problems = [], duration_ms: _, ...watched }) => ({
    facts: {
      ...watched,
      problems: unlessEmpty(problems),
      ...capped({ regions }),
      image: named(image),
      step_results: unlessEmpty(step_results.map(briefStep)),
    },
  }),
  diff: ({ image, regions, identical, changed, ssim, changedFraction, sizeChanged, warnings }) => ({
    facts: {
      identical,
      changed,
      ssim,
      changedFraction,
      sizeChanged,
      ...capped({ regions }),
      image: named(image),
      warnings,
    },
    pictures: changed ? [{ label: "b, with changes in red", image, focus: regions }] : [],
  }),
  "find-text": ({ matchCount, matches, text, warnings }) => ({
    facts: { matchCount, ...capped({ matches }), text, warnings },
  }),
};

const isNews = ({ status, result, dialogs, downloads }: StepResult) =>
  status !== "ok" || (result ?? dialogs ?? downloads) !== undefined;

function someLines(lines: string[]): string[] {
  const shown = lines.slice(0, MOST_LINES).map((line) => (line.length > 100 ? `${line.slice(0, 100)}…` : line));
  return lines.length > MOST_LINES ? [...shown, `… and ${lines.length - MOST_LINES} more`] : shown;
}
