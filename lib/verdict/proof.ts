// What a pass rests on, and why expectations that all hold may still prove nothing.

import type { Judgement } from "../contract/browsing/verify.ts";
import type { Look } from "../contract/evidence.ts";
import { mayOnlyMeasure } from "../ledger/ledger.ts";
import type { Analysis } from "./analysis.ts";
import type { JudgeContext } from "./context.ts";
import { type Checked, isFresh, isNegative } from "./expectations/checks.ts";
import { showsResult } from "./reading/effects.ts";
import { isAccepted, isAcceptedByScript, isAnswered } from "./reading/requests.ts";
import { hasSteps, isNewDocument, seen } from "./reading/steps.ts";

/** A page with fewer passages than this may rightly end with none. */
const SOME_CONTENT = 5;
const NEIGHBOURS = 6;

export function basisOf({ writes, after, downloads }: JudgeContext): Judgement["basis"] {
  const accepted = writes.filter(isAccepted);
  if (accepted.some(({ gate }) => gate === "mocked")) return "screen";
  if (accepted.some(({ answeredLocally }) => !answeredLocally)) return "server";
  return accepted.length + after.stored.length + downloads.length > 0 ? "browser" : "screen";
}

export function doubtAbout(context: JudgeContext): string | undefined {
  const { checks } = context;
  if (checks.every((check) => isNegative(check) && !check.detail.seenEarlier))
    return "Every expectation is negative and names something that was never seen, so a typo would pass too. Add a positive one";
  if (!hasSteps(context)) return undefined;
  if (wentBlank(context)) return "The page has gone blank, and the expectations would hold on any blank page";
  if (isAbsentElsewhere(context))
    return "The steps led to another page, so absence there proves nothing. Add a positive expectation, or use recheck";
  if (checks.some(isFresh)) return undefined;
  if (context.repeated.length > 0 && !context.writes.some(isAnswered))
    return "Every expectation already held after an earlier failed attempt, and this attempt saved nothing";
  const doubt = checks.find(({ detail }) => detail.doubt)?.detail.doubt;
  if (doubt || checks.some(({ detail }) => detail.renewed) || showsResult(context)) return doubt;
  return "Every expectation held before the steps too, and nothing shows that they took effect";
}

function wentBlank({ before, after, checks }: JudgeContext): boolean {
  const isBlank = seen(after.passages).length === 0 && after.painted.length === 0;
  const needsNoContent = (check: Checked) => isNegative(check) || /^(?:url|changed)$/.test(check.expectation.type);
  return isBlank && before.passages.length >= SOME_CONTENT && checks.every(needsNoContent);
}

/** The site says that it accepted the write. A plain positive line could be ordinary content. */
export const isTaken = ({ messages, writes }: JudgeContext): boolean =>
  messages.some(({ tone, shape }) => tone === "success" && shape !== "line") || writes.some(isAcceptedByScript);

/** Nothing was written, stored or downloaded. */
export const keptNothing = ({ writes, after, downloads }: Analysis): boolean =>
  writes.every(mayOnlyMeasure) && after.stored.length + downloads.length === 0;

/** The page still claims success: the save may be waiting in a queue. */
export const claimsUnsentSave = (analysis: Analysis): boolean =>
  keptNothing(analysis) &&
  !isNewDocument(analysis.before, analysis.after) &&
  analysis.messages.some(({ tone }) => tone === "success");

/** Absence proves something only where the thing's surroundings are still there, or the site says that it accepted the write. */
function isAbsentElsewhere(context: JudgeContext): boolean {
  const { checks, loaded, before, after } = context;
  if (!isNewDocument(before, after) && before.url === after.url) return false;
  const proofs = checks.filter((check) => isFresh(check) || isNegative(check));
  const earlier = loaded ? [before, loaded] : [before];
  return !isTaken(context) && proofs.length > 0 && proofs.every((check) => hasLostItsPlace(check, earlier, after));
}

/** For a check that something is absent: the text around it is gone too. */
export function hasLostItsPlace(check: Checked, earlier: Look[], after: Look): boolean {
  const { locate } = check.detail;
  if (!isNegative(check) || !locate) return false;
  const remaining = new Set(after.passages.map(({ text }) => text));
  const places = earlier.flatMap(({ passages }, index) => {
    const own = new Set(locate(earlier[index] as Look));
    const at = passages.findIndex((passage) => own.has(passage));
    const round = [...passages.slice(Math.max(0, at - NEIGHBOURS), at), ...passages.slice(at + 1, at + 1 + NEIGHBOURS)];
    return at < 0 ? [] : [round.filter((passage) => !own.has(passage))];
  });
  return (
    places.length > 0 &&
    places.every((round) => round.filter(({ text }) => remaining.has(text)).length < round.length / 3)
  );
}
