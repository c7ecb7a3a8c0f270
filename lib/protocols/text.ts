// What an answer says that is not JSON: a few words, or markup.
import { decodeHTML } from "entities";
import { saysFailure } from "../lexicon/meaning.ts";
import { ACCEPTED, failed, refused, UNREADABLE } from "./endings.ts";
import type { Ending } from "./types.ts";

const START = 2000;
const LONGEST_NOTICE = 300;
const CRASH = /^(?:\s|<br \/>)*(?:(?:<b>)?(?:Fatal error|Parse error)(?:<\/b>)?: |Traceback \(most recent call last\))/;
const REFUSALS = [
  /^(?:error|failed|failure)(?:$|[:!])/i,
  /^(?:<\?xml[^>]*>\s*)?(?:<(?:response|result)\b[^>]*>\s*)?<error\b[^>]*>\s*(?:[^<\s]|<\w)/i,
  /^(?:<\?xml[^>]*>\s*)?<(?:response|result)\b[^>]*>\s*<(?:status>(?:error|fail)|success>false)/i,
];
const SHOWS_ERROR =
  /\s(?:aria-invalid=["']?true|role=["']?alert\b|(?:class|id)=["'][^"'<>]{0,300}(?:\balert\b|danger|error|is-invalid))/;
const BINARY = /[^\P{Cc}\s]|\ufffd/u;

export const isMarkup = (text: string): boolean => /<[a-z!?/][^<>]{0,2000}>/i.test(text.slice(0, 10 * START));

/** What a reader would see of it. */
export const wordsInMarkup = (markup: string): string =>
  decodeHTML(markup.slice(0, 25 * START).replace(/<(script|style)\b.*?(?:<\/\1>|$)|<[^<>]*>/gis, " "))
    .replace(/\s+/g, " ")
    .trim();

/** Markup says neither yes nor no. `sent` is what the request held, which a server may well repeat. */
export function endingOfText(text: string, sent = ""): Ending {
  const start = text.trimStart().slice(0, START).trimEnd();
  if (start === "" || (start.length > 8 && sent.includes(start))) return ACCEPTED;
  if (CRASH.test(start)) return failed(wordsInMarkup(start));
  if (REFUSALS.some((pattern) => pattern.test(start))) return refused(wordsInMarkup(start));
  if (isMarkup(text) || BINARY.test(start)) return UNREADABLE;
  if (start.length > LONGEST_NOTICE || !saysFailure(start)) return ACCEPTED;
  return saysFailure(start, undefined, "notices") ? refused(start) : UNREADABLE;
}

/** For markup that comes in a protocol's own answer of success, which an app may still use to show an error. */
export const endingOfUpdate = (markup: string): Ending => (SHOWS_ERROR.test(markup) ? UNREADABLE : ACCEPTED);
