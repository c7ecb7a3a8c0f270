// What a sentence says, as far as its words tell.
import { fold } from "../text/fold.ts";
import type { Span } from "../text/match.ts";
import { FAILURE, HARMLESS, NOTICE_OF_FAILURE } from "./failure-words.ts";
import { EMPTY_NEGATIONS, NEGATORS, NEGATORS_AFTER, NOT_YET, OUTRIGHT_SUCCESS, RESERVATION, SUCCESS } from "./words.ts";

const CLAUSE_END = /[.!?;,](?:\s|$)|[。！？；，、\n•·|]|\s[–—-]\s|\s(?:and|but|so|und|aber|et|mais|pero)\s/u;
/** A negation further back than this belongs to another thought. */
const REACH_WORDS = 7;
const CLOSE_WORDS = 4;
const ASKS = /^[^.!。,:;–—]{0,30}\?/u;
const QUOTED_NAME = /(?<=^|\p{L} )["“„«][^"“”«»]{1,80}["“”»](?= \p{L})/gu;
const LAST_NAME = /(?<=^(?:\p{L}+ ){1,3})["“„«][^"“”«»]{1,80}["“”»]\.?$/u;
const SENTENCE_END = /[.!](?:\s|$)|[。！]/u;
const COUNTS_NONE = /^:? 0(?![.,:]?\d)/;

/** The last words of its clause before a place. "Could not add: Buy milk" is one clause. */
function wordsBefore(text: string, at: number, count: number): string {
  const clauses = text.slice(Math.max(0, at - 120), at).split(CLAUSE_END);
  const lead = fold(clauses.at(-1) ?? "").replace(EMPTY_NEGATIONS, "");
  return lead.split(" ").slice(-count).join(" ");
}

const wordsAfter = (text: string, at: number): string =>
  text
    .slice(at, at + 40)
    .normalize("NFKC")
    .toLowerCase();

export const wordsOf = (text: string): string[] => fold(text).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

/** Whether the sentence round a match says the opposite: "Not saved". */
export const isDenied = (text: string, { start, end }: Span): boolean =>
  NEGATORS.test(wordsBefore(text, start, REACH_WORDS)) || NEGATORS_AFTER.test(wordsAfter(text, end));

/** Denied or, for a word of success, only asked or promised: "Saved?", "will be deleted", "0 files saved". */
export function isNegated(text: string, span: Span): boolean {
  if (isDenied(text, span)) return true;
  if (!saysSuccess(text.slice(span.start, span.end))) return false;
  const tail = wordsAfter(text, span.end);
  return ASKS.test(tail) || COUNTS_NONE.test(tail) || NOT_YET.test(wordsBefore(text, span.start, CLOSE_WORDS));
}

export const saysSuccess = (text: string): boolean => SUCCESS.test(fold(text));

/** The sentence that confirms something. Many an error holds a word of success too: "Complete your profile first". */
function confirmationIn(text: string): string | undefined {
  const sentence = fold(text.replace(QUOTED_NAME, " ")).split(SENTENCE_END).find(saysSuccess) ?? "";
  const success = SUCCESS.exec(sentence);
  if (!success || RESERVATION.test(sentence)) return undefined;
  return isNegated(sentence, { start: success.index, end: success.index + success[0].length }) ? undefined : sentence;
}

export const confirms = (text: string): boolean => confirmationIn(text) !== undefined;

/** Past doubt: it tells of a removal or of success as such, or ends on its word of success. */
export function confirmsOutright(text: string): boolean {
  const sentence = confirmationIn(text);
  return !!sentence && (OUTRIGHT_SUCCESS.test(sentence) || saysSuccess(sentence.split(" ").at(-1) ?? ""));
}

/** What a success quotes is a name: `The rule "Payment failed" was saved`. After a colon it may be a server's reply. */
function withoutHarmless(text: string): string {
  const unquoted = text.replace(QUOTED_NAME, " ").replace(LAST_NAME, "");
  return fold(saysSuccess(unquoted) ? unquoted : text).replace(HARMLESS, " ");
}

export function saysFailure(text: string): boolean {
  const plain = withoutHarmless(text);
  if (FAILURE.test(plain)) return true;
  const success = SUCCESS.exec(plain);
  if (!success) return false;
  // "Not saved", but not "No longer shared: removed".
  const lead = wordsBefore(plain, success.index, CLOSE_WORDS).split(":").at(-1) ?? "";
  return NEGATORS.test(lead) || NEGATORS_AFTER.test(plain.slice(success.index + success[0].length));
}

export const givesNoticeOfFailure = (text: string): boolean => NOTICE_OF_FAILURE.test(withoutHarmless(text));

export const asksSomething = (text: string): boolean => /[?？؟]/.test(text);
