// Rules about what the page says.

import { describeSource } from "../../contract/diagnosis/problems.ts";
import { saysFailure } from "../../lexicon/meaning.ts";
import type { JudgeContext } from "../context.ts";
import { quoted } from "../explain/wording.ts";
import { isLeftOver } from "../reading/earlier.ts";
import { type Message, NATIVE_ALERT } from "../reading/messages.ts";
import { isAccepted, isAcceptedByScript } from "../reading/requests.ts";
import { isJudged, isNewDocument, startingLook } from "../reading/steps.ts";
import type { ExemptionId } from "./exemptions.ts";
import { isExpectedError } from "./expected.ts";
import type { Finding, Rule } from "./rule.ts";

const toned =
  (tone: Message["tone"], what: string) =>
  (context: JudgeContext): Finding[] =>
    context.messages
      .filter((said) => said.tone === tone)
      // A field's label is often marked with its error.
      .filter(({ text }, _, alike) => !alike.some((other) => other.text.includes(`${text} `)))
      .map((said) => ({
        message: `${sourceOf(said)} ${what}: ${quoted(said.text, true)}`,
        selector: said.selector,
        said,
        outcome: outcomeOf(said, context),
      }));

/** Words never make an accepted write refused, since an agent would then send it again. Only a form's own error page can. */
function outcomeOf(said: Message, context: JudgeContext): Finding["outcome"] {
  const { writes, messages, before, after } = context;
  if (!writes.some(isAccepted)) return "refused";
  const mayBeContent =
    said.shape === "line" && isNewDocument(before, after) && !saysFailure(said.text, after.language, "notices");
  if (said.tone !== "error") return mayBeContent ? undefined : "unknown";
  const isContradicted =
    isLeftOver(said, context) || messages.some(({ tone, shape }) => tone === "success" && shape !== "line");
  return writes.some(isAcceptedByScript) || isContradicted ? "unknown" : "refused";
}

function sourceOf({ passages, seenAt }: Message): string {
  if (passages[0]?.key === NATIVE_ALERT) return "A native alert showed";
  return seenAt === undefined ? "The page shows" : "The page briefly showed";
}

export const errorMessage: Rule<ExemptionId> = {
  id: "error-message",
  code: "error_message",
  strength: "declared",
  find: toned("error", "an error"),
  isExpected: isExpectedError,
  unless: ["retried"],
};

const hint = (id: Rule["id"], tone: Message["tone"], what: string): Rule<ExemptionId> => ({
  id,
  code: "error_message",
  strength: "hint",
  find: toned(tone, what),
  isExpected: isExpectedError,
  unless: ["retried", "save-confirmed"],
});

export const failureWords = hint("failure-words", "failure words", "words of failure");
export const redText = hint("red-text", "red", "red text");
export const warningMessage = hint("warning-message", "warning", "a warning");

export const invalidField: Rule<ExemptionId> = {
  id: "invalid-field",
  code: "validation_error",
  strength: "fact",
  find: (context) =>
    context.after.invalid
      .filter(
        ({ key, message }) => !startingLook(context).invalid.some((old) => old.key === key || old.message === message),
      )
      .map(({ message, selector, key }) => ({
        message: `A field was refused: ${quoted(message, true)}`,
        selector,
        key,
        outcome: "refused",
      })),
  isExpected: isExpectedError,
};

/** Pages routinely cancel their own requests and animations. */
const CALLED_OFF = /^(?:Uncaught \(in promise\) )?AbortError\b|ResizeObserver loop/;

export const scriptError: Rule<ExemptionId> = {
  id: "script-error",
  code: "page_error",
  strength: "fact",
  find(context) {
    const actedInFrame = context.inputs.some(({ target }) => target?.selector.includes(">>>"));
    return context.exceptions
      .filter((each) => isJudged(context, each) && !each.ambient && !each.tracker && (!each.foreign || actedInFrame))
      .filter(({ message }) => !CALLED_OFF.test(message) && !context.standing?.message.endsWith(message))
      .map((exception) => {
        const where = exception.source ? ` at ${describeSource(exception.source)}` : "";
        return { message: `A script threw ${quoted(exception.message)}${where}`, exception, place: exception };
      });
  },
  unless: ["background"],
};
