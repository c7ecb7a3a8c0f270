// Tries every rule, and sorts what they find into problems and notes.
import type { Allowance, Note, Problem } from "../../contract/browsing/verify.ts";
import { textMatcher } from "../../text/match.ts";
import { matchesUrl } from "../../text/url-pattern.ts";
import type { JudgeContext } from "../context.ts";
import { EXEMPTIONS, type ExemptionId } from "./exemptions.ts";
import { errorMessage, failureWords, invalidField, redText, scriptError, warningMessage } from "./messages.ts";
import { errorInAddress, errorPage, failedDownload, failedRead } from "./network.ts";
import { evidenceCut, failedStep, noEffect, stillWaiting } from "./progress.ts";
import { challenge, dismissedDialog, openDialog, openQuestion, unreadAlert } from "./questions.ts";
import type { Finding, Rule, RuleFinding } from "./rule.ts";
import { isOfOverlay, loggedError, standingProblem } from "./scripts.ts";
import { failedWrite, repeatedWrite, unconfirmedWrite } from "./writes.ts";

/** In the order of likely cause. */
export const RULES: Rule<ExemptionId>[] = [
  standingProblem,
  errorPage,
  failedStep,
  failedWrite,
  unconfirmedWrite,
  repeatedWrite,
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
  loggedError,
];

const EXPECTED = { id: "expected", reason: "an expectation asks for it" };
const ALLOWED = { id: "allowed", reason: "allow says that it is normal in this app" };

/** What was expected is no problem, and has still happened. */
export const isActive = ({ exemption }: RuleFinding): boolean => !exemption || exemption === EXPECTED;

/** `without` names rules and exemptions to leave out, to see what they are worth. */
export function applyRules(context: JudgeContext, allow: Allowance[], without: string[] = []): RuleFinding[] {
  function exemptionOf(finding: Finding, rule: Rule<ExemptionId>): RuleFinding["exemption"] {
    if (rule.onlyNotes) return { id: rule.id, reason: rule.onlyNotes };
    if (!without.includes(EXPECTED.id) && rule.isExpected?.(finding, context)) return EXPECTED;
    const id = rule.unless?.find((each) => !without.includes(each) && EXEMPTIONS[each].applies(finding, context));
    if (id) return { id, reason: EXEMPTIONS[id].reason };
    return rule !== failedStep && allow.some((allowance) => allows(allowance, rule, finding)) ? ALLOWED : undefined;
  }
  return RULES.filter(({ id }) => !without.includes(id)).flatMap((rule) =>
    rule
      .find(context)
      .filter((finding) => !isOfOverlay(finding, context))
      .map((finding) => ({ ...finding, rule, exemption: exemptionOf(finding, rule) })),
  );
}

const allows = ({ url, text, rule }: Allowance, { id }: Rule, { request, message }: Finding): boolean =>
  (rule === undefined || rule === id) &&
  (url === undefined || (request !== undefined && matchesUrl(url, request.url))) &&
  (text === undefined || textMatcher(text)(message).length > 0);

const MOST_OF_A_RULE = 3;

/** Each once, and a few for each rule. */
function listed(found: RuleFinding[]): RuleFinding[] {
  const distinct = new Map(found.map((each) => [each.message, each])).values();
  return [...Map.groupBy(distinct, ({ rule }) => rule).values()].flatMap((some) => some.slice(0, MOST_OF_A_RULE));
}

const problemOf = ({ rule: { id, code, strength }, message, selector, place }: RuleFinding): Problem => ({
  code,
  message,
  selector,
  rule: id,
  strength,
  source: place?.source,
  stack: place?.stack,
});

export const problemsAmong = (found: RuleFinding[]): Problem[] =>
  listed(found.filter(({ exemption }) => !exemption)).map(problemOf);

export const notesAmong = (found: RuleFinding[]): Note[] =>
  listed(found.filter(({ exemption }) => exemption)).flatMap(({ exemption, ...each }) =>
    exemption
      ? { ...problemOf(each), excuse: exemption.id, reason: `This did not count, because ${exemption.reason}.` }
      : [],
  );
