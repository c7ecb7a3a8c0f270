/**
 * What each rule and exemption is worth: judges saved evidence with one of them off at a time, and counts the answers that
 * go wrong and right. Arguments are folders from `bench:real --evidence`, to judge beside the corpus.
 */
import { glob, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Case, Judgement } from "../lib/contract/browsing/verify.ts";
import { judge } from "../lib/verdict/judge.ts";
import { EXEMPTIONS } from "../lib/verdict/rules/exemptions.ts";
import { RULES } from "../lib/verdict/rules/index.ts";
import { corpus, departures } from "../test/verdict/corpus/index.ts";
import { evidenceFor } from "../test/verdict/recordings.ts";
import type { Condition } from "./real/conditions.ts";
import { scoreAfterimage } from "./real/score.ts";

interface Trial {
  evidence: Case;
  isRight(answer: Judgement): boolean;
}

async function* realTrials(folders: string[]): AsyncGenerator<Trial> {
  for await (const file of glob(folders.map((folder) => join(folder, "*.json")))) {
    const row: { evidence: Case; condition: Condition; happened: boolean } = JSON.parse(await readFile(file, "utf8"));
    yield {
      evidence: row.evidence,
      isRight: (answer) => scoreAfterimage(row.condition, row.happened, answer) === "ok",
    };
  }
}

const sets: Record<string, Trial[]> = {
  corpus: corpus.map((scenario) => ({
    evidence: evidenceFor(scenario),
    isRight: (answer) => departures(scenario, answer).length === 0,
  })),
  "real apps": await Array.fromAsync(realTrials(process.argv.slice(2))),
};

const table: Record<string, Record<string, string>> = {};
for (const [name, trials] of Object.entries(sets)) {
  const judged = trials.map((trial) => ({ ...trial, answer: judge(trial.evidence) }));
  console.log(`${name}: ${judged.filter(({ isRight, answer }) => isRight(answer)).length} of ${trials.length} right`);
  for (const id of [...RULES.map((rule) => rule.id), "expected", ...Object.keys(EXEMPTIONS)]) {
    const changes = judged
      .filter(({ answer }) => [...answer.problems, ...answer.notes].some((found) => Object.values(found).includes(id)))
      .map(({ evidence, isRight, answer }) => Number(isRight(answer)) - Number(isRight(judge(evidence, [id]))));
    const [earns, costs] = [1, -1].map((change) => changes.filter((each) => each === change).length);
    table[id] = { ...table[id], [name]: `+${earns} -${costs}` };
  }
}
console.table(table);
