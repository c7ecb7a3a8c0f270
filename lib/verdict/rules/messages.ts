// Rules about what the page says.
import { quoted } from "../explain/wording.ts";
import { isLeftOver } from "../reading/earlier.ts";
import { type Message, NATIVE_ALERT } from "../reading/messages.ts";
import { succeeded } from "../reading/requests.ts";
import { isBroughtOn, startingLook } from "../reading/steps.ts";
import type { ExcuseId } from "./excuses.ts";
import type { Hearing, Rule, Suspect } from "./rule.ts";

const toned =
  (tone: Message["tone"], what: string) =>
  (hearing: Hearing): Suspect[] =>
    hearing.messages
      .filter((said) => said.tone === tone)
      // A field's label is often marked with its error.
      .filter(({ text }, _, alike) => !alike.some((other) => other.text.includes(`${text} `)))
      .map((said) => ({
        message: `${sourceOf(said)} ${what}: ${quoted(said.text, true)}`,
        selector: said.selector,
        said,
        outcome: isLeftOver(said, hearing) && hearing.writes.some(succeeded) ? "unknown" : "refused",
      }));

function sourceOf({ passages, seenAt }: Message): string {
  if (passages[0]?.key === NATIVE_ALERT) return "A native alert showed";
  return seenAt === undefined ? "The page shows" : "The page briefly showed";
}

export const errorMessage: Rule<ExcuseId> = {
  id: "error-message",
  code: "error_message",
  strength: "declared",
  find: toned("error", "an error"),
  unless: ["expected-error", "shown-until-retried", "left-over"],
};

const HINT_EXCUSES: ExcuseId[] = [
  "expected-error",
  "expected-text",
  "shown-until-retried",
  "left-over",
  "save-confirmed",
];

export const failureWords: Rule<ExcuseId> = {
  id: "failure-words",
  code: "error_message",
  strength: "hint",
  find: toned("failure words", "words of failure"),
  unless: HINT_EXCUSES,
};

export const redText: Rule<ExcuseId> = {
  id: "red-text",
  code: "error_message",
  strength: "hint",
  find: toned("red", "red text"),
  unless: HINT_EXCUSES,
};

export const warningMessage: Rule<ExcuseId> = {
  id: "warning-message",
  code: "error_message",
  strength: "hint",
  find: toned("warning", "a warning"),
  unless: HINT_EXCUSES,
};

export const invalidField: Rule<ExcuseId> = {
  id: "invalid-field",
  code: "validation_error",
  strength: "fact",
  find: (hearing) =>
    hearing.after.invalid
      .filter(
        ({ key, message }) => !startingLook(hearing).invalid.some((old) => old.key === key || old.message === message),
      )
      .map(({ message, selector, key }) => ({
        message: `A field was refused: ${quoted(message, true)}`,
        selector,
        key,
        outcome: "refused",
      })),
  unless: ["expected-error"],
};

/** A page calls off its own requests and animations as a matter of course. */
const CALLED_OFF = /^(?:Uncaught \(in promise\) )?AbortError\b|ResizeObserver loop/;

export const scriptError: Rule<ExcuseId> = {
  id: "script-error",
  code: "page_error",
  strength: "fact",
  find(hearing) {
    const actedInFrame = hearing.inputs.some(({ target }) => target?.selector.includes(">>>"));
    return hearing.exceptions
      .filter((each) => isBroughtOn(hearing, each) && !each.ambient && !each.tracker && (!each.foreign || actedInFrame))
      .filter(({ message }) => !CALLED_OFF.test(message))
      .map((exception) => ({ message: `A script threw ${quoted(exception.message)}`, exception }));
  },
  unless: ["thrown-before", "echoes-noise"],
};
