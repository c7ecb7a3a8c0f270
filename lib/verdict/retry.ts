import type { Problem } from "../contract/browsing/verify.ts";
import type { PageRequest } from "../contract/evidence.ts";
import { opensPage } from "../evidence/inputs.ts";
import { isAddressedToTelemetry, isForData, isWrite } from "../evidence/requests.ts";
import type { Scene } from "./scene.ts";

/** Only where nothing can have been submitted: nothing was sent, and whatever was pressed came to nothing. */
export function isSafeToRetry(scene: Scene, problems: Problem[]): boolean {
  if (scene.fromImages || scene.downloads.length > 0 || scene.pending.length > 0) return false;
  if (scene.requests.some((request) => maySubmit(request, scene))) return false;
  const commits = scene.inputs.filter((input) => input.commits);
  const lastWasStopped = problems.some(({ code }) => code === "no_effect" || code === "validation_error");
  return commits.length === 0 || (lastWasStopped && commits.slice(0, -1).every(({ domChanged }) => !domChanged));
}

/** Stricter than what counts as noise: a beacon or a GET can carry an order too. */
function maySubmit(request: PageRequest, { inputs, after }: Scene): boolean {
  if (request.step < 0) return false;
  const onlyMeasures = isAddressedToTelemetry(request, after.url) && !request.topLevel && !request.carries;
  if (onlyMeasures) return false;
  const loadsPage = inputs.some((input) => input.step === request.step && opensPage(input));
  return isWrite(request) || (isForData(request) && !loadsPage && !request.ambient);
}
