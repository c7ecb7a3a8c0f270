// What the steps themselves brought to the page. It proves no success, and reports no failure.

import type { Evidence, Input, Passage } from "../../contract/evidence.ts";
import { confirms, isSentence, saysFailure, saysSuccess, wordsOf } from "../../lexicon/meaning.ts";
import { fold } from "../../text/fold.ts";
import { textMatcher } from "../../text/match.ts";
import { textChanges } from "./effects.ts";
import { type Entered, requestsSince } from "./requests.ts";
import { decisiveInput, startingLook } from "./steps.ts";

export const ECHO =
  "The expected text is only the page repeating what was typed. Expect something that follows from submitting it";

const SHORTEST_VERB = 4;

/** A preview may drop the marks of Markdown, so words are compared and not characters. */
export function isPartOf(phrase: string, typed: string): boolean {
  const [wanted, given] = [wordsOf(phrase), new Set(wordsOf(typed))];
  return textMatcher(phrase)(typed).length > 0 || (wanted.length > 0 && wanted.every((word) => given.has(word)));
}

/** A form that comes back filled in may show its typing in a heading or a preview, whether or not it was saved. */
export const isStillInField = ({ inputs, after }: Evidence, phrase: string): boolean =>
  phrase !== "" &&
  inputs.some(({ typed = "" }) => isPartOf(phrase, typed)) &&
  after.drafts.some((draft) => isPartOf(phrase, draft));

/** "Fix the login error" is a fine thing to have typed. */
export const withoutTyping = ({ inputs }: Evidence, text: string): string =>
  inputs.reduce((rest, { typed }) => (typed ? blankOut(rest, typed) : rest), fold(text));

/** Text that only repeats the typing shows neither a success nor what a dialog is for. */
export const onlyRepeatsTyping = (evidence: Evidence, text: string): boolean =>
  text !== "" && !/\p{L}/u.test(withoutTyping(evidence, text)) && withoutTyping(evidence, text) !== fold(text);

/**
 * What a message says in its own words: not what was typed, not the verb of the button ("Rejected" after Reject), and,
 * where it confirms something, not the titles that were on the page.
 */
export function ownWordsOf(evidence: Evidence, text: string): string {
  const { language } = evidence.after;
  const rest = evidence.inputs.reduce((left, { typed }) => (typed ? blankOut(left, typed) : left), text);
  if (!saysFailure(rest, language)) return rest;
  const [verb = ""] = wordsOf(decisiveInput(evidence)?.target?.label ?? "");
  const echo =
    verb.length >= SHORTEST_VERB
      ? wordsOf(rest).find((word) => word.endsWith("ed") && word.startsWith(verb.slice(0, -1)))
      : undefined;
  const titles = startingLook(evidence).passages.filter(
    (old) => !old.message && isSentence(old.text) && old.text !== text,
  );
  const untitled = titles.reduce((left, title) => left.replace(title.text, " "), rest);
  const own = confirms(untitled, language) ? untitled : rest;
  return echo && !saysSuccess(echo) ? blankOut(own, echo) : own;
}

const blankOut = (text: string, phrase: string): string =>
  textMatcher(phrase)(text).reduceRight((rest, { start, end }) => `${rest.slice(0, start)} ${rest.slice(end)}`, text);

/** The page mirrored the typing, before anything was submitted. */
export function isEcho(analysis: Entered, passage: Passage, expected: string, within?: string): boolean {
  const typing = typingBehind(analysis, passage, expected);
  if (!typing) return false;
  const submitted = decisiveInput(analysis);
  if (submitted) return submitted.step > typing.step;
  // With nothing to submit, typing is the action: it may filter a list or fetch suggestions, or fill a named preview.
  const fetched = requestsSince(analysis, typing.step).length > 0;
  const filtered = textChanges(analysis).vanished.some(({ key }) => key !== passage.key);
  return isPartOf(expected, typing.typed ?? "") && !within && !fetched && !filtered;
}

function typingBehind(analysis: Evidence, passage: Passage, expected: string): Input | undefined {
  if (analysis.before.passages.some(({ text, mirrored }) => text === passage.text && !mirrored)) return undefined;
  const appeared = analysis.sightings.findLast(({ key, text }) => key === passage.key && text === passage.text);
  return analysis.inputs.findLast(({ typed, commits, step }) => {
    if (!typed || commits || !(passage.mirrored || appeared?.step === step)) return false;
    return isPartOf(expected, typed) || textMatcher(typed)(expected).length > 0;
  });
}
