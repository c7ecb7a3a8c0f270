// The banner and the timeline of a report, on every scenario of the corpus.
import { expect, test } from "vitest";
import { timelineOf } from "../../lib/verdict/explain/timeline.ts";
import { judge } from "../../lib/verdict/judge.ts";
import { explanationOf } from "../../lib/web/wording.ts";
import { corpus } from "../verdict/corpus/index.ts";
import { evidenceFor } from "../verdict/recordings.ts";

const judged = corpus.map((scenario) => {
  const evidence = evidenceFor(scenario);
  return { id: scenario.id, evidence, answer: judge(evidence) };
});

test("a banner says that a write may have been saved only where that is the outcome, and never that it is safe then", () => {
  const wrong = judged.filter(({ answer, evidence }) => {
    const said = explanationOf({ ...answer, step_results: Array(evidence.stepCount) });
    const isUnknown = answer.outcome === "unknown" && answer.verdict !== "pass";
    return (
      said.includes("may have been saved") !== isUnknown ||
      (said.includes("safe") && answer.requests.some(({ state }) => state))
    );
  });
  expect(wrong.map(({ id }) => id)).toEqual([]);
});

test("every request that a verdict lists is in its timeline, in the same state", () => {
  const wrong = judged.filter(({ answer, evidence }) => {
    const events = timelineOf(evidence, answer.requests).flatMap(({ events }) => events);
    const isTold = ({ method, state, status }) =>
      events.some((event) => event.text.startsWith(method) && event.state === state && event.status === status);
    return !answer.requests.every(isTold);
  });
  expect(judged.filter(({ answer }) => answer.requests.length > 0).length).toBeGreaterThan(500);
  expect(wrong.map(({ id }) => id)).toEqual([]);
});
