import { afterAll, beforeAll, expect, test } from "vitest";
import { randomHex } from "../../lib/storage/ids.ts";
import { createSession, deleteSession, holdSession, listSessions } from "../../lib/storage/sessions.ts";
import { skipAhead } from "../support/clock.ts";
import { startStores } from "../support/stores.ts";

let stores: Awaited<ReturnType<typeof startStores>>;
beforeAll(async () => {
  stores = await startStores();
});
afterAll(() => stores.stop());

const HOUR = 3600;
const stateAt = (url) => ({ url, cookies: [], localStorage: [], sessionStorage: [] });

async function newSession() {
  const accountId = randomHex(8);
  const { session_id } = await createSession(stores.doubled, accountId, stateAt("start"));
  const hold = () => holdSession(stores.doubled, accountId, session_id, Date.now() + 60_000);
  return { accountId, session_id, hold, objects: () => stores.bucket.list(`sessions/${accountId}/`) };
}

test("of 15 sessions created at once, 10 exist", async () => {
  const accountId = randomHex(8);
  await Promise.allSettled(Array.from({ length: 15 }, () => createSession(stores.doubled, accountId, stateAt("a"))));
  expect(await listSessions(stores.table, accountId)).toHaveLength(10);
  expect(await stores.bucket.list(`sessions/${accountId}/`)).toHaveLength(10);
});

test("sessions whose pages have gone give way to as many new ones at once, and no other does", async () => {
  const accountId = randomHex(8);
  const create = (disposable) =>
    createSession(stores.doubled, accountId, stateAt("a"), { idleSec: 60, mostPages: 10, disposable });
  const kept = await create(false);
  await Promise.all(Array.from({ length: 9 }, () => create(true)));
  await expect(create(true)).rejects.toMatchObject({ code: "quota_exceeded" });
  skipAhead(61);
  const created = await Promise.allSettled(Array.from({ length: 10 }, () => create(true)));
  expect(created.filter(({ status }) => status === "fulfilled")).toHaveLength(9);
  expect(await listSessions(stores.table, accountId)).toContainEqual(kept);
  expect(await stores.bucket.list(`sessions/${accountId}/`)).toHaveLength(10);
});

test("live pages have seats of their own, and a later session takes over the lowest that is free", async () => {
  const accountId = randomHex(8);
  const terms = { idleSec: 60, mostPages: 3, disposable: true };
  async function open() {
    const { session_id } = await createSession(stores.doubled, accountId, stateAt("a"), terms);
    const held = await holdSession(stores.doubled, accountId, session_id, Date.now() + 10_000);
    await held.release(held.state, "kept");
    return held.live;
  }
  const first = await Promise.all([open(), open(), open()]);
  expect(first.map(({ seat }) => seat).sort()).toEqual([0, 1, 2]);
  expect(await deleteSession(stores, accountId, first[0].sessionId)).toEqual({ seatOfPage: first[0].seat });
  expect((await open()).seat).toBe(first[0].seat);
  skipAhead(61);
  expect([(await open()).seat, (await open()).seat]).toEqual([0, 1]);
});

test("a session serves one call at a time, and keeps only its last state", async () => {
  const { hold, objects } = await newSession();
  const first = await hold();
  await expect(hold()).rejects.toMatchObject({ code: "in_progress" });
  await first.release(stateAt("next"));
  expect((await hold()).state.url).toBe("next");
  expect(await objects()).toHaveLength(1);
});

test("a call that lost its lease cannot overwrite a later state", async () => {
  const { hold, objects } = await newSession();
  const stalled = await hold();
  skipAhead(61);
  await (await hold()).release(stateAt("later"));
  await stalled.release(stateAt("stale"));
  expect((await hold()).state.url).toBe("later");
  expect(await objects()).toHaveLength(1);
});

test("a session ends 24 hours after its last use, and its id does not open the next in its place", async () => {
  const { accountId, session_id, hold } = await newSession();
  skipAhead(23 * HOUR);
  await (await hold()).release();
  skipAhead(23 * HOUR);
  await (await hold()).release();
  skipAhead(25 * HOUR);
  expect(await listSessions(stores.table, accountId)).toEqual([]);
  await createSession(stores, accountId, stateAt("other"));
  await expect(hold()).rejects.toMatchObject({ code: "not_found" });
  await expect(deleteSession(stores, accountId, session_id)).rejects.toMatchObject({ code: "not_found" });
});

test("a session deleted during a call stays deleted, with its cookies", async () => {
  const { accountId, session_id, hold, objects } = await newSession();
  const held = await hold();
  await deleteSession(stores.doubled, accountId, session_id);
  await held.release(stateAt("late"));
  expect([await listSessions(stores.table, accountId), await objects()]).toEqual([[], []]);
});

test("a save that is sent again after the next call took the session keeps the state", async () => {
  const { accountId, session_id, hold } = await newSession();
  let between = async () => {};
  const resending = stores.through(async (send, commandName) => {
    if (commandName !== "UpdateItemCommand") return send();
    await send();
    await between();
    return send();
  });
  const first = await holdSession(resending, accountId, session_id, Date.now() + 60_000);
  between = hold;
  await first.release(stateAt("saved"));
  skipAhead(61);
  expect((await hold()).state.url).toBe("saved");
});
