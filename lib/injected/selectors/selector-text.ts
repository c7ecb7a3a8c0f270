// Reading a selector's text: its parts, its quoted phrases and its words.
import { squeeze } from "../dom/tree.ts";
import { REF } from "../names.ts";

export const QUOTED = String.raw`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'`;
/** A quote opens a string only where one can begin, so `text=Don't save` has none. */
const TOKEN = new RegExp(String.raw`\\.|(?<=[=(\s])(?:${QUOTED})|.`, "gs");
const LETTER = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]`;

export const chainOf = (selector: string): string[] => split(selector, /\s*>>>\s*/y);
export const hasRef = (selector: string): boolean => chainOf(selector).some((part) => REF.test(part));
export const alternativesOf = (css: string): string[] => split(css, /,/y);
export const descendantsOf = (css: string): string[] => split(css, /(?<![>+~,\s])\s+(?![>+~,\s])/y);

/** Splits where a sticky `separator` matches outside quotes and brackets. */
function split(selector: string, separator: RegExp): string[] {
  const parts: string[] = [];
  let [start, depth] = [0, 0];
  for (const { 0: token, index } of selector.matchAll(TOKEN)) {
    depth += Number(token === "(" || token === "[") - Number(token === ")" || token === "]");
    separator.lastIndex = index;
    if (index < start || depth > 0 || !separator.test(selector)) continue;
    parts.push(selector.slice(start, index));
    start = separator.lastIndex;
  }
  return [...parts, selector.slice(start)].map((part) => part.trim());
}

export function unquote(text: string): string {
  const bare = /^(["']).*\1$/s.test(text) ? text.slice(1, -1).replace(/\\(.)/g, "$1") : text;
  return plain(bare);
}

/** Text as a person would type it: with straight quotes, and without what cannot be seen. */
export const plain = (text: string): string =>
  squeeze(
    text
      .replace(/[\u00ad\u200b\u200e\u200f]/g, "")
      .replace(/[‘’]/g, "'")
      .replace(/[“”]/g, '"')
      .replaceAll("…", "..."),
  ).normalize();

/** Matches a phrase as whole words, where its script has spaces between them. */
export const wordsPattern = (phrase: string): RegExp =>
  new RegExp(`(?<!${LETTER}(?=${LETTER}))${RegExp.escape(phrase)}(?!(?<=${LETTER})${LETTER})`, "iu");
