// Finds the later request that did the job of one that failed.
import type { Input } from "../../contract/evidence.ts";
import { endpointOf } from "../../evidence/requests.ts";
import type { Entry } from "../../ledger/ledger.ts";
import { fold } from "../../text/fold.ts";
import type { JudgeContext } from "../context.ts";
import { isFresh } from "../expectations/checks.ts";
import { textOf } from "../expectations/errors.ts";
import { isLeftOver } from "../reading/earlier.ts";
import type { Message } from "../reading/messages.ts";
import { isAnswered } from "../reading/requests.ts";
import { decisiveInput } from "../reading/steps.ts";

/** Parameters that differ between two tries of the same request. */
const PER_TRY =
  /^(?:_+|t|ts|time(?:stamp)?|nonce|rand(?:om)?|r|cb|cache_?bust\w*|attempts?|retry\w*|retries|try|request_?id)$/i;
/** DevTools may report a retry just before it reports the end of the failed request. */
const OVERLAP_MS = 50;

export const addressOf = (request: Entry): string =>
  JSON.stringify([
    endpointOf(request),
    [...(URL.parse(request.url)?.searchParams ?? [])].filter(([name]) => !PER_TRY.test(name)),
  ]);

export function replacementOf(failed: Entry, context: JudgeContext): Entry | undefined {
  const { requests } = context;
  return requests
    .slice(requests.indexOf(failed) + 1)
    .filter(
      (later) => later.kind === failed.kind && (later.kind === "write" ? later.state === "accepted" : later.isAnswered),
    )
    .find((later) => [isRetry, isCorrection, isFinalSave].some((replaces) => replaces(later, failed, context)));
}

const carriesAllOf = (later: Entry, { carries }: Entry): boolean =>
  !!carries?.every((step) => later.carries?.includes(step));

/** The body may differ, by a new token or version, where it has the same typing and cannot have been saved twice. */
function isRetry(later: Entry, failed: Entry): boolean {
  const isSafeToRepeat = failed.method === "PUT" || failed.failure?.isRefusal;
  return (
    addressOf(later) === addressOf(failed) &&
    (later.bodyHash === failed.bodyHash || (!!isSafeToRepeat && carriesAllOf(later, failed))) &&
    (!!failed.cancelled || later.startedAt >= (failed.endedAt ?? 0) - OVERLAP_MS)
  );
}

/** Something was typed after the refusal and the same control clicked again, and nobody expects what was replaced. */
function isCorrection(later: Entry, failed: Entry, { inputs, checks }: JudgeContext): boolean {
  if (!failed.failure?.isRefusal || endpointOf(later) !== endpointOf(failed)) return false;
  const controlOf = ({ step }: Entry) => inputs.find((input) => input.step === step)?.target?.selector;
  const typedIn = (from: number, to: number) =>
    inputs.filter(({ step, typed }) => typed !== undefined && step > from && step <= to);
  const isExpected = ({ typed }: Input) =>
    checks.some(({ expectation }) => !expectation.not && fold(textOf(expectation)) === fold(typed ?? ""));
  const again = typedIn(failed.step, later.step);
  const replaced = typedIn(-1, failed.step).filter((old) =>
    again.some(({ target, typed }) => target?.selector === old.target?.selector && typed !== old.typed),
  );
  return controlOf(later) === controlOf(failed) && again.length > 0 && !replaced.some(isExpected);
}

/** An editor autosaves drafts, and submitting the form aborts one in flight. The final save contains all of it. */
function isFinalSave(later: Entry, failed: Entry, context: JudgeContext): boolean {
  if (later.cause !== "action" || later.kind !== "write" || later.step !== decisiveInput(context)?.step) return false;
  if (later.topLevel) return !!failed.cancelled || !!failed.carries;
  const byTyping = context.inputs.some(
    ({ step, typed, commits }) => step === failed.step && typed !== undefined && !commits,
  );
  return byTyping && carriesAllOf(later, failed);
}

/** It showed only until a retry succeeded. Or an earlier call's try left it there, and this one shows something new. */
export function isOfReplacedTry(said: Message, context: JudgeContext): boolean {
  const { writes, checks, messages, before } = context;
  const { seenAt } = said;
  if (seenAt !== undefined)
    return writes.some(
      (write) =>
        write.failure &&
        write.startedAt <= seenAt &&
        seenAt <= (replacementOf(write, context)?.endedAt ?? 0) + OVERLAP_MS,
    );
  const isNewSuccess = ({ tone, text }: Message) =>
    tone === "success" && !before.passages.some((old) => old.text === text);
  return isLeftOver(said, context) && writes.some(isAnswered) && (checks.some(isFresh) || messages.some(isNewSuccess));
}
