// A sweep's findings in words, for its summary, its report, the terminal and a model alike.
import type { ElementChange, LayoutFault } from "../contract/diagnosis/layout.ts";
import type { SweptPage } from "../contract/diagnosis/sweep.ts";
import { shortUrl } from "./short-url.ts";

const MOST_STYLES = 8;

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
const quoted = (text?: string): string => (text ? ` ${JSON.stringify(text)}` : "");

export const faultLine = ({ selector, text, detail }: LayoutFault): string => `${selector}${quoted(text)}: ${detail}`;

export function changeLine({ selector, text, textBefore, styles = {}, count }: ElementChange): string {
  const all = Object.entries(styles).map(([name, [from, to]]) => `${name} ${from} → ${to}`);
  const what = [
    ...all.slice(0, MOST_STYLES),
    ...(all.length > MOST_STYLES ? [`${all.length - MOST_STYLES} more`] : []),
    ...(textBefore === undefined ? [] : [`was ${JSON.stringify(textBefore)}`]),
  ];
  const others = count ? ` and ${count - 1} like it` : "";
  return `${selector}${quoted(text)}${others}${what.length > 0 ? `: ${what.join("; ")}` : ""}`;
}

export function findingLines({ problems, layout, changes = [] }: SweptPage): string[] {
  const mark = (finding: { new?: boolean }) => (finding.new ? "NEW " : "");
  return [
    ...problems.map((problem) => `${mark(problem)}${problem.code}: ${problem.message}`),
    ...layout.map((fault) => `${mark(fault)}${fault.kind} ${faultLine(fault)}`),
    ...changes.map(
      (change) =>
        `${change.kind === "style" || change.kind === "text" ? "changed" : change.kind} ${changeLine(change)}`,
    ),
  ];
}

/** Each page that has findings, with the widths at which they are the same. */
export function sweepLines(pages: SweptPage[]): string[] {
  return [...Map.groupBy(pages, ({ url }) => url)].flatMap(([url, ofUrl]) => {
    const found = ofUrl.flatMap((page) => findingLines(page).map((line) => ({ line, width: page.width })));
    const lines = [...Map.groupBy(found, ({ line }) => line)].map(
      ([line, at]) => `  [${at.map(({ width }) => width).join(", ")}] ${line}`,
    );
    return lines.length > 0 ? [url, ...lines] : [];
  });
}

export function summarizeSweep(pages: SweptPage[], isCompared: boolean): string {
  const urlsOf = (some: SweptPage[]) => [...new Set(some.map(({ url }) => url))];
  const named = (some: SweptPage[]) => {
    const paths = urlsOf(some).map((url) => shortUrl(url, pages[0]?.url));
    return paths.slice(0, 3).join(", ") + (paths.length > 3 ? ` and ${paths.length - 3} more` : "");
  };
  const unloaded = pages.filter(({ image }) => !image);
  const faulty = pages.filter(({ image, problems, layout }) => image && problems.length + layout.length > 0);
  const faults = faulty.flatMap(({ problems, layout }) => [...problems, ...layout]);
  const fresh = faults.filter((fault) => fault.new).length;
  const changed = pages.filter((page) => page.changed);
  const widths = [...new Set(pages.map(({ width }) => width))];
  const sentences = [
    `Swept ${counted(urlsOf(pages).length, "page")} at ${widths.join(" and ")} px.`,
    unloaded.length > 0 && `Not examined: ${named(unloaded)}.`,
    faults.length > 0
      ? `${counted(faults.length, "fault")}${isCompared ? ` (${fresh} new)` : ""} on ${named(faulty)}.`
      : unloaded.length < pages.length && `No fault was found${unloaded.length > 0 ? " on the others" : ""}.`,
    changed.length > 0 && `Changed: ${named(changed)}.`,
    changed.length === 0 && pages.some((page) => page.changed === false) && "No element changed.",
    isCompared &&
      pages.some(({ image, changed }) => image && changed === undefined) &&
      "Some were not in the earlier sweep.",
  ];
  return sentences.filter(Boolean).join(" ");
}
