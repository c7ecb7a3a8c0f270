// A session's life: its start, its use by one call at a time, and its end, with the live page that it may have.
import { z } from "zod";
import { type Account, OPERATOR_ID, planOf, withLatestDefaults } from "../accounts/accounts.ts";
import { databasesIn, pageOptions } from "../contract/browsing/page-options.ts";
import { deadlineAt } from "../contract/deadline.ts";
import { ApiError, invalidRequest } from "../contract/errors.ts";
import { LIMITS } from "../contract/limits.ts";
import type { SavedState } from "../contract/resources/saved-state.ts";
import {
  idleTooLong,
  pageLost,
  type SessionAnswer,
  type SessionRequest,
  type StorageState,
} from "../contract/resources/sessions.ts";
import { type BrowserTask, browserResult, type PageClosing } from "../contract/workers/browser-task.ts";
import { endpointOf, labelOf } from "../egress/addresses.ts";
import { createInvoker } from "../invocation/invoker.ts";
import type { OpenSession } from "../operations/services.ts";
import { removeSeats } from "../storage/page-seats.ts";
import {
  createSession,
  deleteSession,
  fitsInSession,
  holdSession,
  listSessions,
  readState,
} from "../storage/sessions.ts";
import { whenDue } from "./after-answer.ts";
import { ABANDONED_AFTER_MS, type Caller, type Runtime } from "./runtime.ts";

const CLOSES_WITHIN_MS = 5000;
/** Chrome may first ask its user to allow it. */
const ATTACHES_WITHIN_MS = 25_000;

const mostPagesOf = (account: Account): number => Math.min(LIMITS.livePages, planOf(account).runningAtOnce);

export function requireLivePages({ livePages }: Runtime, path: string): void {
  if (livePages) return;
  const message = "needs the browser function's tenant isolation, and this deployment was made without it";
  throw invalidRequest([{ path, message }], "A session without live carries cookies and storage.");
}

/** A `disposable` session gives way to a new one once its page has gone, since a model may never close it. */
export async function startSession(
  runtime: Runtime,
  caller: Caller,
  request: SessionRequest,
  { disposable = false, opensTab = false } = {},
): Promise<SessionAnswer> {
  const { account } = caller;
  const { live, idleSec, cdpUrl, tab, cookies = [], authState, writes, ...screen } = request;
  checkAttachment(runtime, account, request);
  const isLive =
    (cdpUrl === undefined ? live : true) ?? (await withLatestDefaults(runtime.table, account)).liveSessions;
  if (isLive) requireLivePages(runtime, "live");
  else if (idleSec !== undefined) throw invalidRequest([{ path: "idleSec", message: "applies only with live: true" }]);
  else if (writes === "hold")
    throw invalidRequest([{ path: "writes", message: "can hold a write only with live: true" }]);
  const state: SavedState = {
    writes,
    cookies: [...(authState?.cookies ?? []), ...cookies],
    screen,
    localStorage: authState?.localStorage ?? [],
    sessionStorage: [],
    indexedDB: databasesIn(authState),
    attachment: cdpUrl === undefined ? undefined : { cdpUrl, tab, opensTab },
  };
  const terms = { idleSec: idleSec ?? LIMITS.idleSec, mostPages: mostPagesOf(account), disposable };
  const session = await createSession(runtime, account.id, state, isLive ? terms : undefined);
  if (state.attachment)
    await attach(runtime, caller, session.session_id).catch(async (error: unknown) => {
      await endSession(runtime, caller, session.session_id);
      throw error;
    });
  return session;
}

function checkAttachment({ livePages }: Runtime, account: Account, request: SessionRequest): void {
  const { cdpUrl, tab, live, idleSec: _, ...settings } = request;
  if (cdpUrl === undefined) {
    if (tab !== undefined) throw invalidRequest([{ path: "tab", message: "applies only with cdpUrl" }]);
    return;
  }
  if (account.id !== OPERATOR_ID || !livePages?.mayAttach)
    throw new ApiError("forbidden", "cdpUrl: is only for the operator's key, on a service that runs on one machine.");
  const endpoint = endpointOf(new URL(cdpUrl.replace(/^ws/, "http")));
  if (!livePages.mayAttach(endpoint))
    throw new ApiError(
      "forbidden",
      `cdpUrl: ${labelOf(endpoint)} is neither on this machine nor in AFTERIMAGE_ALLOW_HOSTS.`,
    );
  const refused = [...Object.keys(settings), ...(live === false ? ["live"] : [])];
  const message = "cannot be combined with cdpUrl, which uses an existing tab as it is";
  if (refused.length > 0) throw invalidRequest(refused.map((path) => ({ path, message })));
}

/** At once, so that the first call can judge whatever another program has done since. */
async function attach(runtime: Runtime, caller: Caller, sessionId: string): Promise<void> {
  const { account, requestId } = caller;
  const deadline = deadlineAt(Date.now() + ATTACHES_WITHIN_MS);
  await using session = await openSession(runtime, caller, sessionId, deadline.at + ABANDONED_AFTER_MS);
  const task: BrowserTask = { page: pageOptions.parse({}), steps: [], state: session.state, live: session.live };
  const invoker = createInvoker({ bucket: runtime.bucket, accountId: account.id, requestId, deadline });
  const { state = session.state, failure } = await invoker.invoke(runtime.browser, task, browserResult, {
    seat: session.live?.seat,
  });
  await session.save(state, "kept");
  if (failure) throw ApiError.from(failure);
}

export async function storageStateOf(runtime: Runtime, { account }: Caller, id: string): Promise<StorageState> {
  const { cookies, localStorage, indexedDB = [] } = await readState(runtime, account.id, id);
  const origins = [...new Set([...localStorage, ...indexedDB].map(({ origin }) => origin))];
  return {
    // One that was given with no domain gets it in the first call.
    cookies: cookies.flatMap((each) =>
      typeof each === "object" && each.domain ? { ...each, domain: each.domain } : [],
    ),
    origins: origins.map((origin) => ({
      origin,
      localStorage: localStorage.flatMap((each) => (each.origin === origin ? each.items : [])),
      indexedDB: indexedDB.flatMap((each) => (each.origin === origin ? each.databases : [])),
    })),
  };
}

export async function endSession(runtime: Runtime, caller: Caller, id: string): Promise<void> {
  const { seatOfPage } = await deleteSession(runtime, caller.account.id, id);
  if (seatOfPage !== undefined) await closePage(runtime, caller, id, seatOfPage);
}

export async function endAllSessions(runtime: Runtime, caller: Caller): Promise<void> {
  const sessions = await listSessions(runtime.table, caller.account.id);
  // Its owner may be ending one at this moment.
  await Promise.allSettled(sessions.map(({ session_id }) => endSession(runtime, caller, session_id)));
  await removeSeats(runtime.table, caller.account.id);
}

/** Where this fails, no call can reach the page any more, and it closes when it has been idle too long. */
async function closePage(
  runtime: Runtime,
  { account, requestId }: Caller,
  sessionId: string,
  seat: number,
): Promise<void> {
  const { bucket, livePages, telemetry } = runtime;
  if (!livePages) return;
  const deadline = deadlineAt(Date.now() + CLOSES_WITHIN_MS);
  const task: PageClosing = { closePageOf: sessionId };
  await createInvoker({ bucket, accountId: account.id, requestId, deadline })
    .invoke(livePages.closer, task, z.unknown(), { seat })
    .catch((error) => telemetry.fault("A live page was not closed", error, { requestId }));
}

export async function openSession(
  runtime: Runtime,
  caller: Caller,
  id: string,
  leaseUntil: number,
): Promise<OpenSession> {
  const { account, requestId } = caller;
  await runtime.afterAnswer?.flush();
  const held = await holdSession(runtime, account.id, id, leaseUntil, mostPagesOf(account));
  const { state, live } = held;
  if (live && held.isIdleTooLong) {
    await held.release(state, "gone");
    throw pageLost(idleTooLong(live.idleSec));
  }
  let released = false;
  function release(...ending: Parameters<typeof held.release>): Promise<void> {
    released = true;
    return whenDue(runtime, async () => {
      const stillExists = await held.release(...ending);
      // It was ended while this call was opening its page.
      if (live && !stillExists) await closePage(runtime, caller, id, live.seat);
    });
  }
  return {
    state,
    live,
    async save(next, page) {
      const fits = fitsInSession(next);
      const { url, nextRef } = next;
      await release(fits ? next : { ...state, ...(live && { url, nextRef }) }, page);
      return fits ? "saved" : "too_large";
    },
    lose: () => release(state, "gone"),
    async [Symbol.asyncDispose]() {
      if (!released)
        await release().catch((error) =>
          runtime.telemetry.fault("A session's lock was not released", error, { requestId }),
        );
    },
  };
}
