// Which text the page has said since the steps began, be it for the first time or again.

import type { Look, Passage } from "../../contract/evidence.ts";
import { isAnnounced, looksBad, looksGood, withoutNumbers } from "../../evidence/passages.ts";
import { isWrite } from "../../evidence/requests.ts";
import { confirms } from "../../lexicon/meaning.ts";
import type { Entered } from "./requests.ts";
import { decisiveInput, isJudged, isNewDocument, seen, startingLook } from "./steps.ts";

export function newText(evidence: Entered): { persistent: Passage[]; brief: Passage[] } {
  const { after, sightings, inputs } = evidence;
  const start = startingLook(evidence);
  const earlier = Map.groupBy(start.passages, ({ text }) => text);
  const shown = seen(after.passages);
  const restyled = new Set(after.touched.map(({ key }) => key));
  const rewritten = shown.filter(({ text, written }) => written && earlier.has(text));
  const raised = new Set(raisedAgain(rewritten, evidence));
  const isNew = (passage: Passage) =>
    raised.has(passage) ||
    (earlier.get(passage.text) ?? []).every(
      (old) => (old.doubtful && restyled.has(old.key)) || (passage.markedAs === "error" && !looksBad(old)),
    );
  const isOld = oldInAnotherCut(start);
  // Transient text before the deciding input was about half-typed values.
  const from = decisiveInput(evidence)?.step ?? inputs.at(-1)?.step ?? -1;
  const remaining = new Set(after.passages.map(({ text }) => text));
  const isGone = (each: Passage) => !earlier.has(each.text) && !remaining.has(each.text) && !isOld(each);
  return {
    persistent: shown.filter((each) => isNew(each) && !isOld(each)),
    brief: sightings.filter((each) => each.step >= from && isJudged(evidence, each) && isGone(each)),
  };
}

/** A dialog covers and uncovers text that nobody rewrote, and a toast shows less and less of its own as it shrinks away. */
function oldInAnotherCut(start: Look): (passage: Passage) => boolean {
  const { passages, dialogs } = start;
  const covered = (dialogs.length > 0 && start.covered) || [];
  const byElement = Map.groupBy(seen(passages), ({ key }) => key);
  const toasts = seen(passages).filter(isAnnounced);
  return (passage) => {
    const { key, text, written } = passage;
    // A counter that ran by itself may share its stream with the action's answer.
    if (byElement.get(key)?.some((old) => old.ambient && withoutNumbers(old.text) === withoutNumbers(text)))
      return true;
    if (written) return false;
    const wholes = [...(byElement.get(key) ?? []), ...(isAnnounced(passage) ? toasts : [])];
    const isPart = wholes.some((old) => old.text !== text && old.text.includes(text));
    const rest = covered.reduce((left, piece) => left.replace(piece, ""), text);
    const wasCovered = rest !== text && (!/\p{L}/u.test(rest) || wholes.some((old) => old.text === rest.trim()));
    return isPart || wasCovered || covered.includes(text);
  };
}

const mayComplain = (passage: Passage): boolean => looksBad(passage) || isAnnounced(passage);

/** An old error that the steps rewrote is raised again, unless plain text was redrawn with it: then it may stand on every page. */
function raisedAgain(rewritten: Passage[], evidence: Entered): Passage[] {
  if (!isNewDocument(startingLook(evidence), evidence.after)) return rewritten.every(mayComplain) ? rewritten : [];
  return mayFollowUnseenTry(evidence) ? rewritten.filter((each) => mayComplain(each) && each.role !== "cell") : [];
}

/** In the caller's own page: a form is answered with a page that confirms nothing, and the one before may have been such an answer. */
function mayFollowUnseenTry(evidence: Entered): boolean {
  const { earlier, requests, writes, after } = evidence;
  const arrival = requests.findLast((request) => request.topLevel && !isJudged(evidence, request));
  return (
    !earlier &&
    (!arrival || isWrite(arrival)) &&
    writes.some(({ topLevel, redirectedTo }) => topLevel && !redirectedTo) &&
    !seen(after.passages).some((each) => looksGood(each) && confirms(each.text, after.language))
  );
}
