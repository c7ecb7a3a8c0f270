// Finds the cause of each request.
import { endpointOf, isOnSocket } from "../evidence/requests.ts";
import { endingOf } from "./ending.ts";
import type { Classified, Facts } from "./facts.ts";
import { isNamedAsPoll } from "./names.ts";

/**
 * - `action`: the steps that are being judged.
 * - `setup`: the steps before those or, where there are none of either, the load.
 * - `next page`: a document that the steps led to, as it loaded.
 * - `incidental`: the steps, but no result depends on it: analytics, or a socket's chatter beside a save.
 * - `background`: the page sends it without input, as does a page that setup only passed through.
 */
export type Cause = "action" | "setup" | "next page" | "incidental" | "background";

export function causesIn(facts: Facts<Classified>): (request: Classified) => Cause {
  const { requests, navigations, inputs, firstStep, stepCount, pageUrl } = facts;
  const hasSteps = firstStep >= 0 && stepCount > firstStep;
  const actedAt = inputs.find(({ step }) => step >= firstStep)?.at ?? Number.POSITIVE_INFINITY;

  /** By what triggered the code that sent it. An older timer's request is the steps' if it carries their typing. */
  function traced({ step, ambient, carries, topLevel, startedAt }: Classified): Cause {
    if ((step < 0 && stepCount > 0) || (ambient && !carries)) return "background";
    const followsArrival = navigations.some((arrival) => arrival.step === step && arrival.at <= startedAt);
    const isOfLoad = followsArrival && !topLevel && !carries;
    if (hasSteps && step >= firstStep) return isOfLoad ? "next page" : "action";
    const wasLeftInSetup = navigations.some((arrival) => arrival.step > step && arrival.step < firstStep);
    return isOfLoad && wasLeftInSetup ? "background" : "setup";
  }

  const saves = requests.filter((each) => each.kind === "write" && !each.telemetry && traced(each) === "action");
  const answered = saves.filter(({ isAnswered }) => isAnswered);

  function isIncidental(request: Classified): boolean {
    const { kind, telemetry, type, carries = [], atLoad, step, url } = request;
    if (kind !== "write") return telemetry !== undefined;
    const beside = answered.filter((save) => save !== request && carries.every((each) => save.carries?.includes(each)));
    if (!telemetry) return beside.some((save) => isAsideFrom(request, save));
    const isForeign = URL.parse(url)?.hostname !== URL.parse(pageUrl)?.hostname;
    const needsNoInput = atLoad.length > 0 || step < 0 || traced(request) === "next page";
    return beside.length > 0 || (carries.length === 0 && (type === "Ping" || isForeign || needsNoInput));
  }

  /** Where the action has written nothing itself, an older timer's write may be the autosave that carries it. */
  function mayCarryAction(request: Classified): boolean {
    const { kind, step, telemetry, atLoad, bodyHash } = request;
    if (!hasSteps || saves.length > 0 || kind !== "write" || step < firstStep || telemetry) return false;
    const isHabit = atLoad.some(
      (old) =>
        isOnSocket(old) || old.bodyHash === bodyHash || endingOf(old).failure || (old.endedAt ?? actedAt) >= actedAt,
    );
    return !isHabit && !isNamedAsPoll(request);
  }

  return function causeOf(request) {
    const cause = traced(request);
    if (cause === "background") return mayCarryAction(request) ? "action" : cause;
    return isIncidental(request) ? "incidental" : cause;
  };
}

/** The page can learn nothing from it, being a beacon, or nothing that we can read has come of it. */
function isAsideFrom(request: Classified, save: Classified): boolean {
  if (request.type === "Ping") return save.type !== "Ping";
  // Two that are both unconfirmed must not stand in for each other.
  if (save.state !== "accepted" && save.type !== "Document" && (isOnSocket(save) || !isOnSocket(request))) return false;
  if (request.failure || request.state === "accepted" || request.topLevel) return false;
  if (!isOnSocket(request)) return request.state === "unknown" && request.endedAt !== undefined;
  // A socket keeps its order, so the answer to a later message shows that this one arrived.
  return endpointOf(save) !== endpointOf(request) || Number(save.id.slice(1)) > Number(request.id.slice(1));
}
