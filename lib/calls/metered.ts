import { planOf } from "../accounts/accounts.ts";
import { closeHold, countFaulty, reserve, type Usage } from "../accounts/meter.ts";
import { ApiError } from "../contract/errors.ts";
import type { Services } from "../operations/services.ts";
import { whenDue } from "./after-answer.ts";
import { ABANDONED_AFTER_MS, type Caller, type Runtime } from "./runtime.ts";
import { withServices } from "./services.ts";

/** Runs work for an account at the cost of some calls, which are given back if the work throws. */
export async function metered<Answer>(
  runtime: Runtime,
  caller: Caller,
  timeoutSec: number,
  work: (services: Services) => Promise<Answer>,
  cost = 1,
): Promise<{ answer: Answer; usage: Usage }> {
  const { table, telemetry } = runtime;
  runtime.requireRoom?.();
  const startedAt = Date.now();
  const deadlineAt = startedAt + timeoutSec * 1000;
  const { hold, usage } = await reserve(table, caller.account, "running", deadlineAt + ABANDONED_AFTER_MS, cost);
  const remainingCalls = Math.max(0, planOf(caller.account).callsPerMonth - usage.calls);
  let charged = false;
  try {
    const answer = await withServices(runtime, caller, { deadlineAt, remainingCalls }, work);
    charged = true;
    return { answer, usage };
  } finally {
    // The caller must learn what its steps did even if this write is lost. The hold then lapses, and is refunded.
    const ending = { charged, workMs: Date.now() - startedAt };
    await whenDue(runtime, () => closeHold(table, hold, ending)).catch((error) =>
      telemetry.fault("A usage hold was not released", error, { requestId: caller.requestId }),
    );
  }
}

/** Runs a check that comes before metering. A call that fails it is an error like any other: it counts toward the minute. */
export async function vetted<Result>(
  { table, requireRoom }: Runtime,
  { account }: Caller,
  check: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await check();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    requireRoom?.();
    await countFaulty(table, account);
    throw error;
  }
}
