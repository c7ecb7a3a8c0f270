// Adds to evidence what takes time to learn, once the waiting is over: where its errors came from, and whether the page is broken.
import type { Evidence } from "../../../contract/evidence.ts";
import { consoleOf } from "../../page/log/console.ts";
import type { ContextVisit } from "../../pool/context.ts";
import { locateLines } from "./sources.ts";
import { standingProblem } from "./standing.ts";

const MOST_LOCATED = 6;

export async function explainErrors(visit: ContextVisit, evidence: Evidence): Promise<void> {
  evidence.standing = await standingProblem(visit);
  const { lines } = consoleOf(visit.page.journal);
  const thrown = evidence.exceptions
    .filter(({ step }) => step >= 0 || evidence.stepCount === 0)
    .map((entry) => ({ entry, line: lines.find((each) => each.thrown === entry.message && each.at >= entry.at) }));
  const logged = (evidence.logged?.lines ?? [])
    .filter(({ level, thrown }) => level === "error" && !thrown)
    .map((entry) => ({ entry, line: lines.findLast(({ text }) => text === entry.text) }));
  const all = [...thrown, ...logged];
  const groups = [...Map.groupBy(all, ({ line }) => line?.text).values()].slice(0, MOST_LOCATED);
  await locateLines(
    visit,
    groups.flatMap(([first]) => first?.line ?? []),
  );
  for (const group of groups) for (const { entry } of group) Object.assign(entry, group[0]?.line?.place);
}
