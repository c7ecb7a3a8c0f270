// What a sentence says, as far as its words tell. `language` is the one that its page declares.
import { fold } from "../text/fold.ts";
import type { Span } from "../text/match.ts";
import { NOT_YET, RESERVATION } from "./english.ts";
import { lexiconFor } from "./languages.ts";

const CLAUSE_END = /[.!?;,](?:\s|$)|[。！？；，、\n•·|]|\s[–—-]\s|\s(?:and|but|so|und|aber|et|mais|pero)\s/u;
const SENTENCE_END = /[.!](?:\s|$)|[。！]/u;
/** A negation further back than this belongs to another thought. */
const REACH_WORDS = 7;
const CLOSE_WORDS = 4;
/** What undoes a phrase from just behind it: "Saved: no", "保存できません". */
const DENIED_AFTER = [
  /^\s*[:=?–—-]\s*(?:no|never|false|none|not yet|nein|non|нет|否|いいえ)(?![\p{L}\p{N}]|\s+\p{L})/u,
  /^\s+(?:nothing|none|nicht|नहीं)(?!\p{L})/u,
  /^[\p{sc=Hiragana}出来]{0,8}(?:ません|ない|なかった|失敗)/u,
  /^\s*(?:失败|失敗|不成功|未成功|不了)/u,
  /^\p{sc=Hangul}{0,3}\s?(?:않|못|실패|안 )/u,
];
const ASKS_OR_COUNTS_NONE = /^[^.!。,:;–—]{0,30}\?|^:? 0(?![.,:]?\d)/u;
/** In quotation marks inside a sentence. After a colon it may be a server's reply. */
const QUOTED_NAME = /(?<=^|\p{L} )["“„«][^"“”«»]{1,80}["“”»](?= \p{L}|(?<!^.*["“„«].*["“„«].*)\.?$)/gu;
/** Capitalised words in a sentence that is not: "Never Say Goodbye added to cart", but not "No Users were added". */
const TITLE = /(?!Not? \p{Lu}\S* \p{Ll})(?:\p{Lu}\p{Ll}+ ){2,}(?!(?:was|were|ha[sv]e?|could|can|be)\b)(?=\p{Ll})/gu;

export const wordsOf = (text: string): string[] => fold(text).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

/** The last words of its clause before a place. "Could not add: Buy milk" is one clause. */
function wordsBefore(text: string, at: number, count: number): string {
  const lead = text
    .replace(TITLE, blank)
    .replace(QUOTED_NAME, blank)
    .slice(Math.max(0, at - 120), at);
  return fold(lead.split(CLAUSE_END).at(-1) ?? "")
    .split(" ")
    .slice(-count)
    .join(" ");
}

const blank = ({ length }: string): string => " ".repeat(length);

const wordsAfter = (text: string, at: number): string =>
  text
    .slice(at, at + 40)
    .normalize("NFKC")
    .toLowerCase();

/** Whether the sentence round a match says the opposite: "Not saved". */
export function isDenied(text: string, { start, end }: Span, language?: string, reach = REACH_WORDS): boolean {
  const { negators, harmless } = lexiconFor(fold(text), language);
  const tail = wordsAfter(text, end);
  return (
    negators.test(wordsBefore(text, start, reach).replace(harmless, "")) || DENIED_AFTER.some((each) => each.test(tail))
  );
}

/** Denied or, for a word of success, only asked or promised: "Saved?", "will be deleted", "0 files saved". */
export function isNegated(text: string, span: Span, language?: string): boolean {
  if (isDenied(text, span, language)) return true;
  if (!saysSuccess(text.slice(span.start, span.end), language)) return false;
  return (
    ASKS_OR_COUNTS_NONE.test(wordsAfter(text, span.end)) || NOT_YET.test(wordsBefore(text, span.start, CLOSE_WORDS))
  );
}

function successIn(folded: string, language?: string): Span | undefined {
  const found = lexiconFor(folded, language).successes.exec(folded);
  return found ? { start: found.index, end: found.index + found[0].length } : undefined;
}

export const saysSuccess = (text: string, language?: string): boolean => successIn(fold(text), language) !== undefined;

const withoutNames = (text: string): string => fold(text.replace(QUOTED_NAME, " ").replace(TITLE, " "));

/** It tells of a success. Many an error holds a word of success too: "Complete your profile first". */
export function confirms(text: string, language?: string): boolean {
  return withoutNames(text)
    .split(SENTENCE_END)
    .some((sentence) => {
      const success = successIn(sentence, language);
      return success && !RESERVATION.test(sentence) && !isNegated(sentence, success, language);
    });
}

const SHORT_WORDS = 5;

/** For a text that confirms: it says little else, says that all went well, or offers to undo. */
export const confirmsOutright = (text: string): boolean =>
  wordsOf(withoutNames(text)).length <= SHORT_WORDS || /success|\bundo\b/i.test(text);

/** `notices` asks only for what is told to the reader, and seldom stands in ordinary content. */
export function saysFailure(text: string, language?: string, list: "failures" | "notices" = "failures"): boolean {
  // What a success names is no report: `The rule "Payment failed" was saved`.
  const folded = saysSuccess(withoutNames(text), language) ? withoutNames(text) : fold(text);
  const lexicon = lexiconFor(folded, language);
  const plain = folded.replace(lexicon.harmless, " ");
  if (lexicon[list].test(plain)) return true;
  // "Not saved", but not "No longer shared: removed".
  return (
    list === "failures" &&
    plain.split(": ").some((part) => {
      const success = successIn(part, language);
      return success && isDenied(part, success, language, CLOSE_WORDS);
    })
  );
}

export const asksSomething = (text: string): boolean => /[?？؟]/.test(text);

/** One word is a badge or a label. */
export const isSentence = (text: string): boolean =>
  /\p{L}\S*\s+\S*\p{L}|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Thai}]{4}/u.test(text);
