// Finds the messages among the text that appeared. Ordinary content is not a message, whatever it says.

import type { Passage } from "../../contract/evidence.ts";
import { isAnnounced, looksBad, looksGood, signature } from "../../evidence/passages.ts";
import { isWrite, pathOf } from "../../evidence/requests.ts";
import { offersRetry } from "../../lexicon/controls.ts";
import { asksSomething, confirms, confirmsOutright, isSentence, saysFailure } from "../../lexicon/meaning.ts";
import { newText } from "./new-text.ts";
import type { Entered } from "./requests.ts";
import { decisiveInput, isJudged, isNewDocument, seen, startingLook } from "./steps.ts";
import { ownWordsOf } from "./typing.ts";

export interface Message {
  text: string;
  passages: Passage[];
  selector?: string;
  /** For a transient message: when it was seen. */
  seenAt?: number;
  /** What marks it out: a role or a native alert, a box of its own, or only that little else came with it. */
  shape: "alert" | "box" | "line";
  /** `error`: its markup calls it one, or two signs agree. The next three are one sign alone. */
  tone?: "error" | "failure words" | "red" | "warning" | "success";
}

export const NATIVE_ALERT = "alert";
/** With more new text than this it is a new view, whose ordinary content may be red or speak of errors. */
const FEW_PASSAGES = 12;
/** With no more than this, a whole page is only a message. */
const BARE_PAGE = 5;
const CROSS = /[✕✖✗✘❌]/u;
const LONGEST_LINE = 300;
const LONGEST_MESSAGE = 1000;

export function messagesIn(evidence: Entered): Message[] {
  const { after, dialogs, writes } = evidence;
  const wrote = writes.length > 0;
  const { persistent, brief } = newText(evidence);
  const isReplaced = hasMovedOn(evidence, wrote) || persistent.length > FEW_PASSAGES;
  const isNewView = isReplaced && seen(after.passages).length > BARE_PAGE;
  const opensFold = !wrote && decisiveInput(evidence)?.target?.unfolds;

  function read(passages: (Passage & { at?: number })[]): Message[] {
    const worded = passages.filter(({ role, text }) => role !== "control" && /\p{L}/u.test(text));
    const [first] = worded;
    if (!first) return [];
    const text = worded.map((each) => each.text).join(" ");
    const shape = worded.some(isAnnounced) ? "alert" : first.message && first.role !== "cell" ? "box" : "line";
    if (text.length > (shape === "line" ? LONGEST_LINE : LONGEST_MESSAGE)) return [];
    // An older poll may report a save. A ticker's updates and the content of an expanded section are not messages.
    if (worded.every(({ ambient }) => ambient) && !wrote) return [];
    if (opensFold && shape !== "alert" && !worded.some(({ written }) => written)) return [];
    // A question warns of what will follow, a table gives states, and an editor's text is the user's own.
    const isInQuestion = after.dialogs.some(
      (open) => open.key === first.dialog && open.buttons >= 2 && asksSomething(open.text),
    );
    const isState = first.role === "cell" && !(isSentence(text) && looksBad(first)) && !/^error:/i.test(text);
    if (!wrote && (isInQuestion || isState)) return [];
    if (shape === "line" && evidence.before.drafts.some((draft) => draft.includes(text))) return [];

    const words = ownWordsOf(evidence, text);
    const message = { text, passages: worded, selector: first.selector, seenAt: first.at, shape } as const;
    if (!isNewView || shape === "alert") return [{ ...message, tone: toneOf(message, words, after.language) }];
    const tone = toneAmongContent(message, words, after.language, wrote);
    const isReceipt = wrote && shape === "box" && looksGood(first) && isSentence(first.text);
    return tone || isReceipt ? [{ ...message, tone }] : [];
  }

  const alerts = dialogs.filter((dialog) => dialog.kind === "alert" && isJudged(evidence, dialog));
  const groups = [persistent, brief].flatMap((list) => [
    ...Map.groupBy(list, ({ message, key }) => message ?? key).values(),
  ]);
  const messages = [...groups, ...alerts.map(({ text }) => [nativeAlert(text)])]
    .flatMap(read)
    .filter((message) => !isEarlierSuccess(message, evidence));
  // A page offers to try again what has failed, whatever else it says or leaves unsaid.
  const isUnexplained = wrote && !isReplaced && messages.every(({ tone }) => tone !== "error");
  const retries = persistent.filter(({ role, text }) => isUnexplained && role === "control" && offersRetry(text));
  const offered = (button: Passage): Message => ({
    text: button.text,
    selector: button.selector,
    passages: [button],
    shape: "box",
    tone: "failure words",
  });
  return [...messages, ...retries.map(offered)];
}

/** An error that `setup` caused counts against the steps, but its success says nothing for them. */
const isEarlierSuccess = ({ tone, passages }: Message, { before }: Entered): boolean =>
  tone === "success" &&
  passages.every((each) => !each.written && seen(before.passages).some((old) => signature(old) === signature(each)));

/** A form's own answer, and the same page again after a write, are the same view with a few lines more. */
function hasMovedOn(evidence: Entered, wrote: boolean): boolean {
  const [start, { after, requests }] = [startingLook(evidence), evidence];
  const last = requests.findLast(({ topLevel }) => topLevel);
  const isAnswer = wrote && ((last && isWrite(last)) || pathOf(start.url) === pathOf(after.url));
  return isNewDocument(start, after) && !isAnswer;
}

export const nativeAlert = (text: string): Passage => ({
  key: NATIVE_ALERT,
  text,
  role: "alert",
  box: { x: 0, y: 0, width: 0, height: 0 },
});

function toneOf({ passages, shape, text }: Message, words: string, language?: string): Message["tone"] {
  const isBad = passages.some(looksBad);
  const isMarked = (as: Passage["markedAs"]) => passages.some(({ markedAs }) => markedAs === as);
  const isConfirming = confirms(words, language);
  if (saysFailure(words, language)) {
    const isSetApart = isBad || (shape !== "line" && !isConfirming);
    return isSetApart && (shape !== "line" || isSentence(text) || isMarked("error")) ? "error" : "failure words";
  }
  if (isMarked("error") && CROSS.test(words)) return "failure words";
  const isWarning = shape !== "line" && isMarked("warning");
  // A deletion is often confirmed in red, and many errors contain a word of success.
  if (isMarked("success") || (isConfirming && (!(isBad || isWarning) || confirmsOutright(words)))) return "success";
  if (isBad && (shape === "alert" || isSentence(text)))
    return !isConfirming && (shape === "alert" || isMarked("error")) ? "error" : "red";
  return isWarning ? "warning" : undefined;
}

/** In a new view a message needs more: to answer a write, or to be announced to a screen reader. */
function toneAmongContent(
  message: Message,
  words: string,
  language: string | undefined,
  wrote: boolean,
): Message["tone"] {
  const [first] = message.passages;
  const isHeading = first?.role === "heading";
  const isNotice = (wrote || first?.role !== "cell") && saysFailure(words, language, "notices");
  if (isNotice || (message.shape === "box" && wrote)) return toneOf(message, words, language);
  return isHeading && saysFailure(words, language) && (wrote || ERROR_HEADING.test(words))
    ? "failure words"
    : undefined;
}

/** The heading of an error page, as against that of a page about errors. */
const ERROR_HEADING =
  /^\W*(?:\d{3}\b|oops|sorry|error\W*(?:\d|$))|(?:failed|declined|denied|found|unavailable|expired)\W*$/i;
