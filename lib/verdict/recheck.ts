// Whether the action lasted, by a page that was opened afresh before the steps and after them.

import type { Case, Judgement } from "../contract/browsing/verify.ts";
import type { Evidence } from "../contract/evidence.ts";
import { endpointOf, isOwn } from "../evidence/requests.ts";
import { type Checked, checkAll } from "./expectations/checks.ts";
import { describeFailure, describeRequest } from "./explain/wording.ts";
import { hasLostItsPlace } from "./proof.ts";
import { failureOf } from "./reading/requests.ts";
import type { Found } from "./rules/index.ts";
import { type Scene, sceneOf } from "./scene.ts";

export interface Lasting extends NonNullable<Judgement["recheck"]> {
  /** What the fresh page showed, or why it tells nothing. */
  why: string;
}

export function readRecheck(
  { url, expect, before, after, error }: NonNullable<Case["recheck"]>,
  scene: Scene,
): Lasting {
  const [then, now] = [before, after].map((fresh) => (fresh ? checkAll(expect, sceneOf(fresh)) : []));
  const checks = (now ?? []).map(({ finding: _, ...check }, index) => ({
    ...check,
    heldBefore: !!then?.[index]?.passed,
  }));
  const answer = (result: Lasting["result"], why: string): Lasting => ({ url, checks, result, why });
  if (!before || !after || !then || !now)
    return answer("unknown", `it could not be opened${error ? ` (${error})` : ""}`);

  const fault = faultOf(after, before, scene);
  if (fault) return answer("unknown", fault);
  const unmet = now.find(({ passed, finding }) => !passed && !finding.unknown);
  if (unmet) return answer("absent", describeFailure(unmet));
  const doubt = faultOf(before, after, scene) ?? doubtAbout(then, now, before, after, scene);
  return doubt
    ? answer("unknown", doubt)
    : answer("lasted", now.find((_, index) => !then[index]?.passed)?.actual ?? "");
}

/** A missing page is an answer: the record is gone, or not there yet. */
const isMissing = ({ navigations }: Evidence): boolean => [404, 410].includes(navigations.at(-1)?.status ?? 0);

function faultOf(fresh: Evidence, other: Evidence, scene: Scene): string | undefined {
  const { status = 0 } = fresh.navigations.at(-1) ?? {};
  if (status >= 400 && !isMissing(fresh)) return `it answered ${status}`;
  const asksToSignIn = ({ after }: Evidence) => after.challenges.some(({ kind }) => kind === "login");
  const wasSigningIn = scene.before.challenges.length > 0 || (scene.loaded?.challenges.length ?? 0) > 0;
  if (
    asksToSignIn(fresh) &&
    !wasSigningIn &&
    (!asksToSignIn(other) || fresh.requests.some(({ topLevel, redirectedTo }) => topLevel && redirectedTo))
  )
    return "it asked to sign in";
  const broken = fresh.requests.find(
    (request) => isOwn(request, fresh.after.url) && failureOf(request)?.isRefusal === false && !request.cancelled,
  );
  const isAlwaysBroken = other.requests.some(
    (request) => broken && endpointOf(request) === endpointOf(broken) && failureOf(request),
  );
  if (broken && !isAlwaysBroken) return describeRequest(broken, fresh.after.url);
  return fresh.pending.length > 0 ? `it was still waiting for ${fresh.pending[0]}` : undefined;
}

function doubtAbout(
  then: Checked[],
  now: Checked[],
  before: Evidence,
  after: Evidence,
  scene: Scene,
): string | undefined {
  if ([...then, ...now].some(({ finding }) => finding.unknown)) return "it has more than can be read";
  if (then.every(({ passed }) => passed)) return "it showed the same before the steps";
  const changed = then.filter(({ passed }) => !passed);
  if (!isMissing(after) && changed.every((check) => hasLostItsPlace(check, [before.after], after.after)))
    return "it is now another page, on which anything would be absent";
  // Local storage is put back for the fresh page, and IndexedDB cannot be.
  if (scene.after.stored.includes("indexedDB") && scene.writes.some(failureOf))
    return "it may only show what the page kept in IndexedDB";
  return undefined;
}

const LASTED = { id: "lasted", reason: "a fresh page shows that the action lasted" };

/** A step that failed stands, unless it was the last and did press: a switch stays put when its answer is lost. */
export function excuseByRecheck(found: Found[], { inputs, stepCount }: Scene): Found[] {
  const pressedLast = inputs.some(({ step }) => step === stepCount - 1);
  return found.map((each) =>
    each.rule.code === "step_failed" && !pressedLast ? each : { ...each, excuse: each.excuse ?? LASTED },
  );
}
