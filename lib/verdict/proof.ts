// Why expectations that all hold may still prove nothing.
import type { Look } from "../contract/evidence.ts";
import { type Checked, isFresh, isNegative } from "./expectations/checks.ts";
import { showsResult } from "./reading/effects.ts";
import { isAcceptedByScript, succeeded } from "./reading/requests.ts";
import { hasSteps, isNewDocument, seen } from "./reading/steps.ts";
import type { Hearing } from "./rules/rule.ts";
import type { Scene } from "./scene.ts";

/** A page with fewer passages than this may rightly end with none. */
const SOME_CONTENT = 5;
const NEIGHBOURS = 6;

export function doubtAbout(hearing: Hearing): string | undefined {
  const { checks } = hearing;
  if (checks.every((check) => isNegative(check) && !check.finding.seenEarlier))
    return "Every expectation is negative and names nothing that was seen earlier, so a typo would hold too. Add a positive one";
  if (!hasSteps(hearing)) return undefined;
  if (wentBlank(hearing)) return "The page has gone blank, and the expectations would hold on any blank page";
  if (isAbsentElsewhere(hearing))
    return "The steps led to another page, on which anything would be absent. Add a positive expectation, or use recheck";
  if (checks.some(isFresh)) return undefined;
  if (hearing.repeated.length > 0 && !hearing.writes.some(succeeded))
    return "Every expectation held already after an earlier try that failed, and this one saved nothing";
  const doubt = checks.find(({ finding }) => finding.doubt)?.finding.doubt;
  if (doubt || checks.some(({ finding }) => finding.renewed) || showsResult(hearing)) return doubt;
  return "Every expectation held before the steps too, and nothing shows that they took effect";
}

function wentBlank({ before, after, checks }: Hearing): boolean {
  const isBlank = seen(after.passages).length === 0 && after.painted.length === 0;
  const needsNoContent = (check: Checked) => isNegative(check) || /^(?:url|changed)$/.test(check.expectation.type);
  return isBlank && before.passages.length >= SOME_CONTENT && checks.every(needsNoContent);
}

/** The site says that it took the write. A friendly line may be any page's content. */
export const isTaken = ({ messages, writes }: Hearing): boolean =>
  messages.some(({ tone, shape }) => tone === "success" && shape !== "line") || writes.some(isAcceptedByScript);

/** Nothing was written, stored or downloaded. */
export const keptNothing = ({ writes, after, downloads }: Scene): boolean =>
  writes.length + after.stored.length + downloads.length === 0;

/** The page speaks of success all the same: the save may be waiting in a queue. */
export const claimsUnsentSave = (scene: Scene): boolean =>
  keptNothing(scene) &&
  !isNewDocument(scene.before, scene.after) &&
  scene.messages.some(({ tone }) => tone === "success");

/** Absence proves something only where the thing's surroundings are still there, or the site says that it took the write. */
function isAbsentElsewhere(hearing: Hearing): boolean {
  const { checks, loaded, before, after } = hearing;
  if (!isNewDocument(before, after) && before.url === after.url) return false;
  const proofs = checks.filter((check) => isFresh(check) || isNegative(check));
  const earlier = loaded ? [before, loaded] : [before];
  return !isTaken(hearing) && proofs.length > 0 && proofs.every((check) => hasLostItsPlace(check, earlier, after));
}

/** For a check that something is absent: the text that stood round it is gone too. */
export function hasLostItsPlace(check: Checked, earlier: Look[], after: Look): boolean {
  const { locate } = check.finding;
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
