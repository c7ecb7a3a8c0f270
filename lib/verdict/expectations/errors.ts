// Distinguishes an error that an expectation asks for from one that only happens to contain its words.

import type { Expectation } from "../../contract/browsing/expectations.ts";
import type { Passage } from "../../contract/evidence.ts";
import { signature } from "../../evidence/passages.ts";
import { saysFailure } from "../../lexicon/meaning.ts";
import { textMatcher } from "../../text/match.ts";
import type { Analysis } from "../analysis.ts";
import type { Message } from "../reading/messages.ts";
import { ownWordsOf } from "../reading/typing.ts";

/** In a language that the lists lack, only the expected text's share of the error shows that it was meant. */
const MOST_OF_MESSAGE = 0.5;

export const textOf = (expectation: Expectation): string => ("text" in expectation && expectation.text) || "";

export const namesError = (selector: string): boolean =>
  /error|invalid|danger/i.test(selector.replace(/:not\([^)]*\)|=\W?false/g, ""));

/** By its own words, with no message to hold it against. */
export const mayAskForError = (expectation: Expectation, { after }: Analysis): boolean =>
  !expectation.not &&
  (saysFailure(textOf(expectation), after.language) ||
    (expectation.type === "element" && namesError(expectation.selector)) ||
    (expectation.type === "request" && /^[45]/.test(String(expectation.status))));

export const messageHolding = (passage: Passage, { messages }: Analysis): Message | undefined =>
  messages.find(({ passages }) => passages.some((each) => signature(each) === signature(passage)));

/** `said` is a new message that satisfies the expectation. Whoever expects "report.pdf" has not asked for "report.pdf is too large". */
export function asksForError(expectation: Expectation, said: Message, analysis: Analysis): boolean {
  const { language } = analysis.after;
  if (said.tone === undefined || said.tone === "success") return false;
  const text = textOf(expectation);
  // `.toast` would match a success too.
  if (text === "") return said.tone === "error" && expectation.type === "element" && namesError(expectation.selector);
  const [span] = textMatcher(text, { regex: "regex" in expectation && expectation.regex })(said.text);
  const phrase = span ? said.text.slice(span.start, span.end) : text;
  const own = ownWordsOf(analysis, phrase);
  if (saysFailure(own, language)) return true;
  const rest = said.text.replace(phrase, " ");
  return (
    said.tone === "error" &&
    own.trim().length >= said.text.length * MOST_OF_MESSAGE &&
    !(saysFailure(rest, language) && wasContent(phrase, analysis))
  );
}

const wasContent = (phrase: string, { before }: Analysis): boolean =>
  before.passages.some(({ text }) => textMatcher(phrase)(text).length > 0);
