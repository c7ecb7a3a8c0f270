import type { Exception } from "../../contract/evidence.ts";
import { isForData, isOwn } from "../../evidence/requests.ts";
import { failureOf } from "../requests.ts";
import { isBroughtOn, type Scene } from "../scene.ts";
import { quoted } from "../wording.ts";
import type { Asked, Found } from "./asked.ts";

const ABOUT_FETCHING = /fetch|network|JSON|status|HTTP|\b[45]\d\d\b/i;
/** A page calls off its own requests and animations as a matter of course. */
const CALLED_OFF = /^(?:Uncaught \(in promise\) )?AbortError\b|ResizeObserver loop/;
const SOON_AFTER_MS = 1000;

export function pageErrors(scene: Scene, { refusal }: Asked): Found[] {
  const old = new Set(
    scene.exceptions.filter((each) => !isBroughtOn(scene, each) || each.ambient).map(({ message }) => message),
  );
  const actedInFrame = scene.inputs.some(({ target }) => target?.selector.includes(">>>"));
  return scene.exceptions
    .filter(
      ({ message, tracker, foreign }) =>
        !old.has(message) && !CALLED_OFF.test(message) && !tracker && (!foreign || actedInFrame),
    )
    .filter((exception) => !repeatsFailedRequest(exception, scene, refusal))
    .map(({ message }) => ({ message: `A script threw ${quoted(message)}` }));
}

/** A failed poll, beacon or expected refusal is still no problem when nobody catches it. */
function repeatsFailedRequest({ message, at }: Exception, { requests, after }: Scene, refusal: boolean): boolean {
  const justFailed = requests.filter(
    (request) => isForData(request) && failureOf(request) && Math.abs(at - (request.endedAt ?? at)) < SOON_AFTER_MS,
  );
  return ABOUT_FETCHING.test(message) && justFailed.some((request) => refusal || !isOwn(request, after.url));
}
