// Tells what happened as a person would: the write that decided, what the page said, and how that sits with the expectations.

import type { Judgement } from "../../contract/browsing/verify.ts";
import type { PageRequest } from "../../contract/evidence.ts";
import { looksGood } from "../../evidence/passages.ts";
import { shortUrl } from "../../text/short-url.ts";
import { isFresh } from "../expectations/checks.ts";
import { claimsUnsentSave, keptNothing } from "../proof.ts";
import type { Message } from "../reading/messages.ts";
import { atLoad, failureOf, ownRequests } from "../reading/requests.ts";
import { decisiveInput } from "../reading/steps.ts";
import type { Lasting } from "../recheck.ts";
import type { Found } from "../rules/index.ts";
import type { Hearing } from "../rules/rule.ts";
import { describeFailure, describeRequest, quoted, sentence } from "./wording.ts";

interface Ruling extends Pick<Judgement, "verdict" | "outcome"> {
  counted: Found[];
  doubt?: string;
  lasting?: Lasting;
}

const MOST_MESSAGES = 2;

export function summarise(hearing: Hearing, ruling: Ruling): string {
  const { before, after, fromImages } = hearing;
  const { counted, doubt, lasting } = ruling;
  const write = decidingWrite(hearing, counted);
  const causes = causesAmong(
    counted.filter(({ request }) => !write || request !== write),
    write,
  );
  const isSettledByFact = counted.some(({ rule }) => rule.strength !== "hint");
  const describe = ({ said, rule, message }: Found) =>
    said && rule.strength === "hint" && isSettledByFact ? pageSays(said) : message;
  const isSaid = (reason: string) => causes.some(({ said }) => said?.text.includes(reason));
  const sent =
    write && describeRequest(write, before.url).replace(/ \((.*)\)$/, (all, why) => (isSaid(why) ? "" : all));
  const expected = lasting?.result === "lasted" ? undefined : describeChecks(hearing, ruling, write, causes);
  const news = newsIn(hearing, write).find(({ text }) => !expected?.includes(text));
  const isNewsUntold = news && !causes.some(({ said }) => said) && (write || !hearing.failedStep);
  const isOnlyMove = !write && causes.length === 0 && before.url !== after.url && !expected?.includes(after.url);

  const parts = [
    sent,
    ...causes.map(describe),
    isNewsUntold && pageSays(news, write && failureOf(write) && news.tone === "success" ? "Yet the" : "The"),
    isOnlyMove &&
      (shortUrl(after.url) === shortUrl(before.url)
        ? "The end of the address changed"
        : `The page went to ${shortUrl(after.url, before.url)}`),
    expected,
    !lasting && !isSettledByFact && doubt,
    lasting && describeRecheck(lasting, before.url),
    ...advice(hearing, ruling),
    fromImages && "Only two pictures were judged: the network was not seen",
  ];
  return parts.flatMap((part) => (part ? [sentence(part)] : [])).join(" ");
}

const pageSays = ({ text }: Message, opening = "The"): string => `${opening} page says ${quoted(text, true)}`;

const withoutNumbers = (text: string): string => text.replace(/\d+/g, "");

/** What the page said, where no rule has quoted it: all of an error page, or else a confirmation. Counters and content are none. */
function newsIn({ messages, before }: Hearing, write?: PageRequest): Message[] {
  if (write?.topLevel && failureOf(write))
    return messages.toSorted((a, b) => b.text.length - a.text.length).slice(0, 1);
  const earlier = new Set(before.passages.map(({ text }) => withoutNumbers(text)));
  const isNews = ({ tone, shape, text, passages, seenAt }: Message) =>
    shape === "line"
      ? tone === "success" && messages.length <= MOST_MESSAGES && !earlier.has(withoutNumbers(text))
      : tone === "success" ||
        (!tone && (shape === "alert" || (!!write && seenAt === undefined && passages.some(looksGood))));
  return messages.filter(isNews);
}

/** A failed request if no write is named, the likeliest cause, a step that failed, and what the page said: a form's general error is often followed by the real one. */
function causesAmong(found: Found[], write?: PageRequest): Found[] {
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
  { checks, failedStep, after }: Hearing,
  { counted, doubt, lasting }: Ruling,
  write: PageRequest | undefined,
  causes: Found[],
): string | undefined {
  if (failedStep) return undefined;
  const unmet = checks.find(({ passed }) => !passed);
  if (unmet) return lasting?.result === "absent" ? undefined : describeFailure(unmet);
  const held = checks.find((check) => isFresh(check) && !check.expectation.not) ?? checks[0];
  if (!held || (write && held.actual === describeRequest(write, after.url))) return undefined;
  if (causes.some(({ said }) => held.finding.passages?.some((each) => said?.passages.includes(each)))) return undefined;
  if (counted.length === 0) return held.actual;
  return doubt ? undefined : `Yet ${held.actual}`;
}

/** One that failed and counts. Otherwise the form that was sent, the one that carries the typing, or the first. */
function decidingWrite(hearing: Hearing, counted: Found[]): PageRequest | undefined {
  const { writes } = hearing;
  const deciding = writes.filter(({ step }) => step === decisiveInput(hearing)?.step);
  const ofPress = deciding.length > 0 ? deciding : writes;
  // Where the page writes as it loads, it keeps its own books.
  const unusual = ofPress.filter((write) => atLoad(write, hearing).length === 0);
  const candidates = unusual.length > 0 ? unusual : ofPress;
  // A script that has saved may go on to the next page by a form.
  const isSequel = ({ startedAt, carries }: PageRequest) =>
    !carries && candidates.some(({ endedAt }) => endedAt !== undefined && endedAt < startedAt);
  return (
    writes.find((write) => counted.some(({ request }) => request === write) && failureOf(write)) ??
    candidates.find((write) => write.topLevel && !isSequel(write)) ??
    candidates.findLast(({ carries }) => carries) ??
    candidates.find((write) => !failureOf(write)) ??
    candidates[0]
  );
}

function describeRecheck({ url, result, why }: Lasting, pageUrl: string): string {
  const page = `${shortUrl(url, pageUrl)}, opened afresh,`;
  if (result === "lasted") return `It lasted: on ${page} ${why}`;
  return result === "absent"
    ? `It did not last: ${page} says otherwise. ${why}`
    : `The recheck proves nothing: ${page} is no evidence, since ${why}`;
}

function advice(hearing: Hearing, { outcome, counted, lasting, verdict }: Ruling): (string | false)[] {
  const { checks, after, before, pending, firstStep } = hearing;
  const signIn = (look: typeof after) => look.challenges.some(({ kind }) => kind === "login");
  const wasSigningIn = [hearing.loaded ?? before, before].some(signIn) && !hearing.failedStep;
  const isSignedOut =
    signIn(after) ||
    counted.some(({ request }) => request && (request.status === 401 || /sign-in/.test(failureOf(request)?.how ?? "")));
  // Beside a message of success, a read is nothing sent.
  const isLocal = claimsUnsentSave(hearing) || (keptNothing(hearing) && ownRequests(hearing, firstStep).length === 0);
  const holds = !hearing.failedStep && checks.length > 0 && checks.every(({ passed }) => passed);
  return [
    outcome === "unknown" && !lasting && "The write may have landed: look before you send it again, or use recheck",
    verdict !== "pass" && counted.length > 0 && isSignedOut && !wasSigningIn && "The user seems to be signed out",
    verdict !== "pass" && pending.length > 0 && "A longer timeoutSec may help",
    holds && isLocal && !hearing.fromImages && decisiveInput(hearing) !== undefined && "Nothing was sent or stored",
    checks.length === 0 && counted.length === 0 && !lasting && `${BLIND[outcome]}. Give an expectation to get a pass`,
  ];
}

const BLIND: Record<Judgement["outcome"], string> = {
  accepted: "Nothing speaks against it",
  changed: "The page changed, and nothing shows a save",
  asks: "The page waits for an answer",
  refused: "The page refused",
  unknown: "No problem was found",
  nothing: "No problem was found",
};
