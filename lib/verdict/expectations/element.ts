import type { ExpectationOf } from "../../contract/browsing/expectations.ts";
import type { ElementFacts, Look, Passage } from "../../contract/evidence.ts";
import { EVIDENCE_LIMITS } from "../../contract/evidence-limits.ts";
import { phraseOf } from "../../evidence/passages.ts";
import { fold } from "../../text/fold.ts";
import { textMatcher } from "../../text/match.ts";
import { overlaps } from "../../vision/boxes.ts";
import type { Analysis } from "../analysis.ts";
import { quoted } from "../explain/wording.ts";
import { decisiveInput, isNewDocument, judgedInputs } from "../reading/steps.ts";
import { ECHO, isEcho } from "../reading/typing.ts";
import type { CheckDetail } from "./detail.ts";
import { affirms } from "./mentions.ts";

type Expected = ExpectationOf<"element">;

/** An element with more text than this is a section of the page, and not itself a message. */
const LONGEST_MESSAGE = 500;
/** Of more matches than this, the rest are rows of a list and no messages. */
const MOST_READ = 50;

export function findElement(expected: Expected, analysis: Analysis): CheckDetail {
  const { selector, count } = expected;
  const fits = fitsWith(expected);
  const listed = (look?: Look) =>
    look?.elements.find((each) => each.selector === selector) ?? { matches: [], count: 0 };
  const visible = (look?: Look) => listed(look).matches;
  const isPlain = [phraseOf(expected), expected.value, expected.checked, expected.disabled].every(
    (each) => each === undefined,
  );
  const countIn = (look?: Look) => (isPlain ? listed(look).count : visible(look).filter(fits).length);
  const enough = (found: number) => (count === undefined ? found > 0 : found === count);
  const all = visible(analysis.after);
  const matches = all.filter(fits);
  const locate = (look: Look) => passagesIn(visible(look).filter(fits).slice(0, MOST_READ), look);
  const passages = locate(analysis.after);
  const isCut = ({ text }: ElementFacts) =>
    text.length >= EVIDENCE_LIMITS.textChars && phraseOf(expected) !== undefined;
  const isUnread =
    analysis.after.truncated === "frames" ||
    (!isPlain && (listed(analysis.after).count > all.length || all.some(isCut)));
  return {
    holds: enough(countIn(analysis.after)),
    heldBefore: enough(countIn(analysis.before)) || (expected.value !== undefined && wereOnlyFilled(matches, analysis)),
    seenEarlier: countIn(analysis.before) + countIn(analysis.loaded) > 0,
    unknown: isUnread && (count !== undefined || matches.length === 0),
    locate,
    keys: matches.flatMap(({ key, dialog }) => (dialog ? [key, dialog] : [key])),
    boxes: matches.map(({ box }) => box),
    passages,
    doubt: onlyEchoes(expected, passages, analysis) ? ECHO : undefined,
    actual:
      countIn(analysis.after) > 1
        ? `${countIn(analysis.after)} such elements are visible`
        : describe(expected, all, matches),
  };
}

const passagesIn = (elements: ElementFacts[], { passages }: Look): Passage[] =>
  passages.filter((passage) => elements.some((facts) => holds(facts, passage)));

const holds = ({ key, text, box }: ElementFacts, passage: Passage): boolean =>
  key === passage.key || (text.length < LONGEST_MESSAGE && overlaps(box, passage.box) && text.includes(passage.text));

/** A value that a step put there holds with or without the submission that follows it. */
function wereOnlyFilled(fields: ElementFacts[], analysis: Analysis): boolean {
  const submitted = decisiveInput(analysis);
  if (!submitted || fields.length === 0 || isNewDocument(analysis.before, analysis.after)) return false;
  const fills = judgedInputs(analysis).filter(({ step, typed }) => step < submitted.step && typed !== undefined);
  return fields.every(({ selector }) => fills.some(({ target }) => target?.selector === selector));
}

function onlyEchoes(expected: Expected, passages: Passage[], analysis: Analysis): boolean {
  const phrase = phraseOf(expected);
  if (phrase === undefined) return false;
  const saying = passages.filter(({ text }) => affirms(text, textMatcher(phrase)));
  return saying.length > 0 && saying.every((passage) => isEcho(analysis, passage, phrase, expected.selector));
}

function fitsWith(expected: Expected): (facts: ElementFacts) => boolean {
  const { text, value, checked, disabled } = expected;
  const phrase = phraseOf(expected);
  const match = phrase === undefined ? undefined : textMatcher(phrase);
  const says = (facts: ElementFacts) => {
    if (!match || affirms(facts.text, match)) return true;
    // A selector finds by part of a word too. But it also finds "Not saved", and words that nobody can see.
    return text === undefined && facts.text.trim() !== "" && match(facts.text).length === 0;
  };
  const hasValue = (facts: ElementFacts) => {
    const isChosenLabel = facts.value !== undefined && facts.text !== "" && fold(facts.text) === fold(value ?? "");
    return facts.value?.normalize() === value?.normalize() || isChosenLabel;
  };
  return (facts) =>
    says(facts) &&
    (value === undefined || hasValue(facts)) &&
    (checked === undefined || facts.checked === checked) &&
    (disabled === undefined || facts.disabled === disabled);
}

function describe(expected: Expected, all: ElementFacts[], matches: ElementFacts[]): string {
  const fitting = matches.length > 0;
  const [first] = fitting ? matches : all;
  if (!first) return `nothing visible matches ${expected.selector}`;
  const facts = [
    expected.text !== undefined && `says ${quoted(first.text)}`,
    expected.value !== undefined && describeValue(first, fitting),
    expected.checked !== undefined && describeTick(first),
    expected.disabled !== undefined && (first.disabled ? "is disabled" : "is enabled"),
  ].filter(Boolean);
  if (facts.length > 0) return `${first.selector} ${facts.join(" and ")}`;
  return fitting ? `1 such element is visible (${first.selector})` : `${first.selector} says ${quoted(first.text)}`;
}

function describeValue({ value, secret }: ElementFacts, fitting: boolean): string {
  if (value === undefined) return "is not a field";
  return secret ? `holds ${fitting ? "that" : "another"} password` : `holds ${quoted(value)}`;
}

function describeTick({ checked }: ElementFacts): string {
  if (checked === undefined) return "cannot be checked";
  return checked ? "is checked" : "is not checked";
}
