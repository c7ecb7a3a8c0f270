// Which text the page has said since the steps began, be it for the first time or again.
import type { Evidence, PageRequest, Passage } from "../../contract/evidence.ts";
import { isAnnounced, looksBad, looksGood, mayComplain } from "../../evidence/passages.ts";
import { isWrite } from "../../evidence/requests.ts";
import { confirms } from "../lexicon/meaning.ts";
import { decisiveInput, isBroughtOn, isNewDocument, seen, startingLook } from "./steps.ts";

export function newText(evidence: Evidence, writes: PageRequest[]): { lasting: Passage[]; brief: Passage[] } {
  const { after, sightings, inputs } = evidence;
  const start = startingLook(evidence);
  const earlier = Map.groupBy(start.passages, ({ text }) => text);
  const shown = seen(after.passages);
  const restyled = new Set(after.touched.map(({ key }) => key));
  const rewritten = shown.filter(({ text, written }) => written && earlier.has(text));
  const raised = new Set(raisedAgain(rewritten, evidence, writes));
  const isNew = (passage: Passage) =>
    raised.has(passage) ||
    (earlier.get(passage.text) ?? []).every(
      (old) => (old.doubtful && restyled.has(old.key)) || (passage.markedAs === "error" && !looksBad(old)),
    );
  // A toast that shrinks as it leaves shows less and less of its text.
  const toasts = seen(start.passages).filter(isAnnounced);
  const isRemnant = (passage: Passage) =>
    isAnnounced(passage) &&
    !passage.written &&
    toasts.some(({ text }) => text !== passage.text && text.includes(passage.text));
  // What came and went before the deciding input was about half-typed values.
  const from = decisiveInput(evidence)?.step ?? inputs.at(-1)?.step ?? -1;
  const remaining = new Set(after.passages.map(({ text }) => text));
  const isGone = (each: Passage) => !earlier.has(each.text) && !remaining.has(each.text) && !isRemnant(each);
  return {
    lasting: shown.filter((each) => isNew(each) && !isRemnant(each)),
    brief: sightings.filter((each) => each.step >= from && isBroughtOn(evidence, each) && isGone(each)),
  };
}

/**
 * An old error that the steps wrote anew is raised again. Where plain text was redrawn with it, it may be furniture, and
 * counts only if it answered an earlier write, and nothing confirms this one.
 */
function raisedAgain(rewritten: Passage[], evidence: Evidence, writes: PageRequest[]): Passage[] {
  const { after } = evidence;
  if (!isNewDocument(startingLook(evidence), after) && rewritten.every(mayComplain)) return rewritten;
  const furniture = evidence.furniture ?? (mayHaveBeenRefusedBefore(evidence, writes) ? [] : undefined);
  if (!furniture || writes.length === 0) return [];
  const isConfirmed = seen(after.passages).some((each) => looksGood(each) && confirms(each.text, after.language));
  return isConfirmed
    ? []
    : rewritten.filter((each) => mayComplain(each) && each.role !== "cell" && !furniture.includes(each.text));
}

/** In the caller's own page: a form was answered with a page, and nobody saw the page before it being simply opened. */
function mayHaveBeenRefusedBefore(evidence: Evidence, writes: PageRequest[]): boolean {
  const arrival = evidence.requests.findLast((request) => request.topLevel && !isBroughtOn(evidence, request));
  return (!arrival || isWrite(arrival)) && writes.some(({ topLevel, redirectedTo }) => topLevel && !redirectedTo);
}
