import type { FindTextOptions, FoundText, TextMatch } from "../contract/browsing/find-text.ts";
import type { ReadLine } from "../contract/workers/vision-task.ts";
import type { ImageSource } from "../contract/workers/work.ts";
import { textMatcher } from "../text/match.ts";
import { union } from "../vision/boxes.ts";
import type { Services } from "./services.ts";

export async function readImage(
  image: ImageSource,
  { query, regex, region }: FindTextOptions,
  { vision }: Services,
): Promise<FoundText> {
  const { lines } = await vision("read", { image, region });
  const spansIn =
    query === undefined ? (text: string) => [{ start: 0, end: text.length }] : textMatcher(query, { regex });
  const matches = lines.flatMap((line) => {
    const text = textOf(line);
    return spansIn(text).flatMap(({ start, end }): TextMatch[] => {
      const words = wordsBetween(line, start, end);
      if (words.length === 0) return [];
      const box = words.map(({ x, y, width, height }) => ({ x, y, width, height })).reduce(union);
      return [
        {
          text: text.slice(start, end),
          line: text,
          ...box,
          source: "ocr",
          confidence: Math.min(...words.map(({ confidence }) => confidence)),
        },
      ];
    });
  });
  return { matchCount: matches.length, matches, text: lines.map(textOf).join("\n") };
}

const textOf = ({ words }: ReadLine): string => words.map(({ text }) => text).join(" ");

function wordsBetween({ words }: ReadLine, start: number, end: number): ReadLine["words"] {
  let at = 0;
  return words.filter(({ text }) => {
    const from = at;
    at += text.length + 1;
    return from < end && from + text.length > start;
  });
}
