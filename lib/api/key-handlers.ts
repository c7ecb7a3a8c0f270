import {
  type Account,
  changeAccount,
  changeDefaults,
  createAccount,
  deleteAccount,
  describeKey,
  listAccounts,
  OPERATOR_ID,
  planOf,
  requireIssuedAccount,
  rotateKey,
  withLatestDefaults,
} from "../accounts/accounts.ts";
import { nextMonth, readUsage, workBudgetMs } from "../accounts/meter.ts";
import { signUp } from "../accounts/signup.ts";
import { endAllSessions, requireLivePages } from "../calls/sessions.ts";
import { ApiError } from "../contract/errors.ts";
import { listPins, unpinImage } from "../storage/images.ts";
import { authenticate, keyOf } from "./context.ts";
import type { Handlers, RouteCall } from "./handler.ts";

const withSecret = (account: Account) => ({ ...describeKey(account), webhookSecret: account.webhookSecret });

export const keyHandlers = {
  async getUsage({ runtime, caller: { account } }) {
    const plan = planOf(account);
    const { calls, workMs } = await readUsage(runtime.table, account.id);
    return {
      plan: account.plan,
      usage: { current: calls, limit: plan.callsPerMonth, remaining: Math.max(0, plan.callsPerMonth - calls) },
      workingTime: { usedSec: Math.round(workMs / 100) / 10, limitSec: workBudgetMs(plan) / 1000 },
      resetsAt: nextMonth().toISOString(),
    };
  },
  async createKey(call) {
    const { runtime, context, request } = call;
    const byOperator =
      keyOf(context) !== undefined && (await authenticate(runtime, context)).account.id === OPERATOR_ID;
    const { account, key } = await (byOperator ? createAccount(runtime.table, request) : freeKey(call));
    return { ...withSecret(account), key };
  },
  getCurrentKey: async ({ runtime, caller }) => withSecret(await withLatestDefaults(runtime.table, caller.account)),
  async changeOwnKey({ runtime, caller, request }) {
    if (request.liveSessions) requireLivePages(runtime, "liveSessions");
    return withSecret(await changeDefaults(runtime.table, caller.account.id, request));
  },
  async rotateKey({ runtime, caller: { account } }) {
    refuseOperator(account);
    return { ...withSecret(account), key: await rotateKey(runtime.table, account) };
  },
  async revokeOwnKey({ runtime, caller }) {
    refuseOperator(caller.account);
    return revoke(runtime, caller);
  },
  async listKeys({ runtime, request }) {
    const { items, last } = await listAccounts(runtime.table, request.cursor);
    return { keys: items.map(describeKey), nextCursor: last };
  },
  changeKey: async ({ runtime, id, request }) => describeKey(await changeAccount(runtime.table, id, request)),
  revokeKey: async ({ runtime, caller, id }) =>
    revoke(runtime, { ...caller, account: await requireIssuedAccount(runtime.table, id) }),
} satisfies Partial<Handlers>;

async function freeKey({ runtime, context, request }: RouteCall<"createKey">) {
  if ((request.plan ?? request.limit) !== undefined)
    throw new ApiError("forbidden", "Only the operator's key may give a plan or a limit.");
  if (!runtime.signupOpen)
    throw new ApiError("signup_closed", "Sign-up is closed.", { hint: "Ask this service's operator for a key." });
  const { base, address } = runtime.arrival(context);
  // Otherwise any site could take keys through its visitors' browsers, and with one, look at their localhost.
  const origin = context.req.header("origin");
  if (origin !== undefined && origin !== new URL(base).origin)
    throw new ApiError("forbidden", "A page of another site cannot sign up.");
  return signUp(runtime.table, address, request.name);
}

function refuseOperator({ id }: Account): void {
  const hint = "Change AFTERIMAGE_API_KEY, or on AWS the operator's secret.";
  if (id === OPERATOR_ID) throw new ApiError("forbidden", "The operator's key is a setting of the service.", { hint });
}

/** Live pages must stop at once, and pinned images would never expire. */
async function revoke(runtime: RouteCall<"revokeKey">["runtime"], owner: RouteCall<"revokeKey">["caller"]) {
  const { id } = owner.account;
  await deleteAccount(runtime.table, id);
  await endAllSessions(runtime, owner);
  await Promise.all((await listPins(runtime.table, id)).map((image) => unpinImage(runtime, id, image)));
  return { id, deleted: true as const };
}
