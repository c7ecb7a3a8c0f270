// Judges the whole corpus from its recordings, with no browser.
import { describe, expect, test } from "vitest";
import { judge } from "../../lib/verdict/judge.ts";
import { corpus, departures } from "./corpus/index.ts";
import { evidenceFor } from "./recordings.ts";

describe.for([...Map.groupBy(corpus, ({ theme }) => theme)])("%s", ([, scenarios]) => {
  for (const scenario of scenarios.filter(({ knownLimit }) => !knownLimit))
    test(`${scenario.verdicts.join(" or ")}: ${scenario.name}`, () => {
      const answer = judge(evidenceFor(scenario));
      expect(departures(scenario, answer), answer.summary).toEqual([]);
    });
});

describe("a known limit is still one", () => {
  for (const scenario of corpus.filter(({ knownLimit }) => knownLimit))
    test(scenario.id, () => expect(scenario.verdicts).not.toContain(judge(evidenceFor(scenario)).verdict));
});

/** The rules that spoke, or else what the expectations found. */
function causeOf({ problems, checks }) {
  const unmet = checks.filter(({ passed }) => !passed).map(({ expectation }) => `unmet ${expectation.type}`);
  return [...new Set([...problems.map(({ rule }) => rule), ...unmet])].join(", ") || "no proof";
}

test("each scenario that does not pass is stopped by what causes.txt lists for it", async () => {
  const lines = corpus
    .map((scenario) => [scenario.id, judge(evidenceFor(scenario))])
    .filter(([, { verdict }]) => verdict !== "pass")
    .map(([id, answer]) => `${id} → ${answer.verdict}, ${answer.outcome}: ${causeOf(answer)}\n`);
  await expect(lines.join("")).toMatchFileSnapshot("./causes.txt");
});
