import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createAccount } from "../../lib/accounts/accounts.ts";
import { closeHold, readUsage, reserve } from "../../lib/accounts/meter.ts";
import { PLANS } from "../../lib/contract/resources/plans.ts";
import { freezeClock } from "../support/clock.ts";
import { startStores } from "../support/stores.ts";

let stores: Awaited<ReturnType<typeof startStores>>;
beforeAll(async () => {
  stores = await startStores();
});
afterAll(() => stores.stop());

const newAccount = async (terms) => (await createAccount(stores.table, terms)).account;
const later = () => Date.now() + 600_000;
const KEPT = { charged: true, workMs: 10 };
const REFUNDED = { charged: false, workMs: 10 };

describe.each(["once", "twice"])("when each write is sent %s", (times) => {
  const table = () => (times === "once" ? stores : stores.doubled).table;
  const call = async (account, charge = KEPT) =>
    closeHold(table(), (await reserve(table(), account, "running", later())).hold, charge);

  test("200 concurrent reservations against a limit of 100 grant exactly 100", async () => {
    const account = await newAccount({ plan: "local", limit: 100 });
    const results = await Promise.allSettled(
      Array.from({ length: 200 }, () => reserve(table(), account, "running", later())),
    );
    const granted = results.flatMap((result) => result.value ?? []);
    expect(granted).toHaveLength(100);
    expect(new Set(results.flatMap((result) => result.reason?.code ?? []))).toEqual(new Set(["quota_exceeded"]));
    expect((await readUsage(table(), account.id)).calls).toBe(100);

    await Promise.all(granted.map(({ hold }, index) => closeHold(table(), hold, index < 30 ? REFUNDED : KEPT)));
    expect(await readUsage(table(), account.id)).toMatchObject({ calls: 70, workMs: 1000 });
  });

  test("a request that costs several calls is granted, charged and refunded whole", async () => {
    const account = await newAccount({ plan: "local", limit: 10 });
    const costing = (cost) => reserve(table(), account, "running", later(), cost);
    await expect(costing(11)).rejects.toThrow("costs 11 calls, and the month has 10 left");
    const results = await Promise.allSettled([4, 4, 4].map(costing));
    const [first, second] = results.flatMap((result) => result.value ?? []);
    expect(results.filter(({ reason }) => reason?.code === "quota_exceeded")).toHaveLength(1);
    await Promise.all([closeHold(table(), first.hold, KEPT), closeHold(table(), second.hold, REFUNDED)]);
    expect((await costing(6)).usage.calls).toBe(10);
  });

  test("refunded calls count toward the minute, and the next minute starts afresh", async () => {
    freezeClock("2031-03-05T10:00:45Z");
    const account = await newAccount({ plan: "free" });
    for (let count = 0; count < PLANS.free.callsPerMinute; count++) await call(account, REFUNDED);
    await expect(call(account)).rejects.toMatchObject({ code: "rate_limited", details: { retryAfterSec: 15 } });
    freezeClock("2031-03-05T10:01:00Z");
    await call(account);
    expect(await readUsage(table(), account.id)).toMatchObject({ calls: 1, callsThisMinute: 1 });
  });

  test("calls at once and unfinished jobs each have their own limit", async () => {
    const account = await newAccount({ plan: "free" });
    const granted = async (lane) => {
      const results = await Promise.allSettled(
        Array.from({ length: 8 }, () => reserve(table(), account, lane, later())),
      );
      return results.filter(({ status }) => status === "fulfilled").length;
    };
    expect([await granted("running"), await granted("queued")]).toEqual([2, 5]);
  });

  test("a hold left by a crash is refunded when it lapses, and frees its place", async () => {
    const account = await newAccount({ plan: "free", limit: 1 });
    const { hold } = await reserve(table(), account, "running", Date.now() + 100_000);
    await expect(call(account)).rejects.toMatchObject({ code: "quota_exceeded" });
    freezeClock(Date.now() + 101_000);
    await call(account);
    await closeHold(table(), hold, REFUNDED);
    expect((await readUsage(table(), account.id)).calls).toBe(1);
  });

  test("errors spend the working time, which is never given back", async () => {
    const account = await newAccount({ plan: "free", limit: 2 });
    await call(account, { charged: false, workMs: 30_000 });
    await expect(call(account)).rejects.toMatchObject({
      code: "quota_exceeded",
      message: expect.stringContaining("working time"),
    });
    expect((await readUsage(table(), account.id)).calls).toBe(0);
  });

  test("the month turns at UTC midnight, and a call is charged in the month it began", async () => {
    freezeClock("2031-12-31T23:59:59Z");
    const account = await newAccount({ plan: "free", limit: 1 });
    const { hold } = await reserve(table(), account, "running", later());
    freezeClock("2032-01-01T00:00:00Z");
    await call(account);
    await closeHold(table(), hold, REFUNDED);
    expect((await readUsage(table(), account.id)).calls).toBe(1);
  });
});

test("a limit of 0 allows no call", async () => {
  const account = await newAccount({ plan: "free", limit: 0 });
  await expect(reserve(stores.table, account, "running", later())).rejects.toMatchObject({ code: "quota_exceeded" });
});

test("a reservation that was applied but reported as failed costs nothing", async () => {
  const account = await newAccount({ plan: "free" });
  let sent = 0;
  const { table } = stores.through(async (send) => {
    const answer = await send();
    if (sent++ === 0) throw new Error("connection reset");
    return answer;
  });
  await expect(reserve(table, account, "queued", later())).rejects.toThrow("connection reset");
  expect((await readUsage(table, account.id)).calls).toBe(0);
});

test("a call takes two writes and no read, and past minutes do not pile up", async () => {
  const account = await newAccount({ plan: "scale" });
  const commands = [];
  const { table } = stores.through((send, name) => commands.push(name) && send());
  for (let minute = 0; minute < 45; minute++) {
    freezeClock(Date.UTC(2031, 4, 1, 0, minute));
    await closeHold(table, (await reserve(table, account, "running", later())).hold, KEPT);
    if (minute === 9) expect(commands).toEqual(Array(20).fill("UpdateItemCommand"));
  }
  const item = await table.get({ pk: `account#${account.id}`, sk: "usage#2031-05" });
  expect(Object.keys(item).filter((name) => name.startsWith("minute_")).length).toBeLessThanOrEqual(20);
});
