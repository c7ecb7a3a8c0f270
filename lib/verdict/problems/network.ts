import type { PageRequest } from "../../contract/evidence.ts";
import { endpointOf, isOwn, isRoutine, isTelemetry, isWrite, POLL_PATH } from "../../evidence/requests.ts";
import { shortUrl } from "../../text/short-url.ts";
import { endedAsExpected, namesRequest } from "../expectations/request.ts";
import { saysFailure } from "../meaning.ts";
import { errorIn } from "../reported-error.ts";
import { failureOf, hasWritten, ownRequests, succeeded, wasPutRight } from "../requests.ts";
import { isBroughtOn, type Scene } from "../scene.ts";
import { withoutOwnWords } from "../typing.ts";
import type { Asked, Found } from "./asked.ts";

export function failedRequests(scene: Scene, asked: Asked): Found[] {
  const { requests, after } = scene;
  return requests
    .filter((request) => isBroughtOn(scene, request) && failureOf(request) && matters(request, scene))
    .filter((request) => !wasPutRight(request, scene) && !isAskedFor(request, scene, asked))
    .map((request) => ({ message: `${request.method} ${shortUrl(request.url, after.url)} ${failureOf(request)}` }));
}

function matters(request: PageRequest, scene: Scene): boolean {
  const { type, topLevel, status = 0, networkError } = request;
  const pageUrl = scene.after.url;
  const isHttpError = topLevel && status >= 400 && !networkError;
  if (isHttpError || isTelemetry(request, pageUrl)) return false;
  const earlier = scene.requests.filter(
    (other) => !isBroughtOn(scene, other) && endpointOf(other) === endpointOf(request),
  );
  if (isWrite(request)) return isRoutine(request) ? mayBeAutosave(request, earlier, scene) : isOwn(request, pageUrl);
  if (earlier.some((other) => failureOf(other) && other.status === request.status) && !topLevel) return false;
  if (type === "EventSource") return status >= 400 && !isRoutine(request);
  if (type === "Script") return URL.parse(request.url)?.origin === URL.parse(pageUrl)?.origin;
  if (type === "Document") return !!topLevel;
  return isOwn(request, pageUrl) && !wasOnlyLookup(request, scene) && !wasJustDeleted(request, scene);
}

/** A timer that was already running may be the page's autosave, now carrying what the steps changed. */
function mayBeAutosave(request: PageRequest, earlier: PageRequest[], scene: Scene): boolean {
  const isNothingNew = earlier.some((other) => failureOf(other) || other.bodyHash === request.bodyHash);
  return !isNothingNew && !POLL_PATH.test(shortUrl(request.url)) && !hasWritten(scene, scene.firstStep);
}

/** "Is this name taken?" is answered with a 404, and then the save goes ahead. */
const wasOnlyLookup = (read: PageRequest, scene: Scene): boolean =>
  read.status === 404 &&
  ownRequests(scene, read.step).some(
    (other) => isWrite(other) && succeeded(other) && other.startedAt >= read.startedAt,
  );

/** A page often asks once more for the record that it has deleted. */
const wasJustDeleted = (read: PageRequest, scene: Scene): boolean =>
  (read.status === 404 || read.status === 410) &&
  ownRequests(scene, 0).some(
    (other) =>
      succeeded(other) &&
      other.startedAt <= read.startedAt &&
      endpointOf(other) === endpointOf({ ...read, method: "DELETE" }),
  );

function isAskedFor(request: PageRequest, scene: Scene, { met, refusal }: Asked): boolean {
  const { status = 0, networkError } = request;
  const reportedError = errorIn(request) ?? "";
  // An expected "Wrong password" does not make a crash behind it fine.
  const isRefused = status < 500 && !networkError && (status > 0 || reportedError !== "");
  if (refusal && isRefused) return true;
  // `"status": "rejected"` is the right answer to a Reject button.
  if (status < 400)
    return (
      saysFailure(reportedError) &&
      !saysFailure(withoutOwnWords(scene, reportedError)) &&
      reportedError.includes(' is "')
    );
  return met.some(
    (each) => each.type === "request" && namesRequest(each, request) && endedAsExpected(each, request, scene.requests),
  );
}

export function httpErrors(scene: Scene, asked: Asked): Found[] {
  const pages = scene.requests.filter(({ topLevel, status }) => topLevel && status !== undefined);
  // A page on the way no longer matters, but a form that was refused on the way does.
  const stillMatters = (page: PageRequest) => page === pages.at(-1) || (isWrite(page) && !wasPutRight(page, scene));
  return pages
    .filter(
      (page) =>
        (page.status ?? 0) >= 400 && isBroughtOn(scene, page) && stillMatters(page) && !isAskedFor(page, scene, asked),
    )
    .map(({ url, status }) => ({ message: `The page ${shortUrl(url, scene.before.url)} answered ${status}` }));
}
