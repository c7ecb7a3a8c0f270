import type { Box } from "../../contract/values.ts";
import type { ReadLine } from "../../contract/workers/vision-task.ts";
import { gapX, gapY, union } from "../boxes.ts";

type Word = ReadLine["words"][number];

/** In heights of the text. A space is about half of one, and nearly a whole one in fixed-width type. */
const WIDEST_SPACE = 1.25;

/** Lines from top to bottom and left to right. A wide gap, as between columns or buttons, ends a line. */
export function inReadingOrder(runs: Word[][]): ReadLine[] {
  const rows: { box: Box; runs: Word[][] }[] = [];
  const boxed = runs.filter((words) => words.length > 0).map((words) => ({ words, box: boxOf(words) }));
  for (const { words, box } of boxed.sort((a, b) => middle(a.box) - middle(b.box))) {
    const row = rows.at(-1);
    if (row && areLevel(row.box, box)) row.runs.push(words);
    else rows.push({ box, runs: [words] });
  }
  return rows.flatMap((row) => joinRuns(row.runs.sort((a, b) => boxOf(a).x - boxOf(b).x)));
}

const boxOf = (words: Box[]): Box => words.reduce(union);
const middle = (box: Box): number => box.y + box.height / 2;
const areLevel = (a: Box, b: Box): boolean => -gapY(a, b) > Math.min(a.height, b.height) / 2;

function joinRuns(runs: Word[][]): ReadLine[] {
  const lines: ReadLine[] = [];
  for (const words of runs) {
    const line = lines.at(-1);
    if (line && follows(boxOf(line.words), boxOf(words))) line.words.push(...words);
    else lines.push({ words });
  }
  return lines;
}

function follows(line: Box, run: Box): boolean {
  const [low, high] = [Math.min(line.height, run.height), Math.max(line.height, run.height)];
  return areLevel(line, run) && gapX(line, run) <= Math.min(high, low * 1.5) * WIDEST_SPACE;
}
