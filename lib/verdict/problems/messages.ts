// Finds error messages among the text that appeared.
import type { Passage } from "../../contract/evidence.ts";
import { isWrite } from "../../evidence/requests.ts";
import { saysFailure, saysSuccess } from "../meaning.ts";
import { failureOf, hasWritten, ownRequests, wasPutRight } from "../requests.ts";
import { decisiveInput, isAnnounced, isBroughtOn, type Scene, seen, startingLook } from "../scene.ts";
import { withoutOwnWords } from "../typing.ts";
import { quoted } from "../wording.ts";
import { ERROR_PARAMETER, SO_FAR } from "../words.ts";
import { type Asked, type Found, promisesSuccess } from "./asked.ts";
import { errorTest } from "./error-test.ts";
import { isMarkedInRed, looksBad } from "./tone.ts";

export function errorMessages(scene: Scene, asked: Asked): Found[] {
  if (asked.refusal) return [];
  const old = new Set(startingLook(scene).passages.map(({ text }) => text));
  const remaining = new Set(scene.after.passages.map(({ text }) => text));
  const isUnveiled = unveiledTest(scene);
  const lasting = seen(scene.after.passages).filter((passage) => !old.has(passage.text) || isUnveiled(passage));
  const brief = briefCandidates(scene).filter(({ text }) => !old.has(text) && !remaining.has(text));
  const isError = errorTest(scene, asked, lasting);
  const alerts = scene.dialogs.filter(
    (dialog) =>
      dialog.kind === "alert" && isBroughtOn(scene, dialog) && saysFailure(withoutOwnWords(scene, dialog.text)),
  );
  return [
    ...[...lasting, ...raisedAgain(scene, asked, old)]
      .filter(isError)
      .map(({ text, selector }) => ({ message: `The page shows an error: ${quoted(text)}`, selector })),
    ...brief.filter(isError).map(({ text }) => ({ message: `The page briefly showed an error: ${quoted(text)}` })),
    ...alerts.map(({ text }) => ({ message: `An alert reported an error: ${quoted(text)}` })),
    ...errorsInAddress(scene, asked),
  ];
}

/** Text that was there before, but as a plain hint or in the colour of its background, and now shows as an error. */
function unveiledTest(scene: Scene): (passage: Passage) => boolean {
  const earlier = Map.groupBy(startingLook(scene).passages, ({ text }) => text);
  const restyled = new Set(scene.after.touched.map(({ key }) => key));
  return (passage) =>
    (earlier.get(passage.text) ?? []).every(
      (old) => (old.doubtful && restyled.has(old.key)) || (isMarkedInRed(passage) && !looksBad(old)),
    );
}

/** An old error that the steps wrote anew. It is only still there if more was redrawn with it, or a success came with it. */
function raisedAgain(scene: Scene, { met }: Asked, old: Set<string>): Passage[] {
  if (startingLook(scene).document !== scene.after.document) return [];
  const rewritten = seen(scene.after.passages).filter(({ text, written }) => written && old.has(text));
  if (rewritten.some((passage) => !looksBad(passage) && !isAnnounced(passage))) return [];
  const lastWord = scene.sightings.findLast(({ ambient }) => !ambient)?.text;
  return rewritten.filter((passage) => looksBad(passage) && (passage.text === lastWord || !met.some(promisesSuccess)));
}

/** An error that came and went counts, unless it was about half-typed input or a request that then succeeded. */
function briefCandidates(scene: Scene): Passage[] {
  const requests = ownRequests(scene, scene.stepCount === 0 ? -1 : 0);
  if (requests.some((request) => failureOf(request) && wasPutRight(request, scene))) return [];
  const from = decisiveInput(scene)?.step ?? scene.inputs.at(-1)?.step ?? -1;
  // "Not saved yet", on the status line that now says "Saved".
  const wasOvertaken = (sighting: Passage) =>
    !looksBad(sighting) &&
    SO_FAR.test(sighting.text) &&
    hasWritten(scene, from) &&
    scene.after.passages.some(({ key, text }) => key === sighting.key && saysSuccess(text));
  return scene.sightings.filter((each) => each.step >= from && isBroughtOn(scene, each) && !wasOvertaken(each));
}

/** A server often says no by redirecting to `?error=…`, where an expected path still holds. */
function errorsInAddress(scene: Scene, { met }: Asked): Found[] {
  const errorIn = (url: string) => ERROR_PARAMETER.exec(url)?.[0];
  const error = errorIn(scene.after.url);
  const wasNamed = met.some((each) => each.type === "url" && /error|fail/i.test(each.url));
  const wasSent =
    scene.requests.some(({ redirectedTo = "" }) => errorIn(redirectedTo)) || ownRequests(scene, 0).some(isWrite);
  const isNews = error && wasSent && !wasNamed && !errorIn(startingLook(scene).url);
  return isNews ? [{ message: `The address reports an error: ${quoted(error)}` }] : [];
}
