// Cookies and storage: putting them in before the page opens, and taking them out for a session.

import { databasesIn, type OriginStorage, type PageOptions } from "../../contract/browsing/page-options.ts";
import { before, deadlineAt, remainingMs } from "../../contract/deadline.ts";
import { LIMITS } from "../../contract/limits.ts";
import type { SavedState } from "../../contract/resources/saved-state.ts";
import { DOCUMENT_ORIGIN } from "../../egress/proxy.ts";
import { LATE, unlessGone, within } from "../cdp/commands.ts";
import type { Frame } from "../page/frame.ts";
import { topFrame } from "../page/frames.ts";
import type { Journal } from "../page/journal.ts";
import { isNavigating } from "../page/tab.ts";
import type { ContextVisit } from "../pool/context.ts";
import { getCookies, setCookies } from "./cookies.ts";
import { withCredentials } from "./credentials.ts";
import { BLANK_PATH } from "./interception.ts";
import { inSidePage } from "./side-page.ts";

/** A page that has not answered in this long is stuck in a script. */
const PAGE_ANSWERS_MS = 3000;
const LONGEST_READ_MS = 10_000;
const MOST_ORIGINS = 10;
/** The rest is kept for cookies and the other stores. */
const DATABASE_CHARS = LIMITS.sessionBytes / 2;

export const usesStorage = (options: PageOptions, state?: SavedState): boolean =>
  state !== undefined || !!options.authState?.localStorage?.length || databasesIn(options.authState).length > 0;

/** A page that `isOpen` must stay where it is. */
export async function restoreIdentity(
  visit: ContextVisit,
  state: SavedState | undefined,
  targetUrl: string,
  isOpen = false,
): Promise<void> {
  const { options } = visit;
  const lists = {
    session_id: state?.cookies,
    "authState.cookies": options.authState?.cookies,
    cookies: options.cookies,
  };
  for (const [field, cookies = []] of Object.entries(lists)) await setCookies(visit.context, field, cookies, targetUrl);

  const local = [...(state?.localStorage ?? []), ...(options.authState?.localStorage ?? [])];
  const session = state?.sessionStorage ?? [];
  const stored = [...(state?.indexedDB ?? []), ...databasesIn(options.authState)];
  const origins = new Set([...local, ...session, ...stored].map(({ origin }) => originOf(origin)));
  if (origins.size === 0) return;

  async function write(blank: ContextVisit): Promise<void> {
    for (const origin of origins) {
      const isHere = (each: { origin: string }) => originOf(each.origin) === origin;
      const itemsOf = (list: OriginStorage[]) =>
        list.filter(isHere).flatMap(({ items }) => items.map(({ name, value }): [string, string] => [name, value]));
      const frame = await openBlank(blank, origin);
      await frame.call("setStorage", itemsOf(local), itemsOf(session));
      const databases = stored.filter(isHere).flatMap((each) => each.databases);
      for (const refused of databases.length > 0 ? await frame.call("writeDatabases", databases) : [])
        visit.page.journal.warn("indexeddb_refused", `The database ${refused} of ${origin} was not restored.`);
    }
  }

  if (isOpen) return inSidePage(visit, write);
  await write(visit);
  await visit.page.tab.session.send("Page.resetNavigationHistory");
  Object.assign(visit.page.journal, { requests: [], navigations: [] });
}

const originOf = (url: string): string => URL.parse(url)?.origin ?? "null";

async function openBlank(visit: ContextVisit, origin: string) {
  const { tab, journal } = visit.page;
  const earlier = tab.frames.get(tab.id);
  await tab.session.send("Page.navigate", { url: origin + BLANK_PATH });
  while (tab.frames.get(tab.id) === earlier && !visit.page.broken.aborted) await journal.news(20);
  return topFrame(visit);
}

/** The state at the end of a call. What cannot be read in time stays as it was. */
export async function readState(visit: ContextVisit, earlier: SavedState, staysOpen = false): Promise<SavedState> {
  const { tab, journal, broken } = visit.page;
  const isOurs = tab.url.startsWith(DOCUMENT_ORIGIN) || tab.url.endsWith(BLANK_PATH);
  const url = tab.url.startsWith("http") && !tab.error && !isOurs ? withCredentials(visit.page, tab.url) : earlier.url;
  const readMs = () => Math.min(Math.max(remainingMs(visit.deadline), PAGE_ANSWERS_MS), LONGEST_READ_MS);
  const cookies = await within(readMs(), unlessGone(getCookies(visit.context)));
  if (cookies === LATE) warnUnsaved(journal, "cookies and storage");
  if (!cookies || cookies === LATE) return earlier;
  const state = { ...earlier, url, cookies };
  if (visit.deadline.signal.aborted) return state;
  const deadline = deadlineAt(Date.now() + readMs(), broken);
  await before(deadline, unlessGone(readStorage({ ...visit, deadline }, state, staysOpen))).catch((error: unknown) => {
    if (!deadline.signal.aborted) throw error;
    warnUnsaved(journal, "storage");
  });
  return { ...state };
}

const warnUnsaved = (journal: Journal, what: string): void =>
  journal.warn("storage_not_saved", `The page did not answer, so the session keeps its earlier ${what}.`);

async function readStorage(visit: ContextVisit, state: SavedState, staysOpen: boolean): Promise<void> {
  const { tab, journal } = visit.page;
  const { authState } = visit.options;
  const given = [...(authState?.localStorage ?? []), ...databasesIn(authState)].map(({ origin }) => origin);
  const visited = [tab.url, ...journal.navigations.map(({ url }) => url).reverse(), ...given];
  const origins = [...new Set(visited.filter((url) => url.startsWith("http")).map(originOf))].slice(0, MOST_ORIGINS);

  async function read(origin: string, frame: Frame, isOwnTab: boolean): Promise<boolean> {
    const items = await frame.call("storage");
    if (!items) return false;
    const replace = (list: OriginStorage[], pairs: [string, string][]) => [
      ...list.filter((each) => each.origin !== origin),
      ...(pairs.length > 0 ? [{ origin, items: pairs.map(([name, value]) => ({ name, value })) }] : []),
    ];
    state.localStorage = replace(state.localStorage, items.local);
    if (isOwnTab) state.sessionStorage = replace(state.sessionStorage, items.session);
    const others = (state.indexedDB ?? []).filter((each) => each.origin !== origin);
    const { databases, leftOut } = await frame.call("readDatabases", DATABASE_CHARS - JSON.stringify(others).length);
    state.indexedDB = [...others, ...(databases.length > 0 ? [{ origin, databases }] : [])];
    for (const each of leftOut) journal.warn("indexeddb_not_saved", `The session does not keep the database ${each}.`);
    return true;
  }

  async function readElsewhere(blank: ContextVisit): Promise<void> {
    for (const origin of origins) await read(origin, await openBlank(blank, origin), blank === visit);
  }

  const here = originOf(tab.url);
  // Chromium holds back every command for a page that is on its way to another.
  if (staysOpen && isNavigating(tab)) return;
  const readHere = async () => origins[0] === here && !tab.error && read(here, await topFrame(visit), true);
  const wasRead = await within(PAGE_ANSWERS_MS, readHere());
  if (wasRead === true) origins.shift();
  // Another tab has a process of its own, and the same stores but for this one.
  if (wasRead === LATE) warnUnsaved(journal, "session storage");
  if (!staysOpen && wasRead !== LATE) await readElsewhere(visit);
  else if (origins.length > 0 && visit.page.hasRoomForTab) await inSidePage(visit, readElsewhere);
}
