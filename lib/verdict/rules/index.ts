// Tries every rule, and sorts what they find into problems and notes.
import type { Allowance, Note, Problem } from "../../contract/browsing/verify.ts";
import { textMatcher } from "../../text/match.ts";
import { matchesUrl } from "../../text/url-pattern.ts";
import { EXCUSES, type ExcuseId } from "./excuses.ts";
import { errorMessage, failureWords, invalidField, redText, scriptError, warningMessage } from "./messages.ts";
import { errorInAddress, errorPage, failedDownload, failedRead, failedWrite } from "./network.ts";
import { evidenceCut, failedStep, noEffect, stillWaiting } from "./progress.ts";
import { challenge, dismissedDialog, openDialog, openQuestion, unreadAlert } from "./questions.ts";
import type { Hearing, Rule, Suspect } from "./rule.ts";

/** In the order of likely cause. */
export const RULES: Rule<ExcuseId>[] = [
  errorPage,
  failedStep,
  failedWrite,
  challenge,
  errorMessage,
  invalidField,
  errorInAddress,
  failedRead,
  failedDownload,
  scriptError,
  dismissedDialog,
  openDialog,
  openQuestion,
  unreadAlert,
  stillWaiting,
  noEffect,
  evidenceCut,
  failureWords,
  redText,
  warningMessage,
];

export interface Found extends Suspect {
  rule: Rule;
  /** Set if it does not count. */
  excuse?: { id: string; reason: string; isForeseen?: boolean };
}

/** What was expected is no problem, and has still happened. */
export const stands = ({ excuse }: Found): boolean => !excuse || excuse.isForeseen === true;

const ALLOWED = { id: "allowed", reason: "allow says that it is normal in this app" };

/** `without` names rules and excuses to leave out, to see what they are worth. */
export function applyRules(hearing: Hearing, allow: Allowance[], without: string[] = []): Found[] {
  return RULES.filter(({ id }) => !without.includes(id)).flatMap((rule) =>
    rule.find(hearing).map((suspect) => {
      const id = rule.unless.find((each) => !without.includes(each) && EXCUSES[each].applies(suspect, hearing));
      const isAllowed = rule !== failedStep && allow.some((allowance) => allows(allowance, rule, suspect));
      return { ...suspect, rule, excuse: id ? { ...EXCUSES[id], id } : isAllowed ? ALLOWED : undefined };
    }),
  );
}

const allows = ({ url, text, rule }: Allowance, { id }: Rule, { request, message }: Suspect): boolean =>
  (rule === undefined || rule === id) &&
  (url === undefined || (request !== undefined && matchesUrl(url, request.url))) &&
  (text === undefined || textMatcher(text)(message).length > 0);

const MOST_OF_A_RULE = 3;

/** Each once, and a few for each rule. */
function listed(found: Found[]): Found[] {
  const distinct = new Map(found.map((each) => [each.message, each])).values();
  return [...Map.groupBy(distinct, ({ rule }) => rule).values()].flatMap((some) => some.slice(0, MOST_OF_A_RULE));
}

const problemOf = ({ rule: { id, code, strength }, message, selector }: Found): Problem => ({
  code,
  message,
  selector,
  rule: id,
  strength,
});

export const problemsAmong = (found: Found[]): Problem[] =>
  listed(found.filter(({ excuse }) => !excuse)).map(problemOf);

export const notesAmong = (found: Found[]): Note[] =>
  listed(found.filter(({ excuse }) => excuse)).flatMap(({ excuse, ...each }) =>
    excuse ? { ...problemOf(each), excuse: excuse.id, reason: `This did not count, since ${excuse.reason}.` } : [],
  );
