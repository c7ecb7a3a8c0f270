// Whether an expectation asks for what a rule has found.

import type { Expectation } from "../../contract/browsing/expectations.ts";
import type { Challenge } from "../../contract/evidence.ts";
import { asksSomething, confirms } from "../../lexicon/meaning.ts";
import type { JudgeContext } from "../context.ts";
import { isFresh } from "../expectations/checks.ts";
import { asksForError, namesError, textOf } from "../expectations/errors.ts";
import { endedAsExpected, namesRequest } from "../expectations/request.ts";
import { isAnswered } from "../reading/requests.ts";
import { onlyRepeatsTyping } from "../reading/typing.ts";
import type { Test } from "./rule.ts";

/** How a caller names work in progress, in a text or a selector. */
const WAITING =
  /\b(?:loading|saving|sending|processing|submitting|uploading|please wait)\b|spinner|(?<!in.)progress|busy/i;
/** How a caller names each challenge, in a text, an address or a selector. */
const CHALLENGE_NAMES: Record<Challenge["kind"], RegExp> = {
  second_factor:
    /verif(?:y|ication)|(?<!(?:promo|discount|coupon|gift|zip|qr).)\bcode\b|otp|2fa|mfa|two.?(?:factor|step)|authenticator/i,
  captcha: /captcha|robot|turnstile|human/i,
  login:
    /log(?:ged)?.?(?:out|off)|sign(?:ed)?.?(?:out|up)|log.?in|sign.?in|regist|passwor[dt]|account created|\bauth\b|anmeld|abmeld|connexion|sesi[oó]n/i,
};

const met = ({ checks }: JudgeContext) => checks.filter(({ passed, expectation }) => passed && !expectation.not);

const namesIn = (expectation: Expectation): string =>
  expectation.type === "url"
    ? expectation.url
    : `${expectation.type === "element" ? expectation.selector : ""} ${textOf(expectation)}`;

const expectsSuccess = (context: JudgeContext): boolean =>
  met(context).some(({ expectation }) => confirms(textOf(expectation), context.after.language));

const holdsBy = (key: string | undefined, context: JudgeContext): boolean =>
  met(context).some(
    ({ expectation, detail }) =>
      key !== undefined &&
      detail.keys?.includes(key) &&
      (expectation.type !== "text" || !onlyRepeatsTyping(context, expectation.text)),
  );

/** The caller expects a refusal, by its status or by a new error that an expectation really asks for. */
function expectsRefusal(context: JudgeContext): boolean {
  return (
    !expectsSuccess(context) &&
    met(context).some(({ expectation, detail }) =>
      expectation.type === "request"
        ? /^[45]/.test(String(expectation.status))
        : context.after.invalid.some(({ key }) => detail.keys?.includes(key) && asksForInvalid(expectation)) ||
          context.messages.some(
            (said) =>
              detail.passages?.some((each) =>
                said.passages.some((own) => own.key === each.key && own.text === each.text),
              ) && asksForError(expectation, said, context),
          ),
    )
  );
}

const asksForInvalid = (expectation: Expectation): boolean =>
  expectation.type === "element" && namesError(expectation.selector);

export const isExpectedStatus: Test = ({ request }, context) =>
  met(context).some(
    ({ expectation }) =>
      request?.failure?.shownBy === "status" &&
      expectation.type === "request" &&
      namesRequest(expectation, request) &&
      endedAsExpected(expectation, request, context.requests),
  );

/** An expected "Wrong password" does not make a crash behind it fine, unless the call asked for that fault. */
export const isExpectedError: Test = ({ request }, context) =>
  (!request || !!request.failure?.isRefusal || request.gate === "spoiled") && expectsRefusal(context);

export const isExpectedFailure: Test = (...given) => isExpectedStatus(...given) || isExpectedError(...given);

export const isExpectedDialog: Test = ({ key, dialog }, context) => {
  if (dialog && context.before.dialogs.some((old) => old.key === key) && expectsRefusal(context)) return true;
  // "Deleted items stay for 30 days. Are you sure?" has deleted nothing; "Saved. Add another?" follows a save.
  const asks = !!dialog && dialog.buttons >= 2 && asksSomething(dialog.text);
  const isPremature = asks && expectsSuccess(context) && !context.writes.some(isAnswered);
  return (
    holdsBy(key, context) && (!isPremature || met(context).some(({ expectation }) => expectation.type === "dialog"))
  );
};

export const isExpectedQuestion: Test = (_, context) =>
  !expectsSuccess(context) &&
  met(context).some((check) => isFresh(check) && !/^(?:changed|request)$/.test(check.expectation.type));

/** An expectation names it, or the steps went to it. */
export const isExpectedChallenge: Test = ({ key }, context) => {
  const { kind = "login" } = context.after.challenges.find((each) => each.key === key) ?? {};
  // "Login successful" expects to be past the sign-in form, and "Code sent" to be asked for the code.
  const names = (name: string) =>
    CHALLENGE_NAMES[kind].test(name) &&
    !(confirms(name) && /(?:log|sign).?in|verif\w+ (?:success|complete)/i.test(name));
  if (holdsBy(key, context) || met(context).some(({ expectation }) => names(namesIn(expectation)))) return true;
  const { inputs } = context;
  const followedLink =
    inputs.every(({ typed }) => typed === undefined) &&
    names(inputs.findLast(({ commits }) => commits)?.target?.label ?? "");
  return kind === "login" && (followedLink || expectsRefusal(context));
};

export const isExpectedWait: Test = (_, context) =>
  !expectsSuccess(context) &&
  met(context).some(
    ({ expectation, heldBefore, transient }) =>
      !heldBefore && !transient && expectation.type !== "url" && WAITING.test(namesIn(expectation)),
  );

export const isExpectedStillness: Test = (_, { checks }) =>
  checks.some(({ expectation }) => expectation.type === "changed" && expectation.not);
