// Chooses which lines an outline has: those that were asked for, those that are new, and those that fit.
import { cutBetweenWords, type Written } from "./write.ts";

export interface Entry extends Written {
  /** How far it lies outside the viewport: 0 inside it. */
  distance: number;
}

/** Each line that a page had at its last outline, and for each copy of it whether the caller has been shown it. */
export type Known = Map<string, boolean[]>;

export const CHARS_A_TOKEN = 4;
const GAP = "…";
/** Kept back for the last line. */
const NOTE_CHARS = 120;
const LINES_TO_A_CONTROL = 4;
const REFS = / \[e\d+\]/g;
const MOST_GONE = 3;
const GONE_CHARS = 80;

/** A match that has no control of its own brings the lines up to the next one, as a card's title brings its button. */
export function matching(entries: Entry[], query: string): Entry[] {
  const words = query.split(/\s+/);
  const texts = entries.map(({ text }) => text.replace(REFS, "").normalize().toLowerCase());
  const whole = texts.map((text) => text.includes(query));
  const hits = whole.includes(true) ? whole : texts.map((text) => words.every((word) => text.includes(word)));
  const kept = new Set<Entry>();
  for (const [index, hit] of hits.entries()) {
    const near = hit ? entries.slice(index, index + 1 + LINES_TO_A_CONTROL) : [];
    const end = near.findIndex(({ controls }) => controls.length > 0);
    for (const entry of near.slice(0, Math.max(0, end) + 1)) kept.add(entry);
  }
  return [...kept];
}

/** A line that was there, and that the caller has not been shown, is news once it is in view. */
export function compare(entries: Entry[], known: Known): { news: Entry[]; seen: Set<Entry>; gone: string[] } {
  const used = new Map<string, number>();
  const seen = new Set<Entry>();
  const news = entries.filter((entry) => {
    const copy = used.get(entry.text) ?? 0;
    used.set(entry.text, copy + 1);
    const wasShown = known.get(entry.text)?.[copy];
    if (wasShown) seen.add(entry);
    return wasShown === undefined || (!wasShown && entry.distance === 0);
  });
  const lost = [...known].flatMap(([text, copies]) =>
    copies.slice(used.get(text) ?? 0).flatMap((shown) => (shown ? text : [])),
  );
  // A line of which a control is still there has only changed, and is among the news.
  const refs = new Set(entries.flatMap(({ controls }) => controls.map(({ ref }) => ` [e${ref}]`)));
  return { news, seen, gone: lost.filter((text) => !text.match(REFS)?.some((ref) => refs.has(ref))) };
}

/** A few lines are quoted, without their refs. When a whole screen has given way to another, they are only counted. */
export function noteOnGone(gone: string[]): string {
  if (gone.length > MOST_GONE) return `(gone: ${gone.length} earlier lines)`;
  const words = gone.map((text) => text.replace(REFS, "").replaceAll('"', "'").trim());
  const short = words.map((text) => cutBetweenWords(text, GONE_CHARS));
  return short.length > 0 ? `(gone: ${short.join("; ")})` : "";
}

export function remember(entries: Entry[], shown: Set<Entry>): Known {
  const copies = Map.groupBy(entries, ({ text }) => text);
  return new Map([...copies].map(([text, each]) => [text, each.map((entry) => shown.has(entry))]));
}

function urgency({ line: { kind, inDialog }, distance }: Entry): number {
  if (kind === "alert") return -3;
  if (inDialog) return distance === 0 ? -2 : -1;
  return kind === "status" ? -1 : distance;
}

export function fit(entries: Entry[], maxTokens: number, lastLine?: string): { text: string; shown: Entry[] } {
  const join = (lines: (string | undefined)[]) => lines.filter(Boolean).join("\n");
  const whole = join([...entries.map(({ text }) => text), lastLine]);
  if (whole.length <= maxTokens * CHARS_A_TOKEN) return { text: whole, shown: entries };

  let room = maxTokens * CHARS_A_TOKEN - NOTE_CHARS;
  const chosen = new Map<Entry, string>();
  for (const entry of entries.toSorted((a, b) => urgency(a) - urgency(b))) {
    // A line may have the mark of a gap before it.
    const cost = entry.text.length + GAP.length + 2;
    const isCut = cost > room && entry.controls.length === 0 && chosen.size === 0;
    if (isCut)
      chosen.set(
        entry,
        entry.text
          .slice(0, room - 4)
          .replace(/ \S*$/, "")
          .toWellFormed() + GAP,
      );
    else if (cost <= room) chosen.set(entry, entry.text);
    else if (entry.distance === 0) continue;
    if (cost > room) break;
    room -= cost;
  }
  const lines = entries.flatMap((entry, index) => {
    if (!chosen.has(entry)) return [];
    return [index > 0 && !chosen.has(entries[index - 1] as Entry) ? GAP : undefined, chosen.get(entry)];
  });
  const left = entries.filter((entry) => chosen.get(entry) !== entry.text);
  const controls = left.reduce((sum, entry) => sum + entry.controls.length, 0);
  const note = `(left out: ${left.length} lines with ${controls} controls; scroll, or observe with query, within or maxTokens)`;
  return { text: join([...lines, note]), shown: entries.filter((entry) => chosen.get(entry) === entry.text) };
}
