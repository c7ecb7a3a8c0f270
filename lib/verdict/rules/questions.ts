// Rules about a page that waits for an answer.

import type { Challenge, Passage } from "../../contract/evidence.ts";
import { asksSomething, wordsOf } from "../../lexicon/meaning.ts";
import { fold } from "../../text/fold.ts";
import { isSameDialog, nativeKey } from "../expectations/dialog.ts";
import { quoted } from "../explain/wording.ts";
import { textChanges } from "../reading/effects.ts";
import { decisiveInput, isJudged, isNewDocument, startingLook } from "../reading/steps.ts";
import { withoutTyping } from "../reading/typing.ts";
import type { ExemptionId } from "./exemptions.ts";
import { isExpectedChallenge, isExpectedDialog, isExpectedQuestion } from "./expected.ts";
import type { Rule } from "./rule.ts";

const CHALLENGES: Record<Challenge["kind"], string> = {
  second_factor: "The page asks for a verification code",
  captcha: "The page shows a captcha",
  login: "The page asks to sign in",
};

export const challenge: Rule<ExemptionId> = {
  id: "challenge",
  code: "challenge",
  strength: "fact",
  find(context) {
    const start = startingLook(context);
    return context.after.challenges.flatMap(({ kind, selector, key }) => {
      const [old, opened] = [start, context.before].map(({ challenges }) =>
        challenges.find((each) => each.kind === kind),
      );
      const wasAnswered = context.inputs.some(
        ({ typed, target }) => typed !== undefined && target && target.selector === (old ?? opened)?.selector,
      );
      // Answering one and landing on it again is a refusal. A sign-in box on every page of a site is not.
      if (wasAnswered && (!old || isNewDocument(start, context.after)))
        return { message: `${CHALLENGES[kind]} again`, selector, key, outcome: "refused" };
      return old ? [] : { message: CHALLENGES[kind], selector, key, outcome: "asks" };
    });
  },
  isExpected: isExpectedChallenge,
  unless: ["stops-nobody"],
};

export const dismissedDialog: Rule<ExemptionId> = {
  id: "dismissed-dialog",
  code: "unexpected_dialog",
  strength: "fact",
  find: (context) =>
    context.dialogs
      .filter((dialog) => isJudged(context, dialog) && !dialog.accepted && dialog.kind !== "alert")
      .map((dialog) => ({
        message: `A native ${dialog.kind} said ${quoted(dialog.text, true)} and was dismissed; set dialogs to "accept" to continue`,
        key: nativeKey(dialog),
        outcome: "asks",
      })),
  isExpected: isExpectedDialog,
};

/** It only informs, and is also read as a message. In a language that the lists lack, nothing else finds it. */
export const unreadAlert: Rule<ExemptionId> = {
  id: "native-alert",
  code: "unexpected_dialog",
  strength: "declared",
  find: ({ messages, dialogs }) =>
    messages
      .filter(({ tone, text }) => !tone && dialogs.some((dialog) => dialog.text === text && !dialog.accepted))
      .map((said) => ({ message: `A native alert said ${quoted(said.text, true)}`, said, key: nativeKey(said) })),
  isExpected: isExpectedDialog,
};

export const openDialog: Rule<ExemptionId> = {
  id: "open-dialog",
  code: "unexpected_dialog",
  strength: "fact",
  find(context) {
    const { after, openings, inputs } = context;
    const isBeingFilled = (key: string) => openings.some((each) => each.key === key) && !inputs.at(-1)?.commits;
    return after.dialogs
      .filter(
        (dialog) =>
          !startingLook(context).dialogs.some((old) => isSameDialog(old, dialog)) && !isBeingFilled(dialog.key),
      )
      .map((dialog) => ({
        message: `A dialog is open: ${quoted(dialog.text)}`,
        selector: dialog.selector,
        key: dialog.key,
        dialog,
        outcome: "asks",
      }));
  },
  isExpected: isExpectedDialog,
  unless: ["stops-nobody"],
};

const ARE_YOU_SURE = /\bare you (?:\w+ )?sure\b|\breally\b|sind sie sicher|wirklich|vraiment|seguro/;
/** The buttons that answer a question stand this close below it. */
const ANSWERS_WITHIN_PX = 300;

/** "Are you sure?" on a page of its own, in a row or in a bubble, without a dialog's markup. */
export const openQuestion: Rule<ExemptionId> = {
  id: "open-question",
  code: "unexpected_dialog",
  strength: "declared",
  find(context) {
    const pressed = decisiveInput(context);
    const { appeared } = textChanges(context);
    const [verb] = context.writes.length > 0 ? [] : wordsOf(pressed?.target?.label ?? "");
    const asksAgain = ({ text, role, dialog }: Passage) =>
      !dialog &&
      role !== "control" &&
      asksSomething(text) &&
      (ARE_YOU_SURE.test(withoutTyping(context, text)) || fold(text).startsWith(`${verb} `));
    const hasAnswer = ({ box: question }: Passage) =>
      appeared.some(
        ({ role, box }) =>
          role === "control" && box.y + box.height > question.y && box.y < question.y + ANSWERS_WITHIN_PX,
      );
    return appeared
      .filter((passage) => pressed && asksAgain(passage) && hasAnswer(passage))
      .map(({ text, selector }) => ({
        message: `The page asks for confirmation: ${quoted(text, true)}`,
        selector,
        outcome: "asks",
      }));
  },
  isExpected: isExpectedQuestion,
};
