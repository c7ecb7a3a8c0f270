// Why something that a rule found may be no problem, by what else happened.

import { isAboutState } from "../../contract/browsing/verify.ts";
import type { Exception, Passage } from "../../contract/evidence.ts";
import { endingOf } from "../../ledger/ending.ts";
import { type Entry, isCaused } from "../../ledger/ledger.ts";
import { asksSomething, confirms, saysFailure } from "../../lexicon/meaning.ts";
import type { JudgeContext } from "../context.ts";
import { isFresh } from "../expectations/checks.ts";
import { textOf } from "../expectations/errors.ts";
import type { Message } from "../reading/messages.ts";
import { isAccepted, isAcceptedByScript, isAnswered } from "../reading/requests.ts";
import { isJudged, isNewDocument, startingLook } from "../reading/steps.ts";
import { onlyRepeatsTyping } from "../reading/typing.ts";
import { isExpectedError } from "./expected.ts";
import { isOfReplacedTry, replacementOf } from "./retries.ts";
import type { Exemption, Finding } from "./rule.ts";

const SOON_AFTER_MS = 1000;
const SAME_MOMENT_MS = 300;
const ABOUT_FETCHING = /fetch|network|JSON|status|HTTP|\b[45]\d\d\b/i;
const CONSENT = /^(?=.*(?:cookie|consent|gdpr|datenschutz))(?=.*(?:accept|agree|allow|akzept|got it|\bok\b))/is;

export const EXEMPTIONS = {
  retried: {
    strength: "fact",
    reason: "a later attempt succeeded",
    applies: ({ request, said }, context) =>
      request ? !!replacementOf(request, context) : !!said && isOfReplacedTry(said, context),
  },
  incidental: {
    strength: "fact",
    reason: "it looks like analytics, and carries none of the typed text",
    applies: ({ request }) => request?.cause === "incidental",
  },
  background: {
    strength: "fact",
    reason: "the page does the same without the steps",
    applies: ({ request, exception }, context) =>
      exception ? isThrownAnyway(exception, context) : !!request && failedAtLoad(request),
  },
  probe: {
    strength: "fact",
    reason: "it was an optional request, and the action's own write was accepted",
    applies: ({ request }, { writes }) => !!request && writes.some(isAnswered) && isProbe(request),
  },
  "stops-nobody": {
    strength: "fact",
    reason: "it does not block this action",
    applies: (finding, context) =>
      finding.dialog ? isHarmlessDialog(finding, context) : followsNewPassword(finding, context),
  },
  "save-confirmed": {
    strength: "hint",
    reason: "the expected result appeared, and only wording or a colour suggests otherwise",
    applies: ({ said }, context) => !!said && (isExpectedText(said, context) || isOutweighed(said, context)),
  },
} satisfies Record<string, Exemption>;

export type ExemptionId = keyof typeof EXEMPTIONS;

const failedAtLoad = ({ topLevel, atLoad, status }: Entry): boolean =>
  !topLevel && atLoad.some((old) => endingOf(old).failure && old.status === status);

/** Or it only repeats the failure of a request that does not count. */
function isThrownAnyway({ message, at }: Exception, context: JudgeContext): boolean {
  if (context.exceptions.some((old) => old.message === message && (old.ambient || !isJudged(context, old))))
    return true;
  const isNoise = (request: Entry) => !isCaused(request) || isExpectedError({ message, request }, context);
  const justFailed = ({ kind, failure, state, endedAt = at }: Entry) =>
    kind !== "asset" && (failure || state === "blocked") && Math.abs(at - endedAt) < SOON_AFTER_MS;
  return ABOUT_FETCHING.test(message) && context.requests.some((request) => justFailed(request) && isNoise(request));
}

function isProbe({ topLevel, type, kind, cause, failure, status = 0 }: Entry): boolean {
  if (topLevel || type === "Script") return false;
  const isMissing = [404, 405, 410, 501].includes(status);
  if (cause !== "next page") return isMissing && kind !== "write";
  // The next page's panels load by themselves. A refused one may mean that the sign-in failed.
  return isMissing || (kind !== "write" && failure?.shownBy === "status" && ![401, 403].includes(status));
}

function isHarmlessDialog({ dialog }: Finding, context: JudgeContext): boolean {
  const { key, text = "", modal, buttons = 0 } = dialog ?? {};
  const { before, after, openings, checks, writes } = context;
  if (CONSENT.test(text) && (!modal || isNewDocument(startingLook(context), after) || writes.some(isAnswered)))
    return true;
  if (buttons >= 2 && asksSomething(text)) return false;
  // A date picker has the role. A form in a dialog may stay open after its save, and a receipt only needs closing.
  const wasWorkedIn = [...before.dialogs, ...openings].some((each) => each.key === key);
  const isReceipt = buttons < 2 && confirms(text, after.language);
  return (!modal || wasWorkedIn || isReceipt) && (checks.some(({ passed }) => passed) || writes.some(isAnswered));
}

/** The site confirmed a new password or account, and then asks to sign in with it. */
const followsNewPassword = ({ key, outcome }: Finding, { after, inputs, writes, messages }: JudgeContext): boolean =>
  outcome === "asks" &&
  after.challenges.some((each) => each.key === key && each.kind === "login") &&
  inputs.some(({ typed, target }) => typed !== undefined && /passw/i.test(target?.label ?? "")) &&
  writes.some(isAnswered) &&
  messages.some(({ tone, shape }) => tone === "success" && shape !== "line");

/** It is the text that was expected, and no word in it says otherwise. An error may well quote what was typed. */
const isExpectedText = (said: Message, context: JudgeContext): boolean =>
  said.tone !== "failure words" &&
  context.checks.some(
    ({ passed, expectation, detail }) =>
      passed &&
      !expectation.not &&
      detail.passages?.some((each) => said.passages.includes(each)) &&
      !onlyRepeatsTyping(context, textOf(expectation)),
  );

/** A fresh expectation and an accepted write agree, and weigh more than this message does. */
function isOutweighed(said: Message, context: JudgeContext): boolean {
  const { checks, writes, messages, before, after } = context;
  const fresh = checks.filter(isFresh);
  if (fresh.length === 0 || !checks.every(({ passed }) => passed) || !writes.some(isAccepted)) return false;
  // A message that holds the expected text is no agreement.
  if (checks.some(({ detail }) => detail.passages?.some((each) => said.passages.includes(each)))) return false;
  const { tone, shape, seenAt, text } = said;
  if (tone === "failure words" && (shape !== "line" || seenAt !== undefined)) return false;
  const shownAt = (passages: Passage[] = []) =>
    context.sightings.find((seen) => passages.some((each) => each.text === seen.text))?.at ?? Number.NaN;
  // A later message on the same page overrides an earlier one, as when a job that was accepted fails.
  const isLater = fresh.every(({ detail }) => shownAt(said.passages) > shownAt(detail.passages) + SAME_MOMENT_MS);
  if (isLater && !isNewDocument(before, after)) return false;
  const success = messages.filter((each) => each.tone === "success");
  if (success.some((each) => each.shape !== "line")) return true;
  // An address or a status says nothing of what the page shows.
  if (!fresh.some(({ expectation }) => isAboutState(expectation))) return false;
  if (tone !== "failure words") return success.length > 0;
  return !saysFailure(text, after.language, "notices") && (success.length > 0 || writes.some(isAcceptedByScript));
}
