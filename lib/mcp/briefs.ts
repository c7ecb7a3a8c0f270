import type { Inspection } from "../contract/inspect.ts";
import type { AnswerOf } from "../contract/operations.ts";
import type { StepResult } from "../contract/sequence.ts";
import type { Box, ImageReference, Warning } from "../contract/values.ts";
import type { TOOLS } from "./tools.ts";

export interface Picture {
  label: string;
  image: ImageReference;
  /** Where to look, if the image is too tall to show whole. */
  focus?: Box[];
  /** The image's own bytes, where the answer had them. */
  inline?: { data?: string; content_type: string };
}

/** An answer cut down to what a model needs for its next move. */
export interface Brief {
  facts: { warnings?: Warning[]; [name: string]: unknown };
  pictures?: Picture[];
}

export type ToolOperation = (typeof TOOLS)[keyof typeof TOOLS]["operation"];

const MOST_LINES = 8;
const MOST_ITEMS = 30;

export const BRIEFS: { [Name in ToolOperation]: (answer: AnswerOf<Name>) => Brief } = {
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
    };
    const unlike = failed.find(({ image }) => image);
    const picture = unlike?.image
      ? { label: "Differences from the baseline, in red", image: unlike.image, focus: unlike.regions }
      : { label: "The page afterwards, with changes in red", image: images.highlighted, focus: changes.regions };
    return { facts, pictures: passed ? [] : [picture] };
  },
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
  "wait-for-change": ({ image, step_results, regions, duration_ms: _, ...watched }) => ({
    facts: {
      ...watched,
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

const named = ({ id, width, height }: ImageReference) => ({ id, width, height });
const unlessEmpty = <Item>(list: Item[]) => (list.length > 0 ? list : undefined);
const isNews = ({ status, result, dialogs, downloads }: StepResult) =>
  status !== "ok" || (result ?? dialogs ?? downloads) !== undefined;

function someLines(lines: string[]): string[] {
  const shown = lines.slice(0, MOST_LINES).map((line) => (line.length > 100 ? `${line.slice(0, 100)}…` : line));
  return lines.length > MOST_LINES ? [...shown, `… and ${lines.length - MOST_LINES} more`] : shown;
}

/** The start of each list, and under `omitted` how much was left off. */
function capped(lists: Record<string, unknown[]>): object {
  const entries = Object.entries(lists);
  const long = entries.filter(([, list]) => list.length > MOST_ITEMS);
  return {
    ...Object.fromEntries(entries.map(([name, list]) => [name, list.slice(0, MOST_ITEMS)])),
    omitted: unlessEmpty(long.map(([name, list]) => `${list.length - MOST_ITEMS} more ${name}`))?.join(", "),
  };
}

function briefStep(step: StepResult): object {
  const { action, result } = step;
  if (action === "evaluate" || typeof result !== "object" || result === null) return step;
  if (action === "inspect") return { ...step, result: briefInspection(result as Inspection) };
  const { diff_image: _, image, ...rest } = result as { diff_image?: string; image?: ImageReference };
  return { ...step, result: { ...rest, image: image && named(image) } };
}

function briefInspection({ url, title, metadata, elements, headings, links, images, ...rest }: Inspection): object {
  return {
    url,
    title,
    httpStatusCode: metadata.httpStatusCode,
    elements: elements.map(({ role, tag, name, text, selector, state, attributes: { type, href } }) => ({
      role: role || tag,
      name,
      text: text === name ? undefined : text,
      selector,
      type,
      href,
      state: Object.keys(state).length > 0 ? state : undefined,
    })),
    ...capped({ headings, links, images }),
    ...rest,
  };
}
