import { ApiError } from "../contract/errors.ts";
import { LIMITS } from "../contract/limits.ts";
import type { Plan } from "../contract/resources/plans.ts";
import { randomHex } from "../storage/ids.ts";
import { accountPartition, expiresIn } from "../storage/layout.ts";
import { fewerThan, type ItemKey, type Table, under } from "../storage/table.ts";
import { type Account, planOf } from "./accounts.ts";

/** `running` holds the synchronous calls under way, and `queued` the jobs that have not ended. */
export type Lane = "running" | "queued";

/** One request, counted but not yet charged or refunded. Because it has a name, no write that is sent twice counts twice. */
export interface Hold {
  accountId: string;
  month: string;
  lane: Lane;
  /** `<when it lapses>.<random>`, and `.<cost>` where it counts as several calls. */
  name: string;
}

/** One item for each account and month. A minute's calls are in the attribute `minute_<minutes since the epoch>`. */
export type Meter = { calls?: number; workMs?: number } & { [L in Lane]?: Set<string> } & {
  [minute: `minute_${number}`]: number | undefined;
};

export interface Usage {
  calls: number;
  workMs: number;
  callsThisMinute: number;
}

const KEPT_FOR_SEC = 400 * 24 * 3600;
const LANES = ["running", "queued"] as const;

const thisMonth = (): string => new Date().toISOString().slice(0, 7);
const thisMinute = (): `minute_${number}` => `minute_${Math.floor(Date.now() / 60_000)}`;
const itemOf = (accountId: string, month: string): ItemKey => ({
  pk: accountPartition(accountId),
  sk: `usage#${month}`,
});
const roomIn = (plan: Plan, lane: Lane): number => (lane === "running" ? plan.runningAtOnce : plan.queuedJobs);

const costOf = (holdName: string): number => Number(holdName.split(".")[2] ?? 1);

export const workBudgetMs = (plan: Plan): number => plan.callsPerMonth * LIMITS.workSecPerCall * 1000;

export function nextMonth(): Date {
  const now = new Date();
  return new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + 1));
}

/** Checks the quota, the time budget, the rate and the calls at once, and counts the call, in one write. */
export async function reserve(
  table: Table,
  account: Account,
  lane: Lane,
  lapsesAt: number,
  cost = 1,
): Promise<{ hold: Hold; usage: Usage }> {
  const name = [Math.ceil(lapsesAt), randomHex(6), ...(cost > 1 ? [cost] : [])].join(".");
  const hold = { accountId: account.id, month: thisMonth(), lane, name };
  try {
    return { hold, usage: await count(table, hold, planOf(account)) };
  } catch (error) {
    // A write that failed may still have been applied.
    if (!(error instanceof ApiError)) await closeHold(table, hold, { charged: false, workMs: 0 });
    throw error;
  }
}

async function count(table: Table, hold: Hold, plan: Plan): Promise<Usage> {
  const { accountId, month, lane } = hold;
  const item = itemOf(accountId, month);
  const cost = costOf(hold.name);
  for (let attempt = 0; attempt < 5; attempt++) {
    const minute = thisMinute();
    const within = [
      under("calls", "tooMany"),
      under("workMs", "budget"),
      under(minute, "callsPerMinute"),
      fewerThan(lane, "room"),
      `NOT contains(#${lane}, :name)`,
    ];
    const limits = { ...plan, budget: workBudgetMs(plan), room: roomIn(plan, lane) };
    const values = {
      ...limits,
      tooMany: plan.callsPerMonth - cost + 1,
      cost,
      one: 1,
      name: hold.name,
      names: new Set([hold.name]),
      expiresAt: expiresIn(KEPT_FOR_SEC),
    };
    const add = ["#calls :cost", `#${minute} :one`, `#${lane} :names`];
    const change = { set: ["#expiresAt = :expiresAt"], add, when: within.join(" AND "), values };
    const written = plan.callsPerMonth >= cost ? await table.update<Meter>(item, change) : undefined;
    // A failed condition may be the SDK's second sending of a write that was applied.
    const meter = await tidy(table, accountId, month, written ?? (await table.get<Meter>(item)) ?? {});
    if (written || meter[lane]?.has(hold.name)) return usageOf(meter);
    const refusal = refusalOf(meter, plan, lane, cost);
    if (refusal) throw refusal;
  }
  throw new ApiError("rate_limited", "Too many calls at once.", { retryAfterSec: 1 });
}

function refusalOf(meter: Meter, plan: Plan, lane: Lane, cost: number): ApiError | undefined {
  const { calls, workMs, callsThisMinute } = usageOf(meter);
  const hint = `Usage resets at ${nextMonth().toISOString()}.`;
  if (calls >= plan.callsPerMonth)
    return new ApiError("quota_exceeded", `This month's ${plan.callsPerMonth} calls are used up.`, { hint });
  if (calls + cost > plan.callsPerMonth) {
    const message = `This request costs ${cost} calls, and the month has ${plan.callsPerMonth - calls} left.`;
    return new ApiError("quota_exceeded", message, { hint });
  }
  if (workMs >= workBudgetMs(plan)) {
    const message = `This month's ${workBudgetMs(plan) / 1000} s of working time are used up; errors use it too.`;
    return new ApiError("quota_exceeded", message, { hint });
  }
  if (callsThisMinute >= plan.callsPerMinute) return minuteIsFull(plan);
  if ((meter[lane]?.size ?? 0) < roomIn(plan, lane)) return undefined;
  const message = `This plan allows ${roomIn(plan, lane)} ${lane === "running" ? "calls at once" : "unfinished jobs"}.`;
  return new ApiError("rate_limited", message, {
    hint: "Wait for one to end.",
    retryAfterSec: lane === "running" ? 1 : 5,
  });
}

function minuteIsFull({ callsPerMinute }: Plan): ApiError {
  const retryAfterSec = 60 - (expiresIn(0) % 60);
  return new ApiError("rate_limited", `This plan allows ${callsPerMinute} calls a minute.`, { retryAfterSec });
}

/** Counts toward the minute a call that is too faulty to reserve anything. Past the rate it throws `rate_limited`. */
export async function countFaulty(table: Table, account: Account): Promise<void> {
  const [plan, month, minute] = [planOf(account), thisMonth(), thisMinute()];
  const meter = await table.update<Meter>(itemOf(account.id, month), {
    set: ["#expiresAt = :expiresAt"],
    add: [`#${minute} :one`],
    when: under(minute, "callsPerMinute"),
    values: { ...plan, one: 1, expiresAt: expiresIn(KEPT_FOR_SEC) },
  });
  if (!meter) throw minuteIsFull(plan);
  await tidy(table, account.id, month, meter);
}

/** Keeps the charge or gives it back. Working time is never given back. Closing twice changes nothing. */
export function closeHold(
  table: Table,
  { accountId, month, lane, name }: Hold,
  { charged, workMs }: { charged: boolean; workMs: number },
): Promise<Meter | undefined> {
  return table.update<Meter>(itemOf(accountId, month), {
    add: ["#calls :change", "#workMs :workMs"],
    delete: [`#${lane} :names`],
    when: `contains(#${lane}, :name)`,
    values: { name, names: new Set([name]), change: charged ? 0 : -costOf(name), workMs: Math.round(workMs) },
  });
}

/** Gives back the synchronous calls that an item holds, if it is a meter. For when they are known to have died. */
export async function refundRunning(table: Table, { pk, sk, running = new Set() }: ItemKey & Meter): Promise<void> {
  const [accountId = "", month = ""] = [pk, sk].map((part) => part.split("#")[1]);
  for (const name of running)
    await closeHold(table, { accountId, month, lane: "running", name }, { charged: false, workMs: 0 });
}

export async function readUsage(table: Table, accountId: string): Promise<Usage> {
  const month = thisMonth();
  return usageOf(await tidy(table, accountId, month, (await table.get<Meter>(itemOf(accountId, month))) ?? {}));
}

function usageOf(meter: Meter): Usage {
  return { calls: meter.calls ?? 0, workMs: meter.workMs ?? 0, callsThisMinute: meter[thisMinute()] ?? 0 };
}

/** Refunds the holds that a crash left behind, and drops past minutes once they have piled up. Mostly writes nothing. */
async function tidy(table: Table, accountId: string, month: string, found: Meter): Promise<Meter> {
  const lapsed = LANES.flatMap((lane) =>
    [...(found[lane] ?? [])].filter((name) => Number.parseInt(name, 10) < Date.now()).map((name) => ({ lane, name })),
  );
  for (const hold of lapsed) await closeHold(table, { accountId, month, ...hold }, { charged: false, workMs: 0 });
  const past = Object.keys(found).filter((name) => name.startsWith("minute_") && name < thisMinute());
  if (past.length >= 20) await table.update(itemOf(accountId, month), { remove: past.map((name) => `#${name}`) });
  return lapsed.length > 0 ? ((await table.get<Meter>(itemOf(accountId, month))) ?? {}) : found;
}
