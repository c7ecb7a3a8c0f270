// Distinguishes a transient message, which counts, from a state that was rolled back, which does not.

import type { Passage, Sighting } from "../../contract/evidence.ts";
import { opensPage } from "../../evidence/inputs.ts";
import { isAnnounced, type Matcher, signature } from "../../evidence/passages.ts";
import { isWrite } from "../../evidence/requests.ts";
import { asksSomething, saysSuccess, wordsOf } from "../../lexicon/meaning.ts";
import { overlaps } from "../../vision/boxes.ts";
import type { Analysis } from "../analysis.ts";
import { nativeAlert } from "../reading/messages.ts";
import { requestsSince } from "../reading/requests.ts";
import { decisiveInput, hasSteps, isFromSteps } from "../reading/steps.ts";
import { withoutTyping } from "../reading/typing.ts";
import { mentions } from "./mentions.ts";

export function briefMessages(analysis: Analysis, match: Matcher, within?: string): Passage[] {
  // A message from before a later submission says nothing about that submission.
  const lastWrite = requestsSince(analysis, -1).findLast(isWrite)?.step ?? -1;
  const from = Math.min(lastWrite, decisiveInput(analysis)?.step ?? -1);
  const isCurrent = (item: { step: number }) => isFromSteps(analysis, item) && item.step >= from;
  const old = new Set(analysis.before.passages.map(({ text }) => text));
  const isNews = ({ text, written, ambient }: Passage) =>
    !ambient && (!hasSteps(analysis) || !old.has(text) || written);
  const remaining = new Set(analysis.after.passages.map(signature));
  const gone = analysis.sightings.filter((each) => isCurrent(each) && isNews(each) && !remaining.has(signature(each)));

  const alerts = analysis.dialogs
    .filter((dialog) => dialog.kind === "alert" && isCurrent(dialog))
    .map(({ text }) => nativeAlert(text));
  return [
    ...mentions(gone, match, within).affirmed.filter((sighting) => isMessage(sighting, analysis, match)),
    ...mentions(alerts, match, within).affirmed,
  ];
}

function isMessage(sighting: Sighting, analysis: Analysis, match: Matcher): boolean {
  if (movedOn(sighting, analysis) || wasPartOfQuestion(sighting, analysis)) return false;
  const pageWords = withoutTyping(analysis, sighting.text);
  if (wasRolledBack(sighting, analysis)) return false;
  if (isAnnounced(sighting) || saysSuccess(pageWords)) return true;
  const onlyTyped =
    match(pageWords).length === 0 && analysis.inputs.some(({ typed }) => typed && match(typed).length > 0);
  const reverted = [analysis.before, analysis.after].every(({ passages }) =>
    passages.some(({ key }) => key === sighting.key),
  );
  const undoneByStep = analysis.inputs.some(
    (input) => input.step > sighting.step && (input.commits || opensPage(input)),
  );
  return !onlyTyped && !reverted && !undoneByStep;
}

/** It was drawn ahead of the answer, after which the page put the earlier text back. */
const wasRolledBack = ({ key, optimistic }: Sighting, { writes, before, after }: Analysis): boolean =>
  !!optimistic &&
  writes.length > 0 &&
  after.passages.some(
    (now) => now.key === key && !now.optimistic && before.passages.some((old) => signature(old) === signature(now)),
  );

/** The same line now stands there with another value: "4 items" is "3 items" again. */
function movedOn({ key, box, text, role }: Sighting, { after }: Analysis): boolean {
  const then = wordsOf(text);
  const isVariant = (now: string[]) => {
    const hasFrame = then.length > 1 || [...then, ...now].every((word) => /^\d+$/.test(word));
    return hasFrame && now.length === then.length && now.filter((word, at) => word !== then[at]).length === 1;
  };
  const inItsPlace = after.passages.filter((each) => each.key === key || overlaps(each.box, box));
  return role !== "control" && inItsPlace.some((each) => isVariant(wordsOf(each.text)));
}

/** "Deleted files are gone for good. Go on?" has deleted nothing. */
const wasPartOfQuestion = ({ text, step }: Sighting, analysis: Analysis): boolean =>
  analysis.openings.some((dialog) => dialog.text.includes(text) && asksSomething(dialog.text)) &&
  !analysis.writes.some((write) => write.step === step && write.isAnswered);
