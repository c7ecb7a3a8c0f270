// A session's life: its start, its use by one call at a time, and its end, with the live page that it may have.
import { z } from "zod";
import { type Account, planOf, withLatestDefaults } from "../accounts/accounts.ts";
import type { PageClosing } from "../contract/browser-task.ts";
import { deadlineAt } from "../contract/deadline.ts";
import { invalidRequest } from "../contract/errors.ts";
import { LIMITS } from "../contract/limits.ts";
import { databasesIn } from "../contract/page-options.ts";
import type { SavedState } from "../contract/saved-state.ts";
import { idleTooLong, pageLost, type SessionAnswer, type SessionRequest } from "../contract/sessions.ts";
import { createInvoker } from "../invocation/invoker.ts";
import type { OpenSession } from "../operations/services.ts";
import { removeSeats } from "../storage/page-seats.ts";
import { createSession, deleteSession, fitsInSession, holdSession, listSessions } from "../storage/sessions.ts";
import type { Caller, Runtime } from "./runtime.ts";

const CLOSES_WITHIN_MS = 5000;

const mostPagesOf = (account: Account): number => Math.min(LIMITS.livePages, planOf(account).runningAtOnce);

export function requireLivePages({ livePages }: Runtime, path: string): void {
  if (livePages) return;
  const message = "needs the browser function's tenant isolation, and this deployment was made without it";
  throw invalidRequest([{ path, message }], "A session without live carries cookies and storage.");
}

/** A `disposable` session gives way to a new one once its page has gone, since a model may never close it. */
export async function startSession(
  runtime: Runtime,
  { account }: Caller,
  { live, idleSec, cookies = [], authState, ...screen }: SessionRequest,
  { disposable = false } = {},
): Promise<SessionAnswer> {
  const isLive = live ?? (await withLatestDefaults(runtime.table, account)).liveSessions;
  if (isLive) requireLivePages(runtime, "live");
  else if (idleSec !== undefined) throw invalidRequest([{ path: "idleSec", message: "is only read with live: true" }]);
  const state: SavedState = {
    cookies: [...(authState?.cookies ?? []), ...cookies],
    screen,
    localStorage: authState?.localStorage ?? [],
    sessionStorage: [],
    indexedDB: databasesIn(authState),
  };
  const terms = { idleSec: idleSec ?? LIMITS.idleSec, mostPages: mostPagesOf(account), disposable };
  return createSession(runtime, account.id, state, isLive ? terms : undefined);
}

export async function endSession(runtime: Runtime, caller: Caller, id: string): Promise<void> {
  const { hadPage } = await deleteSession(runtime, caller.account.id, id);
  if (hadPage) await closePage(runtime, caller, id);
}

export async function endAllSessions(runtime: Runtime, caller: Caller): Promise<void> {
  const sessions = await listSessions(runtime.table, caller.account.id);
  // Its owner may be ending one at this moment.
  await Promise.allSettled(sessions.map(({ session_id }) => endSession(runtime, caller, session_id)));
  await removeSeats(runtime.table, caller.account.id);
}

/** Where this fails, no call can reach the page any more, and it closes when it has been idle too long. */
async function closePage(runtime: Runtime, { account, requestId }: Caller, sessionId: string): Promise<void> {
  const { bucket, livePages, telemetry } = runtime;
  if (!livePages) return;
  const deadline = deadlineAt(Date.now() + CLOSES_WITHIN_MS);
  const task: PageClosing = { closePageOf: sessionId };
  await createInvoker({ bucket, accountId: account.id, requestId, deadline })
    .invoke(livePages.closer, task, z.unknown(), { sessionId })
    .catch((error) => telemetry.fault("A live page was not closed", error, { requestId }));
}

export async function openSession(
  runtime: Runtime,
  caller: Caller,
  id: string,
  leaseUntil: number,
): Promise<OpenSession> {
  const { account, requestId } = caller;
  const held = await holdSession(runtime, account.id, id, leaseUntil, mostPagesOf(account));
  const { state, live } = held;
  if (live && held.isIdleTooLong) {
    await held.release(state, "gone");
    throw pageLost(idleTooLong(live.idleSec));
  }
  let released = false;
  const release: typeof held.release = async (...ending) => {
    released = true;
    const stillExists = await held.release(...ending);
    // It was ended while this call was opening its page.
    if (live && !stillExists) await closePage(runtime, caller, id);
    return stillExists;
  };
  return {
    state,
    live,
    async save(next, page) {
      const fits = fitsInSession(next);
      const { url, nextRef } = next;
      await release(fits ? next : { ...state, ...(live && { url, nextRef }) }, page);
      return fits ? "saved" : "too_large";
    },
    lose: async () => void (await release(state, "gone")),
    async [Symbol.asyncDispose]() {
      if (!released)
        await release().catch((error) => runtime.telemetry.fault("A session stays held", error, { requestId }));
    },
  };
}
