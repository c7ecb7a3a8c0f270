// What the caller expects is no problem.

import type { Expectation } from "../../contract/browsing/expectations.ts";
import type { Challenge } from "../../contract/evidence.ts";
import { asksSomething, confirms } from "../../lexicon/meaning.ts";
import { isFresh } from "../expectations/checks.ts";
import { asksForError, namesError, textOf } from "../expectations/errors.ts";
import { endedAsExpected, namesRequest } from "../expectations/request.ts";
import { failureOf, succeeded } from "../reading/requests.ts";
import { withoutTyping } from "../reading/typing.ts";
import type { Excuse, Hearing } from "./rule.ts";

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

const met = ({ checks }: Hearing) => checks.filter(({ passed, expectation }) => passed && !expectation.not);

const namesIn = (expectation: Expectation): string =>
  expectation.type === "url"
    ? expectation.url
    : `${expectation.type === "element" ? expectation.selector : ""} ${textOf(expectation)}`;

const expectsSuccess = (hearing: Hearing): boolean =>
  met(hearing).some(({ expectation }) => confirms(textOf(expectation), hearing.after.language));

const holdsBy = (key: string | undefined, hearing: Hearing): boolean =>
  met(hearing).some(({ finding }) => key !== undefined && finding.keys?.includes(key));

/** The caller expects a refusal, by its status or by a new error that an expectation really asks for. */
function expectsRefusal(hearing: Hearing): boolean {
  return (
    !expectsSuccess(hearing) &&
    met(hearing).some(({ expectation, finding }) =>
      expectation.type === "request"
        ? /^[45]/.test(String(expectation.status))
        : hearing.after.invalid.some(({ key }) => finding.keys?.includes(key) && asksForInvalid(expectation)) ||
          hearing.messages.some(
            (said) =>
              finding.passages?.some((each) =>
                said.passages.some((own) => own.key === each.key && own.text === each.text),
              ) && asksForError(expectation, said, hearing),
          ),
    )
  );
}

const asksForInvalid = (expectation: Expectation): boolean =>
  expectation.type === "element" && namesError(expectation.selector);

const foreseen = (reason: string, applies: Excuse["applies"]): Excuse => ({
  strength: "fact",
  reason,
  isForeseen: true,
  applies,
});

export const FORESEEN = {
  "expected-status": foreseen("an expectation asks for that status", ({ request }, hearing) =>
    met(hearing).some(
      ({ expectation }) =>
        request &&
        failureOf(request)?.shownBy === "status" &&
        expectation.type === "request" &&
        namesRequest(expectation, request) &&
        endedAsExpected(expectation, request, hearing.requests),
    ),
  ),
  // An expected "Wrong password" does not make a crash behind it fine.
  "expected-error": foreseen(
    "an expectation asks for the refusal",
    ({ request }, hearing) => (!request || !!failureOf(request)?.isRefusal) && expectsRefusal(hearing),
  ),
  "expected-text": {
    strength: "hint",
    reason: "it is the text that was expected, and no word in it says otherwise",
    applies: ({ said }, hearing) =>
      said?.tone !== "failure words" &&
      met(hearing).some(
        ({ expectation, finding }) =>
          finding.passages?.some((each) => said?.passages.includes(each)) &&
          // An error may well quote what was typed.
          (textOf(expectation) === "" || /\p{L}/u.test(withoutTyping(hearing, textOf(expectation)))),
      ),
  },
  "expected-dialog": foreseen("an expectation holds by it", ({ key, dialog }, hearing) => {
    if (dialog && hearing.before.dialogs.some((old) => old.key === key) && expectsRefusal(hearing)) return true;
    // "Deleted items stay for 30 days. Are you sure?" has deleted nothing; "Saved. Add another?" follows a save.
    const asks = !!dialog && dialog.buttons >= 2 && asksSomething(dialog.text);
    const isPremature = asks && expectsSuccess(hearing) && !hearing.writes.some(succeeded);
    return (
      holdsBy(key, hearing) && (!isPremature || met(hearing).some(({ expectation }) => expectation.type === "dialog"))
    );
  }),
  "expected-next-page": foreseen(
    "the expectations are about the page that asks",
    (_, hearing) =>
      !expectsSuccess(hearing) &&
      met(hearing).some((check) => isFresh(check) && !/^(?:changed|request)$/.test(check.expectation.type)),
  ),
  "expected-challenge": foreseen("an expectation names it, or the steps went to it", ({ key }, hearing) => {
    const { kind = "login" } = hearing.after.challenges.find((each) => each.key === key) ?? {};
    // "Login successful" expects to be past the sign-in form, and "Code sent" to be asked for the code.
    const names = (name: string) =>
      CHALLENGE_NAMES[kind].test(name) &&
      !(confirms(name) && /(?:log|sign).?in|verif\w+ (?:success|complete)/i.test(name));
    if (holdsBy(key, hearing) || met(hearing).some(({ expectation }) => names(namesIn(expectation)))) return true;
    const { inputs } = hearing;
    const followedLink =
      inputs.every(({ typed }) => typed === undefined) &&
      names(inputs.findLast(({ commits }) => commits)?.target?.label ?? "");
    return kind === "login" && (followedLink || expectsRefusal(hearing));
  }),
  "expected-waiting": foreseen(
    "an expectation asks to see work in progress",
    (_, hearing) =>
      !expectsSuccess(hearing) &&
      met(hearing).some(
        ({ expectation, heldBefore, transient }) =>
          !heldBefore && !transient && expectation.type !== "url" && WAITING.test(namesIn(expectation)),
      ),
  ),
  "expected-stillness": foreseen("an expectation asks for no change", (_, { checks }) =>
    checks.some(({ expectation }) => expectation.type === "changed" && expectation.not),
  ),
} satisfies Record<string, Excuse>;
