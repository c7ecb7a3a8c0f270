// Questions about the text that a look took in.

import type { ExpectationOf } from "../contract/browsing/expectations.ts";
import type { Passage } from "../contract/evidence.ts";
import type { Span } from "../text/match.ts";

/** Kept, since the rules compare looks many times over and a new string must be hashed anew. */
const signatures = new WeakMap<Passage, string>();

export function signature(passage: Passage): string {
  const known = signatures.get(passage) ?? `${passage.key} ${passage.text}`;
  signatures.set(passage, known);
  return known;
}

export const withoutNumbers = (text: string): string => text.replace(/\d+/g, "");

export const isAnnounced = ({ role }: Passage): boolean => role === "alert" || role === "status";

export const looksBad = ({ markedAs, colour }: Passage): boolean =>
  markedAs === "error" || (colour === "red" && markedAs !== "success");

export const looksGood = ({ markedAs, colour, role }: Passage): boolean =>
  role !== "control" && role !== "cell" && (markedAs === "success" || colour === "green");

const TEXT_AT_END = /:(?:has-text|text-is|text)\((["']?)((?:(?!\1\)).)+)\1\)(?::visible)?$/;

/** The words that an element must show: those asked for, or those that the end of its selector finds it by. */
export const phraseOf = ({ text, selector }: ExpectationOf<"element">): string | undefined =>
  text ?? (/^text=(["']?)(.+)\1$/.exec(selector) ?? TEXT_AT_END.exec(selector))?.[2];

export type Matcher = (text: string) => Span[];

export function spansInScope(passage: Passage, match: Matcher, within?: string): Span[] {
  if (within === undefined) return match(passage.text);
  const parts = passage.scopes?.filter(({ selector }) => selector === within) ?? [];
  const inside = (span: Span) => parts.some(({ start, end }) => span.start >= start && span.end <= end);
  // A pattern may be anchored to the element's own text, which is only part of the line.
  const ofParts = parts.flatMap(({ start, end }) =>
    match(passage.text.slice(start, end)).map((span) => ({ start: start + span.start, end: start + span.end })),
  );
  const ofLine = parts.length > 0 ? match(passage.text).filter(inside) : [];
  const splitsWord = (at: number) => at > 0 && /^\p{L}{2}$/u.test(passage.text.slice(at - 1, at + 1));
  return ofLine.length > 0 ? ofLine : ofParts.filter(({ start, end }) => !splitsWord(start) && !splitsWord(end));
}
