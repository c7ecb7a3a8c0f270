import { type Account, planOf } from "../accounts/accounts.ts";
import { invalidRequest } from "../contract/errors.ts";
import { LIMITS } from "../contract/limits.ts";
import type { OperationName, RequestOf } from "../contract/operations.ts";

export interface Terms {
  isJob: boolean;
  stepsTotal: number;
  timeoutSec: number;
  /** Whether the call may change anything on the site. */
  acts: boolean;
  /** How many calls it counts as. */
  cost: number;
}

type Fields = Partial<
  Pick<RequestOf<"verify">, "session_id" | "setup" | "steps" | "async" | "webhookUrl" | "injectJs" | "totalTimeoutSec">
> & { click?: string; release?: string; urls?: string[]; faults?: string[] };

/** How a request is to be run. Throws if that is more than the account's plan allows. */
export function termsOf(request: RequestOf<OperationName>, account: Account, mayAct: boolean): Terms {
  const plan = planOf(account);
  const {
    setup = [],
    steps = [],
    urls,
    faults,
    click,
    release,
    injectJs,
    async,
    webhookUrl,
    totalTimeoutSec,
  }: Fields = request;
  const isJob = async === true || webhookUrl !== undefined;
  const stepsTotal = setup.length + steps.length;
  const timeoutSec = totalTimeoutSec ?? LIMITS.syncCallSec;
  const acts = stepsTotal > 0 || (click ?? injectJs ?? release) !== undefined;
  if (acts && !mayAct) {
    const path = click === undefined ? (injectJs === undefined ? "steps" : "injectJs") : "click";
    const hint = "Use act or sequence, with click, evaluate and screenshot steps.";
    throw invalidRequest([{ path, message: "is not allowed in this read-only tool" }], hint);
  }
  if (stepsTotal > plan.steps) {
    const message = `the ${account.plan} plan allows ${plan.steps} steps in a call, and this one has ${stepsTotal}`;
    throw invalidRequest([{ path: "steps", message }], "A session carries a login from one call to the next.");
  }
  if (isJob && timeoutSec > plan.longestJobSec) {
    const message = `the ${account.plan} plan allows a job ${plan.longestJobSec} s`;
    throw invalidRequest([{ path: "totalTimeoutSec", message }]);
  }
  if (!isJob && timeoutSec > LIMITS.syncCallSec) {
    const message = `a synchronous call has at most ${LIMITS.syncCallSec} s`;
    throw invalidRequest(
      [{ path: "totalTimeoutSec", message }],
      "/sequence, /verify, /sweep and /audit take async: true, for longer.",
    );
  }
  return { isJob, stepsTotal, timeoutSec, acts, cost: (urls ?? faults)?.length ?? 1 };
}
