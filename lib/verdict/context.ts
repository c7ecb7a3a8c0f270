// Checks the expectations, and uses the page as evidence for writes whose responses no decoder could read. An app is the best
// decoder of its own protocol.
import type { Expectation } from "../contract/browsing/expectations.ts";
import type { Passage } from "../contract/evidence.ts";
import { isOnSocket } from "../evidence/requests.ts";
import type { Entry } from "../ledger/ledger.ts";
import type { Analysis } from "./analysis.ts";
import { type Checked, checkAll } from "./expectations/checks.ts";
import { textOf } from "./expectations/errors.ts";
import { namesRequest } from "./expectations/request.ts";
import { isNewDocument } from "./reading/steps.ts";
import { isStillInField } from "./reading/typing.ts";

export interface JudgeContext extends Analysis {
  checks: Checked[];
}

export function contextOf(analysis: Analysis, expect: Expectation[]): JudgeContext {
  const context = { ...analysis, checks: checkAll(expect, analysis) };
  for (const write of context.writes.filter(({ state, isAnswered }) => isAnswered && state !== "accepted"))
    if (pageConfirms(write, context)) write.state = "accepted";
  return context;
}

function pageConfirms(write: Entry, context: JudgeContext): boolean {
  const { checks, messages, sightings, downloads, before, after } = context;
  // Any frame may follow a message, and a page may draw all of itself again for somebody else's cursor.
  const isInAnswer = ({ text, optimistic }: Passage) =>
    !optimistic && !(isOnSocket(write) && sightings.some((seen) => seen.optimistic && seen.text === text));
  const drewInAnswer = isOnSocket(write)
    ? after.drew.includes("in answer") && !after.drew.includes("ahead")
    : after.drew.includes("in answer") || write.type === "Document" || isNewDocument(before, after);

  if (messages.some(({ tone }) => tone === "error")) return false;
  if (messages.some(({ tone, shape, passages }) => tone === "success" && shape !== "line" && passages.some(isInAnswer)))
    return true;
  if (!checks.every(({ passed }) => passed)) return false;
  if (!isOnSocket(write) && downloads.some(({ step }) => step >= write.step)) return true;
  if (checks.length === 0) {
    // A message that we cannot read may be the refusal. One that came and went is as likely "Loading".
    const isUnclear = messages.some(({ tone, shape, seenAt }) =>
      tone ? tone !== "success" : shape !== "line" && seenAt === undefined && !write.topLevel,
    );
    return drewInAnswer && !isUnclear;
  }
  return checks.some(({ expectation, detail: { passages = [], transient } }) => {
    if (expectation.type === "request") return !expectation.not && namesRequest(expectation, write);
    if (write.type === "Document" && isStillInField(context, textOf(expectation))) return false;
    const drawn = passages.filter(({ written, ambient }) => written || ambient || transient);
    return drawn.length > 0 && write.type !== "Document" ? drawn.some(isInAnswer) : drewInAnswer;
  });
}
