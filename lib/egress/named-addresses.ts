import type { Expectation } from "../contract/browsing/expectations.ts";
import type { Step } from "../contract/browsing/steps.ts";
import type { BrowserTask } from "../contract/workers/browser-task.ts";
import { DOCUMENT_ORIGIN } from "./proxy.ts";

/** The addresses that the caller itself chose for a task. Its own HTML counts as one on loopback. */
export function namedAddresses({ page, steps, state, verify, sweep }: BrowserTask): string[] {
  const [first] = steps;
  const resumed = first?.action === "navigate" && URL.canParse(first.url) ? undefined : state?.url;
  const start = page.html === undefined ? (page.url ?? resumed) : DOCUMENT_ORIGIN;
  const named = [start, verify?.recheck?.url, ...steps.flatMap(inStep), ...inExpectations(verify?.expect ?? [])];
  named.push(...new Set(sweep?.targets.map(({ url }) => url)));
  return named.filter((url) => url !== undefined);
}

function inStep(step: Step): (string | undefined)[] {
  if (step.action === "navigate") return [step.url];
  if (step.action === "diff") return [step.url_b];
  return step.action === "expect" ? inExpectations(step.expect) : [];
}

const inExpectations = (expect: Expectation[]): string[] =>
  expect.flatMap((each) => ("url" in each && !each.not ? [each.url] : []));
