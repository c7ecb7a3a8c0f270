// The answers of the tools that work on an open page. A model reads one at every move, so nothing is said twice.
import type { ActAnswer } from "../contract/browsing/act.ts";
import type { ObserveAnswer } from "../contract/browsing/observe.ts";
import type { OpenAnswer } from "../contract/browsing/open.ts";
import type { ImageReference } from "../contract/values.ts";
import { unsentAmong } from "../text/write-lines.ts";
import { type Brief, briefStep, unlessEmpty } from "./brief.ts";

const ifFailing = (status = 200): number | undefined => (status >= 400 ? status : undefined);

export const briefOpen = ({
  session_id,
  url,
  title,
  httpStatusCode,
  problems = [],
  warnings,
  outline,
}: OpenAnswer): Brief => ({
  facts: {
    session_id,
    url,
    title,
    httpStatusCode: ifFailing(httpStatusCode),
    problems: unlessEmpty(problems),
    warnings: unlessEmpty(warnings),
    outline,
  },
});

export function briefObserve({ url, title, metadata, warnings, outline, screenshot, ...asked }: ObserveAnswer): Brief {
  const { content, console } = asked;
  const problems = unlessEmpty(asked.problems ?? []);
  const httpStatusCode = ifFailing(metadata.httpStatusCode);
  return {
    facts: { url, title, httpStatusCode, problems, content, console, warnings: unlessEmpty(warnings), outline },
    pictures: screenshot && [{ label: "Screenshot", image: screenshot.image }],
  };
}

export function briefAct(answer: ActAnswer): Brief {
  const { verdict, next, outcome, summary, problems, checks, recheck, step_results, images, url, outline } = answer;
  const unsaid = (words: string) => !summary.toLowerCase().includes(words.toLowerCase());
  const failed = checks.filter(({ passed, actual }) => !passed && unsaid(actual));
  const stopped = step_results.some(({ status }) => status !== "ok");
  const steps = step_results.filter((step) => stopped || (step.result ?? step.dialogs ?? step.downloads) !== undefined);
  const taken = step_results.flatMap(({ action, result }) =>
    action === "screenshot" ? ((result as { image?: ImageReference } | undefined)?.image ?? []) : [],
  );
  return {
    facts: {
      verdict,
      next,
      outcome,
      summary,
      problems: unlessEmpty(problems.map(({ message }) => message).filter(unsaid)),
      failedChecks: unlessEmpty(failed.map(({ expectation, actual }) => ({ expectation, actual }))),
      // For log, which gives all that they sent and got.
      failedRequests: unlessEmpty(
        answer.requests.flatMap(({ id, status = 0, said }) => (id && (status >= 400 || said) ? id : [])),
      ),
      requests: unlessEmpty(unsentAmong(answer.requests).map(({ ms: _, ...write }) => write)),
      recheck: recheck?.result,
      step_results: unlessEmpty(
        steps.map(({ url: _, phase, error, ...step }) => ({
          ...briefStep(step),
          phase: phase === "setup" ? phase : undefined,
          error: error && unsaid(error) ? error : undefined,
        })),
      ),
      reportUrl: images || (verdict && verdict !== "pass") ? answer.reportUrl : undefined,
      recording: answer.recording?.url,
      warnings: unlessEmpty(answer.warnings),
      url,
      outline,
    },
    pictures: [
      ...taken.toReversed().map((image) => ({ label: "Screenshot", image })),
      ...(images ? [{ label: "The page afterwards, with changes in red", image: images.highlighted }] : []),
    ],
  };
}
