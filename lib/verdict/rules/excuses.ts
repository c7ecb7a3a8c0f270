// Why something that a rule found may be no problem: by what else happened, or by what the caller expects.

import { isAboutState } from "../../contract/browsing/verify.ts";
import type { Input, PageRequest } from "../../contract/evidence.ts";
import { endpointOf, isForData, isOwn } from "../../evidence/requests.ts";
import { asksSomething, confirms, saysFailure } from "../../lexicon/meaning.ts";
import { fold } from "../../text/fold.ts";
import { isFresh } from "../expectations/checks.ts";
import { textOf } from "../expectations/errors.ts";
import { isLeftOver } from "../reading/earlier.ts";
import type { Message } from "../reading/messages.ts";
import { atLoad, changesData, failureOf, isAcceptedByScript, isOfLaterLoad, succeeded } from "../reading/requests.ts";
import { decisiveInput, isBroughtOn, isNewDocument, startingLook } from "../reading/steps.ts";
import { FORESEEN } from "./foreseen.ts";
import type { Excuse, Hearing } from "./rule.ts";

/** Parameters that differ between two tries of the same request. */
const PER_TRY =
  /^(?:_+|t|ts|time(?:stamp)?|nonce|rand(?:om)?|r|cb|cache_?bust\w*|attempts?|retry\w*|retries|try|request_?id)$/i;
/** The protocol may tell of a retry a moment before it tells of the failure's end. */
const OVERLAP_MS = 50;
const SOON_AFTER_MS = 1000;
const ABOUT_FETCHING = /fetch|network|JSON|status|HTTP|\b[45]\d\d\b/i;
const CONSENT = /^(?=.*(?:cookie|consent|gdpr|datenschutz))(?=.*(?:accept|agree|allow|akzept|got it|\bok\b))/is;

const addressOf = (request: PageRequest): string =>
  JSON.stringify([
    endpointOf(request),
    [...(URL.parse(request.url)?.searchParams ?? [])].filter(([name]) => !PER_TRY.test(name)),
  ]);

const laterSuccesses = (failed: PageRequest, { requests }: Hearing): PageRequest[] =>
  requests
    .slice(requests.indexOf(failed) + 1)
    .filter((other) => succeeded(other) && other.onlyReads === failed.onlyReads);

const retryOf = (failed: PageRequest, hearing: Hearing): PageRequest | undefined =>
  laterSuccesses(failed, hearing).find(
    (other) =>
      addressOf(other) === addressOf(failed) &&
      // A PUT replaces the whole record, so a later one leaves nothing of the first to miss.
      (other.bodyHash === failed.bodyHash || failed.method === "PUT") &&
      (failed.cancelled || other.startedAt >= (failed.endedAt ?? 0) - OVERLAP_MS),
  );

/** Something was typed after the refusal and the same control pressed again, and nobody expects what was replaced. */
function wasCorrected(failed: PageRequest, hearing: Hearing): boolean {
  const { inputs, checks } = hearing;
  const pressedBy = ({ step }: PageRequest) => inputs.find((input) => input.step === step)?.target?.selector;
  const typedIn = (from: number, to: number) =>
    inputs.filter(({ step, typed }) => typed !== undefined && step > from && step <= to);
  const isExpected = ({ typed }: Input) =>
    checks.some(({ expectation }) => !expectation.not && fold(textOf(expectation)) === fold(typed ?? ""));
  return laterSuccesses(failed, hearing).some((other) => {
    const again = typedIn(failed.step, other.step);
    const replaced = typedIn(-1, failed.step).filter((old) =>
      again.some(({ target, typed }) => target?.selector === old.target?.selector && typed !== old.typed),
    );
    const isSameAction = endpointOf(other) === endpointOf(failed) && pressedBy(other) === pressedBy(failed);
    return isSameAction && again.length > 0 && !replaced.some(isExpected);
  });
}

/** An editor stashes what is typed, and a form's navigation cuts off what is under way. The save then carries it all. */
function wasSuperseded(failed: PageRequest, hearing: Hearing): boolean {
  const decisive = decisiveInput(hearing);
  const saves = hearing.writes.filter((save) => save.step === decisive?.step && succeeded(save));
  const byTyping = hearing.inputs.some(
    ({ step, typed, commits }) => step === failed.step && typed !== undefined && !commits,
  );
  return saves.some((save) =>
    save.topLevel
      ? failed.cancelled || !!failed.carries
      : byTyping && failed.carries?.every((step) => save.carries?.includes(step)),
  );
}

/** A fresh expectation and an accepted write agree, and weigh more than this message does. */
function isOutweighed(said: Message, { checks, writes, messages, after }: Hearing): boolean {
  const fresh = checks.filter(isFresh);
  if (fresh.length === 0 || !checks.every(({ passed }) => passed) || !writes.some(succeeded)) return false;
  // A message that holds the expected text is no agreement.
  if (checks.some(({ finding }) => finding.passages?.some((each) => said.passages.includes(each)))) return false;
  const { tone, shape, seenAt, text } = said;
  if (tone === "failure words" && (shape !== "line" || seenAt !== undefined)) return false;
  const praise = messages.filter((each) => each.tone === "success");
  if (praise.some((each) => each.shape !== "line")) return true;
  // An address or a status says nothing of what the page shows.
  if (!fresh.some(({ expectation }) => isAboutState(expectation))) return false;
  if (tone !== "failure words") return praise.length > 0;
  return !saysFailure(text, after.language, "notices") && (praise.length > 0 || writes.some(isAcceptedByScript));
}

const CIRCUMSTANCES = {
  retried: {
    strength: "fact",
    reason: "the same request was sent again, and succeeded",
    applies: ({ request }, hearing) => !!request && !!retryOf(request, hearing),
  },
  corrected: {
    strength: "fact",
    reason: "the steps corrected the input and sent it again, and that succeeded",
    applies: ({ request }, hearing) => !!request && !!failureOf(request)?.isRefusal && wasCorrected(request, hearing),
  },
  superseded: {
    strength: "fact",
    reason: "it was sent in the background, and the save that followed was accepted",
    applies: ({ request }, hearing) => !!request && wasSuperseded(request, hearing),
  },
  probe: {
    strength: "fact",
    reason: "the page only asked for something more, and the action's own write was accepted",
    applies({ request }, hearing) {
      if (!request || request.topLevel || request.type === "Script" || !hearing.writes.some(succeeded)) return false;
      const status = request.status ?? 0;
      const isMissing = [404, 405, 410, 501].includes(status);
      if (!isOfLaterLoad(request, hearing)) return isMissing && !changesData(request);
      // The next page's panels load by themselves. One that is turned away may mean that a sign-in did not hold.
      const isBroken = failureOf(request)?.shownBy === "status" && ![401, 403].includes(status);
      return isMissing || (isBroken && !changesData(request));
    },
  },
  "failing-before": {
    strength: "fact",
    reason: "it failed in the same way before the steps",
    applies: ({ request }, hearing) =>
      !!request &&
      !request.topLevel &&
      atLoad(request, hearing).some((old) => failureOf(old) && old.status === request.status),
  },
  "shown-until-retried": {
    strength: "fact",
    reason: "it showed only between a request's failure and its successful retry",
    applies: ({ said: { seenAt } = {} }, hearing) =>
      seenAt !== undefined &&
      hearing.writes.some(
        (write) =>
          failureOf(write) &&
          write.startedAt <= seenAt &&
          seenAt <= (retryOf(write, hearing)?.endedAt ?? 0) + OVERLAP_MS,
      ),
  },
  "left-over": {
    strength: "fact",
    reason: "an earlier try left it there, and this one was accepted and shows something new",
    applies({ said }, hearing) {
      if (!said || !isLeftOver(said, hearing) || !hearing.writes.some(succeeded)) return false;
      const isNewPraise = ({ tone, text }: Message) =>
        tone === "success" && !hearing.before.passages.some((old) => old.text === text);
      return hearing.checks.some(isFresh) || hearing.messages.some(isNewPraise);
    },
  },
  "thrown-before": {
    strength: "fact",
    reason: "the page throws the same without the steps",
    applies: ({ exception }, hearing) =>
      hearing.exceptions.some(
        (old) => old.message === exception?.message && (old.ambient || !isBroughtOn(hearing, old)),
      ),
  },
  "echoes-noise": {
    strength: "fact",
    reason: "it only repeats the failure of a request that did not count",
    applies: ({ exception }, hearing) =>
      !!exception &&
      ABOUT_FETCHING.test(exception.message) &&
      hearing.requests.some(
        (request) =>
          isForData(request) &&
          failureOf(request) &&
          Math.abs(exception.at - (request.endedAt ?? exception.at)) < SOON_AFTER_MS &&
          (!isOwn(request, hearing.after.url) || FORESEEN["expected-error"].applies({ message: "", request }, hearing)),
      ),
  },
  "stops-nobody": {
    strength: "fact",
    reason: "it asks nothing of this action",
    applies({ dialog }, hearing) {
      if (!dialog) return false;
      const { key, text, modal, buttons } = dialog;
      if (
        CONSENT.test(text) &&
        (!modal || isNewDocument(startingLook(hearing), hearing.after) || hearing.writes.some(succeeded))
      )
        return true;
      if (buttons >= 2 && asksSomething(text)) return false;
      // A date picker has the role. A form in a dialog may stay open after its save, and a receipt only needs closing.
      const wasWorkedIn = [...hearing.before.dialogs, ...hearing.openings].some((each) => each.key === key);
      const isReceipt = buttons < 2 && confirms(text, hearing.after.language);
      return (
        (!modal || wasWorkedIn || isReceipt) &&
        (hearing.checks.some(({ passed }) => passed) || hearing.writes.some(succeeded))
      );
    },
  },
  "password-set": {
    strength: "fact",
    reason: "the site confirmed a new password or account, and then asks to sign in with it",
    applies: ({ key, outcome }, { after, inputs, writes, messages }) =>
      outcome === "asks" &&
      after.challenges.some((each) => each.key === key && each.kind === "login") &&
      inputs.some(({ typed, target }) => typed !== undefined && /passw/i.test(target?.label ?? "")) &&
      writes.some(succeeded) &&
      messages.some(({ tone, shape }) => tone === "success" && shape !== "line"),
  },
  "save-confirmed": {
    strength: "hint",
    reason: "a write was accepted, and what was expected has newly come about",
    applies: ({ said }, hearing) => !!said && isOutweighed(said, hearing),
  },
} satisfies Record<string, Excuse>;

export type ExcuseId = keyof typeof CIRCUMSTANCES | keyof typeof FORESEEN;
export const EXCUSES: Record<ExcuseId, Excuse> = { ...CIRCUMSTANCES, ...FORESEEN };
