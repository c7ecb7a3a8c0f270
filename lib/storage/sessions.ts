import { ApiError } from "../contract/errors.ts";
import { KEPT_FOR_SEC, LIMITS } from "../contract/limits.ts";
import type { SavedState } from "../contract/resources/saved-state.ts";
import type { LiveTerms, SessionAnswer } from "../contract/resources/sessions.ts";
import type { Stores } from "./bucket.ts";
import { randomHex } from "./ids.ts";
import { accountPartition, expiresIn, objectKey } from "./layout.ts";
import { takeSeat } from "./page-seats.ts";
import { ABSENT, type ItemKey, type Table } from "./table.ts";

/** An account has a fixed number of slots, which keeps its limit exact without a counter. An id names its slot. */
interface Session extends ItemKey {
  id: string;
  /** Each save is a new object, so a call that has lost its lease cannot overwrite a later state. */
  stateKey: string;
  /** When that object was written, in milliseconds. */
  savedAt?: number;
  createdAt: string;
  expiresAt: number;
  holder?: string;
  leaseUntil: number;
  /** Set for a live session only, like the rest. */
  idleSec?: number;
  disposable?: boolean;
  seat?: number;
  /** Until then it counts as one of the account's live pages. */
  seatUntil?: number;
  /** The last call that its page served. Empty while it has no page. */
  lastCall?: string;
  /** Kept apart from the rest of the state, which most calls leave as it was. */
  nextRef?: number;
}

/** What a call has left of a live session's page. */
export type PageFate = "kept" | "unopened" | "gone";

export interface HeldSession {
  state: SavedState;
  live?: LiveTerms;
  isIdleTooLong: boolean;
  /** Lets the session go, with a new state or the one it had. False if it has been ended meanwhile. */
  release(state?: SavedState, page?: PageFate): Promise<boolean>;
}

/** An unchanged state is written again now and then, since the bucket counts an object's age from its writing. */
const REWRITTEN_AFTER_MS = 3_600_000;

const slotOf = (accountId: string, slot: number | string): ItemKey => ({
  pk: accountPartition(accountId),
  sk: `session#${slot}`,
});

const notFound = () =>
  new ApiError("not_found", "There is no such session.", { hint: "A session ends 24 hours after its last use." });

function keyOf(accountId: string, id: string): ItemKey {
  const slot = /^ses_(\d{1,3})_[\da-f]{24}$/.exec(id)?.[1];
  if (slot === undefined) throw notFound();
  return slotOf(accountId, slot);
}

const describe = (session: Omit<Session, keyof ItemKey>): SessionAnswer => ({
  session_id: session.id,
  created_at: session.createdAt,
  expires_at: new Date(session.expiresAt * 1000).toISOString(),
  ...(session.idleSec !== undefined && {
    live: true,
    idleSec: session.idleSec,
    pageOpen: !!session.lastCall && needsSeat(session),
  }),
});

export const fitsInSession = (state: SavedState): boolean =>
  Buffer.byteLength(JSON.stringify(state)) <= LIMITS.sessionBytes;

async function putState({ bucket }: Stores, accountId: string, state: SavedState): Promise<string> {
  const key = objectKey("sessions", accountId, randomHex(12));
  await bucket.put(key, { body: JSON.stringify(state) });
  return key;
}

async function sessionsOf(table: Table, accountId: string): Promise<Session[]> {
  const { items } = await table.list<Session>(accountPartition(accountId), { prefix: "session#" });
  return items.sort((a, b) => a.createdAt.localeCompare(b.createdAt));
}

export async function listSessions(table: Table, accountId: string): Promise<SessionAnswer[]> {
  return (await sessionsOf(table, accountId)).map(describe);
}

const needsSeat = ({ idleSec, seatUntil = 0, leaseUntil }: Omit<Session, keyof ItemKey>): boolean =>
  idleSec !== undefined && Math.max(seatUntil, leaseUntil) > Date.now();

async function seatSession(table: Table, accountId: string, id: string, most: number): Promise<number> {
  const seat = await takeSeat(table, accountId, { sessionId: id, most }, async () =>
    (await sessionsOf(table, accountId)).filter(needsSeat).map((session) => session.id),
  );
  await table.update(keyOf(accountId, id), { set: ["#seat = :seat"], when: "#id = :id", values: { id, seat } });
  return seat;
}

export async function createSession(
  stores: Stores,
  accountId: string,
  state: SavedState,
  live?: { idleSec: number; mostPages: number; disposable: boolean },
): Promise<SessionAnswer> {
  if (!fitsInSession(state)) throw new ApiError("too_large", "cookies: a session holds at most 1 MB.");
  const { table, bucket } = stores;
  const others = await sessionsOf(table, accountId);
  const slots = Array.from({ length: LIMITS.sessions }, (_, slot) => {
    const key = slotOf(accountId, slot);
    return { slot, key, earlier: others.find(({ sk }) => sk === key.sk) };
  });
  const spent = others.filter((each) => each.disposable && !needsSeat(each));
  const choices = [undefined, ...spent].flatMap((session) => slots.filter(({ earlier }) => earlier === session));
  const stateKey = await putState(stores, accountId, state);
  for (const { slot, key, earlier } of choices) {
    const id = `ses_${slot}_${randomHex(12)}`;
    const times = { createdAt: new Date().toISOString(), expiresAt: expiresIn(KEPT_FOR_SEC.session), leaseUntil: 0 };
    const page = live && {
      idleSec: live.idleSec,
      disposable: live.disposable,
      seatUntil: Date.now() + live.idleSec * 1000,
    };
    const session = { id, stateKey, ...times, ...page };
    // A spent session may have been put to use again since it was listed.
    const isSpent = "#id = :earlier AND #leaseUntil <= :nowMs AND #seatUntil <= :nowMs";
    const free = {
      when: `${ABSENT} OR #expiresAt <= :now OR #id = :id OR (${isSpent})`,
      values: { id, earlier: earlier?.id ?? id, now: expiresIn(0), nowMs: Date.now() },
    };
    if (!(await table.put(key, session, free))) continue;
    if (earlier) await bucket.delete(earlier.stateKey);
    try {
      if (live) await seatSession(table, accountId, id, live.mostPages);
    } catch (error) {
      await remove(stores, { ...key, ...session });
      throw error;
    }
    return describe(session);
  }
  await bucket.delete(stateKey);
  const hint = "GET /sessions lists them, and DELETE /sessions/:id ends one.";
  throw new ApiError("quota_exceeded", `An account can have ${LIMITS.sessions} sessions.`, { hint });
}

async function remove({ table, bucket }: Stores, { pk, sk, id, stateKey }: Session): Promise<void> {
  await table.delete({ pk, sk }, { when: "#id = :id", values: { id } });
  await bucket.delete(stateKey);
}

export async function deleteSession(stores: Stores, accountId: string, id: string): Promise<{ seatOfPage?: number }> {
  const session = await stores.table.get<Session>(keyOf(accountId, id));
  if (session?.id !== id) throw notFound();
  await remove(stores, session);
  return session.holder !== undefined && needsSeat(session) ? { seatOfPage: session.seat } : {};
}

/** As the last call left it. */
export async function readState({ table, bucket }: Stores, accountId: string, id: string): Promise<SavedState> {
  // A call that ends meanwhile puts another object in its place.
  for (let tries = 0; tries < 3; tries++) {
    const session = await table.get<Session>(keyOf(accountId, id));
    if (session?.id !== id) break;
    const json = await bucket.getText(session.stateKey);
    if (json !== undefined) return JSON.parse(json);
  }
  throw notFound();
}

export async function holdSession(
  stores: Stores,
  accountId: string,
  id: string,
  leaseUntil: number,
  mostPages: number = LIMITS.livePages,
): Promise<HeldSession> {
  const { table, bucket } = stores;
  const key = keyOf(accountId, id);
  const holder = randomHex(8);
  const mine = "#id = :id AND #holder = :holder";
  const session = await table.update<Session>(key, {
    set: ["#holder = :holder", "#leaseUntil = :leaseUntil"],
    when: "#id = :id AND #expiresAt > :nowSec AND (#leaseUntil < :now OR #holder = :holder)",
    values: { id, holder, leaseUntil, now: Date.now(), nowSec: expiresIn(0) },
  });
  if (!session) {
    if ((await table.get<Session>(key))?.id !== id) throw notFound();
    const hint = "A session serves one call at a time. Wait for the other call to end.";
    throw new ApiError("in_progress", "session_id: another call is using this session.", { hint, retryAfterSec: 1 });
  }
  const letGo = () => table.update(key, { set: ["#leaseUntil = :none"], when: mine, values: { id, holder, none: 0 } });
  const orLetGo = async (error: unknown): Promise<never> => {
    await letGo();
    throw error;
  };
  const { idleSec, seatUntil = 0, lastCall } = session;
  const lostSeat = idleSec !== undefined && seatUntil <= Date.now();
  // A session of version 0.1.0 has no seat number.
  const isUnseated = lostSeat ? !lastCall : idleSec !== undefined && session.seat === undefined;
  const seat = isUnseated ? await seatSession(table, accountId, id, mostPages).catch(orLetGo) : (session.seat ?? 0);
  const json = await bucket.getText(session.stateKey).catch(orLetGo);
  const stored: SavedState = json === undefined ? await orLetGo(notFound()) : JSON.parse(json);
  const state = { ...stored, ...(session.nextRef && { nextRef: session.nextRef }) };
  return {
    state,
    live:
      idleSec === undefined ? undefined : { sessionId: id, seat, idleSec, call: holder, after: lastCall || undefined },
    isIdleTooLong: lostSeat && !!lastCall,
    async release({ nextRef, ...next } = state, fate = undefined) {
      const isSaved = JSON.stringify(next) === json && Date.now() - (session.savedAt ?? 0) < REWRITTEN_AFTER_MS;
      const stateKey = isSaved ? session.stateKey : await putState(stores, accountId, next).catch(orLetGo);
      const written = { stateKey, ...(!isSaved && { savedAt: Date.now() }), ...(nextRef && { nextRef }) };
      const idleUntil = Date.now() + (idleSec ?? 0) * 1000;
      const page = fate && { lastCall: fate === "kept" ? holder : "", seatUntil: fate === "gone" ? 0 : idleUntil };
      const change = { ...written, expiresAt: expiresIn(KEPT_FOR_SEC.session), leaseUntil: 0, ...page };
      const saved = await table.update<Session>(key, {
        set: Object.keys(change).map((name) => `#${name} = :${name}`),
        when: mine,
        values: { id, holder, ...change },
      });
      // A failed condition may be the SDK's second sending, after another call has taken the saved session.
      const now = saved ?? (await table.get<Session>(key));
      await Promise.all([session.stateKey, stateKey].filter((each) => each !== now?.stateKey).map(bucket.delete));
      return now?.id === id;
    },
  };
}
