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
