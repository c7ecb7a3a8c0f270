import type { Problem } from "../contract/browsing/verify.ts";
import { opensPage } from "../evidence/inputs.ts";
import { isWrite } from "../evidence/requests.ts";
import { type Entry, isCaused } from "../ledger/ledger.ts";
import type { Analysis } from "./analysis.ts";

/** Only where nothing can have been submitted: nothing was sent or stored, and the click had no effect. */
export function isSafeToRetry(analysis: Analysis, problems: Problem[]): boolean {
  const { fromImages, downloads, pending, requests, inputs, after, firstStep } = analysis;
  const hasStored = inputs.some(({ step }) => step >= firstStep) && after.stored.length > 0;
  if (fromImages || hasStored || downloads.length + pending.length > 0) return false;
  // Whatever its name or its cause, a write may be the order. So may a GET, unless a step asked for that page.
  const isPageLoad = (request: Entry) => inputs.some((input) => input.step === request.step && opensPage(input));
  const mayBeOrder = (request: Entry) =>
    isWrite(request) || (request.kind === "read" && isCaused(request) && !isPageLoad(request));
  if (requests.some((request) => request.step >= 0 && mayBeOrder(request))) return false;
  const commits = inputs.filter((input) => input.commits);
  const lastWasStopped = problems.some(({ code }) => code === "no_effect" || code === "validation_error");
  return commits.length === 0 || (lastWasStopped && commits.slice(0, -1).every(({ domChanged }) => !domChanged));
}
