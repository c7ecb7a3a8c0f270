// Writes the summary: the deciding write, the page's message, and how they compare with the expectations.

import type { Judgement } from "../../contract/browsing/verify.ts";
import { looksGood, withoutNumbers } from "../../evidence/passages.ts";
import { type Entry, mayOnlyMeasure } from "../../ledger/ledger.ts";
import { shortUrl } from "../../text/short-url.ts";
import type { JudgeContext } from "../context.ts";
import { isFresh } from "../expectations/checks.ts";
import { claimsUnsentSave, keptNothing } from "../proof.ts";
import type { Message } from "../reading/messages.ts";
import { requestsSince } from "../reading/requests.ts";
import { decisiveInput } from "../reading/steps.ts";
import type { RecheckResult } from "../recheck.ts";
import type { RuleFinding } from "../rules/rule.ts";
import { describeStopped, stoppedWrites } from "../stopped.ts";
import { describeFailure, describeRequest, quoted, sentence } from "./wording.ts";

interface Decision extends Pick<Judgement, "verdict" | "outcome" | "basis"> {
  counted: RuleFinding[];
  /** What became of the writes of earlier calls. */
  late: RuleFinding[];
  doubt?: string;
  wantsNoVerdict?: boolean;
  rechecked?: RecheckResult;
}

const MOST_MESSAGES = 2;

export function summarise(context: JudgeContext, decision: Decision): string {
  const { before, after, fromImages } = context;
  const { counted, doubt, rechecked } = decision;
  const stopped = describeStopped(context, stoppedWrites(context));
  const late = decision.late.slice(0, MOST_MESSAGES).map(({ message }) => message);
  if (decision.outcome === "held")
    return [...stopped, ...counted.map(({ message }) => message), ...late].map(sentence).join(" ");
  const write = decidingWrite(context, counted);
  const causes = causesAmong(
    counted.filter(({ request, rule }) => !write || request !== write || rule.code !== "request_failed"),
    write,
  );
  const isSettledByFact = counted.some(({ rule }) => rule.strength !== "hint");
  const describe = ({ said, rule, message }: RuleFinding) =>
    said && rule.strength === "hint" && isSettledByFact ? pageSays(said) : message;
  const isSaid = (reason: string) => causes.some(({ said }) => said?.text.includes(reason));
  const sent = write && describeRequest(write, before.url, isSaid);
  const expected = rechecked?.result === "lasted" ? undefined : describeChecks(context, decision, write, causes);
  const news = newsIn(context, write).find(({ text }) => !expected?.includes(text));
  const isNewsUnreported = news && !causes.some(({ said }) => said) && (write || !context.failedStep);
  const isOnlyMove = !write && causes.length === 0 && before.url !== after.url && !expected?.includes(after.url);

  const parts = [
    !causes.some(({ request }) => write && request === write) && sent,
    ...causes.map(describe),
    isNewsUnreported && pageSays(news, write?.failure && news.tone === "success" ? "Yet the" : "The"),
    isOnlyMove &&
      (shortUrl(after.url) === shortUrl(before.url)
        ? "The URL's query or fragment changed"
        : `The page went to ${shortUrl(after.url, before.url)}`),
    expected,
    !rechecked && !isSettledByFact && doubt,
    rechecked && describeRecheck(rechecked, before.url),
    ...advice(context, decision),
    fromImages && "Only two images were judged: the network was not seen",
    ...late,
    context.requests.some(({ state }) => state === "held") && stopped.at(-1),
  ];
  return [...new Set(parts.flatMap((part) => (part ? [sentence(part)] : [])))].join(" ");
}

const pageSays = ({ text }: Message, opening = "The"): string => `${opening} page says ${quoted(text, true)}`;

/** What the page said, where no rule has quoted it: all of an error page, or else a confirmation. Counters and content are none. */
function newsIn({ messages, before }: JudgeContext, write?: Entry): Message[] {
  if (write?.topLevel && write.failure) return messages.toSorted((a, b) => b.text.length - a.text.length).slice(0, 1);
  const earlier = new Set(before.passages.map(({ text }) => withoutNumbers(text)));
  const isNews = ({ tone, shape, text, passages, seenAt }: Message) =>
    shape === "line"
      ? tone === "success" && messages.length <= MOST_MESSAGES && !earlier.has(withoutNumbers(text))
      : tone === "success" ||
        (!tone && (shape === "alert" || (!!write && seenAt === undefined && passages.some(looksGood))));
  return messages.filter(isNews);
}

/** A failed request if no write is named, the likeliest cause, a step that failed, and what the page said: a form's general error is often followed by the real one. */
function causesAmong(found: RuleFinding[], write?: Entry): RuleFinding[] {
  const [first, ...more] = found.filter(({ said }) => said);
  const alike = more.filter(({ rule, message }) => rule === first?.rule && message !== first.message);
  const messages = first ? [first, ...alike].slice(0, MOST_MESSAGES) : [];
  const request = write ? [] : found.filter((each) => each.request).slice(0, 1);
  return [
    ...new Set([
      ...request,
      ...found.slice(0, 1),
      ...found.filter(({ rule }) => rule.code === "step_failed"),
      ...messages,
    ]),
  ];
}

/** The first expectation that is not met or, if all are, the one that proves most. Nothing is said twice. */
function describeChecks(
  { checks, failedStep, after }: JudgeContext,
  { counted, doubt, rechecked }: Decision,
  write: Entry | undefined,
  causes: RuleFinding[],
): string | undefined {
  if (failedStep) return undefined;
  const unmet = checks.find(({ passed }) => !passed);
  if (unmet) return rechecked?.result === "absent" ? undefined : describeFailure(unmet);
  const held = checks.find((check) => isFresh(check) && !check.expectation.not) ?? checks[0];
  if (!held || (write && held.actual === describeRequest(write, after.url))) return undefined;
  if (causes.some(({ said }) => held.detail.passages?.some((each) => said?.passages.includes(each)))) return undefined;
  if (counted.length === 0) return held.actual;
  return doubt ? undefined : `Yet ${held.actual}`;
}

/** One that failed and counts. Otherwise the form that was sent, the one that carries the typing, or the first. */
function decidingWrite(context: JudgeContext, counted: RuleFinding[]): Entry | undefined {
  const writes = context.writes.filter((write) => write.failure || !mayOnlyMeasure(write));
  const deciding = writes.filter(({ step }) => step === decisiveInput(context)?.step);
  const ofClick = deciding.length > 0 ? deciding : writes;
  // An endpoint that the page also writes to on load is probably bookkeeping.
  const unusual = ofClick.filter((write) => write.atLoad.length === 0);
  const candidates = unusual.length > 0 ? unusual : ofClick;
  // A script that has saved may go on to the next page by a form.
  const isSequel = ({ startedAt, carries }: Entry) =>
    !carries && candidates.some(({ endedAt }) => endedAt !== undefined && endedAt < startedAt);
  return (
    writes.find((write) => counted.some(({ request }) => request === write) && write.failure) ??
    writes.find((write) => counted.some(({ request }) => request === write)) ??
    candidates.find((write) => write.topLevel && !isSequel(write)) ??
    candidates.findLast(({ carries }) => carries) ??
    candidates.find((write) => !write.failure) ??
    candidates[0]
  );
}

function describeRecheck({ url, result, why }: RecheckResult, pageUrl: string): string {
  const page = `${shortUrl(url, pageUrl)}, loaded again,`;
  if (result === "lasted") return `The recheck confirms it: on ${page} ${why}`;
  return result === "absent"
    ? `It did not last: ${page} does not show the change. ${why}`
    : `The recheck proves nothing: ${page} is not evidence, because ${why}`;
}

function advice(
  context: JudgeContext,
  { outcome, counted, rechecked, verdict, basis, wantsNoVerdict }: Decision,
): (string | false)[] {
  const { checks, after, before, pending, firstStep, downloads } = context;
  const signIn = (look: typeof after) => look.challenges.some(({ kind }) => kind === "login");
  const wasSigningIn = [context.loaded ?? before, before].some(signIn) && !context.failedStep;
  const isSignedOut = signIn(after) || counted.some(({ request }) => request?.failure?.asksToSignIn);
  // Next to a success message, a read does not count as sending anything.
  const isLocal = claimsUnsentSave(context) || (keptNothing(context) && requestsSince(context, firstStep).length === 0);
  const holds = !context.failedStep && checks.length > 0 && checks.every(({ passed }) => passed);
  const hasNoExpectations = checks.length === 0 && counted.length === 0 && !rechecked;
  const { writes } = context;
  const isSimulated = writes.length > 0 && writes.every(({ gate }) => gate !== undefined);
  const hasActed = !context.fromImages && decisiveInput(context) !== undefined;
  const kept =
    downloads.length > 0 ? "downloaded" : after.stored.includes("clipboard") ? "copied" : "stored in the browser";
  return [
    outcome === "unknown" &&
      !isSimulated &&
      !rechecked &&
      "The write may have been saved: check before you send it again, or use recheck",
    verdict !== "pass" && counted.length > 0 && isSignedOut && !wasSigningIn && "The user seems to be signed out",
    verdict !== "pass" && pending.length > 0 && "A longer timeoutSec may help",
    basis === "server" && "The server accepted the write",
    basis === "browser" && `It was only ${kept}: no server accepted a write`,
    holds &&
      hasActed &&
      (isLocal
        ? "Nothing was sent or stored"
        : basis === "screen" && "Only the screen shows it: no server accepted a write"),
    hasNoExpectations && !isSimulated && WITHOUT_EXPECTATIONS[outcome],
    hasNoExpectations && !wantsNoVerdict && "Give an expectation to get a pass",
  ];
}

const WITHOUT_EXPECTATIONS: Record<Judgement["outcome"], string> = {
  accepted: "The server accepted the write",
  changed: "The page changed. No request was sent to save anything",
  held: "No write was sent",
  asks: "The page is waiting for the user",
  refused: "The page rejected the action",
  unknown: "No problem was found",
  nothing: "No problem was found",
};
