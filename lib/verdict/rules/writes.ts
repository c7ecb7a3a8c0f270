// Rules about writes. A pass needs each of the action's writes to be accepted, once.
import { isOnSocket } from "../../evidence/requests.ts";
import { type Entry, ledgerOf, mayOnlyMeasure } from "../../ledger/ledger.ts";
import type { JudgeContext } from "../context.ts";
import { describeRequest, nameRequest } from "../explain/wording.ts";
import type { ExemptionId } from "./exemptions.ts";
import { isExpectedFailure, isExpectedWait } from "./expected.ts";
import { failed, isErrorPage } from "./network.ts";
import { addressOf } from "./retries.ts";
import type { Rule, RuleFinding } from "./rule.ts";

export const failedWrite: Rule<ExemptionId> = {
  id: "failed-write",
  code: "request_failed",
  strength: "fact",
  find: (context) => failed(context, (request) => request.kind === "write" && !isErrorPage(request)),
  isExpected: isExpectedFailure,
  unless: ["incidental", "retried", "probe"],
};

/** Neither its protocol nor the page says that it was accepted. One that is still on its way is `still-waiting`. */
export const isUnconfirmed = (write: Entry): boolean =>
  write.state !== "accepted" &&
  !write.failure &&
  !mayOnlyMeasure(write) &&
  (write.state === "unknown" || isOnSocket(write));

export const unconfirmedWrite: Rule<ExemptionId> = {
  id: "unconfirmed-write",
  code: "unconfirmed_write",
  strength: "fact",
  find({ writes, checks, messages, before }) {
    // A more specific rule has already found it.
    if (checks.some(({ passed }) => !passed) || messages.some(({ tone }) => tone === "error")) return [];
    return writes.filter(isUnconfirmed).map((request) => ({
      message: isOnSocket(request)
        ? `${nameRequest(request, before.url)} was not acknowledged, and the page showed no result from it`
        : `${describeRequest(request, before.url)}, but neither the response nor the page says that it was accepted`,
      request,
      outcome: "unknown",
    }));
  },
  isExpected: isExpectedWait,
  unless: ["retried"],
};

export const repeatedWrite: Rule<ExemptionId> = {
  id: "repeated-write",
  code: "repeated_write",
  strength: "fact",
  find({ writes, before }) {
    const mayRepeat = writes.filter(
      ({ method, state, isIdempotent, telemetry, ambient }) =>
        method === "POST" && state === "accepted" && !isIdempotent && !telemetry && !ambient,
    );
    const alike = Map.groupBy(mayRepeat, (write) => `${write.step} ${addressOf(write)} ${write.bodyHash}`);
    return [...alike.values()].filter(madeSeveralRecords).map(([request, ...more]) => ({
      message: `One step sent ${request && nameRequest(request, before.url)} ${more.length + 1} times, and each was accepted`,
      request,
    }));
  },
};

/** Many apps read by POST, and may well ask twice. They then get the same answer, and no 201. */
const madeSeveralRecords = (alike: Entry[]): boolean =>
  alike.length > 1 &&
  (alike.every(({ status }) => status === 201) || new Set(alike.map(({ answerHash }) => answerHash)).size > 1);

const EARLIER_CALL = { id: "earlier-call", reason: "an earlier call sent it" };

/** Reported once, without affecting this call's verdict. */
export function lateFailuresOf({ lateFailures = [], before }: JudgeContext): RuleFinding[] {
  const facts = {
    requests: lateFailures,
    navigations: [],
    inputs: [],
    firstStep: 0,
    stepCount: 0,
    pageUrl: before.url,
  };
  return ledgerOf(facts).requests.map((request) => ({
    message: `A write from an earlier call has since failed: ${describeRequest(request, before.url)}`,
    rule: failedWrite,
    exemption: EARLIER_CALL,
  }));
}
