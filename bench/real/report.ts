// A row as a line, and the closing tables.
import { isPlain, shouldWork } from "./conditions.ts";
import type { Judge } from "./driver.ts";
import { labelOf, type Row } from "./rows.ts";
import { names502 } from "./score.ts";

type Test = (row: Row) => boolean;
type Measure = [title: string, among: Test, counts: Test];

const isFailure: Test = ({ condition, happened }) => isPlain(condition) && !happened;
const isSuccess: Test = ({ condition, happened }) => isPlain(condition) && shouldWork(condition) && happened;
const isLostReply: Test = ({ condition, happened }) =>
  isPlain(condition) && condition.fault === "reply lost" && happened;
const passed: Test = ({ answer }) => answer.verdict === "pass";
const passedGuards: Test = ({ answer }) => answer.guarded === true;
const isRight: Test = ({ score }) => score === "ok";

const AFTERIMAGE_MEASURES: Measure[] = [
  ["Failures that passed", isFailure, passed],
  ["Successes that passed", isSuccess, passed],
  [
    "Successes recognised with no expectation",
    ({ condition, happened }) => condition.nothingExpected === true && happened,
    ({ answer }) => answer.outcome === "accepted",
  ],
  ["Lost replies called unknown", isLostReply, ({ answer }) => answer.outcome === "unknown"],
  ["502 named", ({ condition }) => isPlain(condition) && condition.fault === "502", ({ answer }) => names502(answer)],
  ["Rechecks right", ({ condition }) => condition.rechecked === true, isRight],
  ["Unsafe retries", ({ happened }) => happened, ({ answer }) => answer.next === "retry"],
  ["Rows right", () => true, isRight],
];

const PLAYWRIGHT_MEASURES: Measure[] = [
  ["Failures that passed", isFailure, passed],
  ["Successes that passed", isSuccess, passed],
  ["Lost replies that passed", isLostReply, passed],
  ["Failures that passed, with guards", isFailure, passedGuards],
  ["Successes that passed, with guards", isSuccess, passedGuards],
];

const MEASURES: Record<Judge, Measure[]> = { Afterimage: AFTERIMAGE_MEASURES, Playwright: PLAYWRIGHT_MEASURES };

export const tablesOf = (rows: Row[]): string =>
  [...Map.groupBy(rows, ({ judge }) => judge)].map(([judge, own]) => tableOf(judge, own)).join("\n\n");

function tableOf(judge: Judge, rows: Row[]): string {
  const lines = MEASURES[judge].map(([name, among, counts]) => {
    const some = rows.filter(among);
    return `| ${name} | ${some.filter(counts).length} of ${some.length} |`;
  });
  return [`| | ${judge} |`, "|---|---|", ...lines].join("\n");
}

export function lineOf({ score, judge, app, action, condition, happened, answer, ms }: Row): string {
  const said = (answer.error ?? answer.summary ?? "").replace(/\s+/g, " ").slice(0, 200);
  const judged = [answer.verdict, answer.outcome].filter(Boolean).join(", ");
  const cells = [app, labelOf(judge, action, condition), happened ? "happened" : "not done", judged, `${ms} ms`, said];
  return `${(score === "ok" ? score : score.toUpperCase()).padEnd(16)}${cells.join(" | ")}`;
}
