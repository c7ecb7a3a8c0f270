// What a page did about a write that failed. Each function returns the sentence that says so, or with nothing.
import type { ElementFacts, Look } from "../../contract/evidence.ts";
import { AUDITED } from "../../evidence/audited.ts";
import { type Entry, mayOnlyMeasure } from "../../ledger/ledger.ts";
import { wordsOf } from "../../lexicon/meaning.ts";
import { overlaps } from "../../vision/boxes.ts";
import type { Analysis } from "../analysis.ts";
import type { JudgeContext } from "../context.ts";
import { isFresh, isNegative } from "../expectations/checks.ts";
import { quoted } from "../explain/wording.ts";
import type { Message } from "../reading/messages.ts";
import { decisiveInput, isNewDocument, seen } from "../reading/steps.ts";
import { onlyRepeatsTyping } from "../reading/typing.ts";

/** "Saving", "Please wait…" */
const UNDER_WAY = /^\p{L}+ing\W*$|(?:…|\.\.\.)$/u;

const matchesOf = ({ elements }: Look, wanted: string): ElementFacts[] =>
  elements.find(({ selector }) => selector === wanted)?.matches ?? [];

export const spoiledWrites = ({ requests }: Analysis): Entry[] =>
  requests.filter((write) => write.gate === "spoiled" && !mayOnlyMeasure(write));

/** A form that navigates is answered by the fault itself, and nothing of the app is left to look at. */
export const isLeftToBrowser = (analysis: Analysis): boolean =>
  isNewDocument(analysis.before, analysis.after) &&
  analysis.requests.findLast(({ topLevel }) => topLevel)?.gate === "spoiled";

export function complaint(analysis: Analysis): string | undefined {
  const { messages, before, after } = analysis;
  // "Try again later" has no word of failure, and is still an answer if it stands apart.
  const isNotice = ({ shape, text }: Message) =>
    shape !== "line" && !UNDER_WAY.test(text) && !onlyRepeatsTyping(analysis, text);
  const said =
    messages.find(({ tone }) => tone === "error") ??
    messages.find(({ tone }) => tone && tone !== "success") ??
    messages.find((message) => !message.tone && message.seenAt === undefined && isNotice(message));
  if (said) return `The page ${said.seenAt === undefined ? "says" : "briefly said"} ${quoted(said.text)}`;
  const refused = after.invalid.find(({ key }) => !before.invalid.some((old) => old.key === key));
  if (refused) return `The page marks a field with ${quoted(refused.message)}`;
  const asks = after.challenges.some(({ kind }) => !before.challenges.some((old) => old.kind === kind));
  return asks ? "The page asks to sign in" : undefined;
}

export function claim(context: JudgeContext): string | undefined {
  const { messages, checks, before, after } = context;
  const complains = complaint(context) !== undefined;
  // A change that the page rolled back with an error message is a correct optimistic update.
  const success = messages.find(({ tone, seenAt }) => tone === "success" && !(complains && seenAt !== undefined));
  if (success) return `It says ${quoted(success.text)}`;
  const shown = checks.filter(({ expectation: { type } }) => /^(?:text|element|title|url|dialog)$/.test(type));
  const holds = shown.every(({ passed, transient }) => passed && !(complains && transient));
  // Anything is absent from an error page.
  const isElsewhere = isBlank(context) || (complains && (before.url !== after.url || isNewDocument(before, after)));
  const proves = shown.some((check) => isFresh(check) && !(isElsewhere && isNegative(check)));
  return holds && proves ? "It shows what a success would show" : undefined;
}

export function lockedControl(analysis: Analysis): string | undefined {
  const { before, after } = analysis;
  const { action, target } = decisiveInput(analysis) ?? {};
  if (!target || isNewDocument(before, after)) return undefined;
  const earlier = matchesOf(before, AUDITED.disabled);
  // Enter in a field stands for its form's button, wherever that is.
  const isTarget = ({ selector, box }: ElementFacts) =>
    selector === target.selector ||
    (!earlier.some((old) => old.selector === selector) && (action !== "click" || overlaps(box, target.box)));
  const locked = matchesOf(after, AUDITED.disabled).find(isTarget);
  return locked && `${locked.text ? quoted(locked.text) : locked.selector} is left disabled`;
}

/** A field may put spaces and dashes of its own into a number. */
const letters = (text: string): string => wordsOf(text).join("");
const valuesIn = (look: Look): string[] => [
  ...look.drafts,
  ...matchesOf(look, AUDITED.fields).map(({ value = "" }) => value),
];

/** A page is right to empty a field that held one of the `secrets`. */
export function lostTyping(analysis: Analysis, secrets: readonly string[]): string | undefined {
  const { inputs, before, after } = analysis;
  const carried = spoiledWrites(analysis).flatMap(({ carries = [] }) => carries);
  const had = valuesIn(before).map(letters);
  // What lies under the page's error message is still there.
  const drawn = [...after.passages.map(({ text }) => text), ...(after.covered ?? [])];
  const has = [...valuesIn(after), drawn.join(" ")].map(letters);
  const lost = inputs.find(({ step, typed = "" }) => {
    const isIn = (texts: string[]) => texts.some((text) => text.includes(letters(typed)));
    const isSecret = secrets.some((secret) => secret.trim() === typed);
    return letters(typed) !== "" && !isSecret && (carried.includes(step) || isIn(had)) && !isIn(has);
  });
  return lost && `What was typed${lost.target ? ` into ${lost.target.selector}` : ""} is gone`;
}

const showsSomething = (look: Look): boolean =>
  seen(look.passages).length + look.painted.length + matchesOf(look, AUDITED.fields).length > 0;

export const isBlank = ({ before, after }: Analysis): boolean => showsSomething(before) && !showsSomething(after);
