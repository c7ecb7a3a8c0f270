// Cookies and storage: putting them in before the page opens, and taking them out for a session.

import type { OriginStorage, PageOptions } from "../../contract/page-options.ts";
import type { SavedState } from "../../contract/saved-state.ts";
import { DOCUMENT_ORIGIN } from "../../egress/proxy.ts";
import { LATE, unlessGone, within } from "../cdp/commands.ts";
import { topFrame } from "../page/frames.ts";
import type { ContextVisit } from "../pool/context.ts";
import { getCookies, setCookies } from "./cookies.ts";
import { BLANK_PATH } from "./interception.ts";

const STORAGE_READ_MS = 3000;
const MOST_ORIGINS = 10;

export const usesStorage = (options: PageOptions, state?: SavedState): boolean =>
  state !== undefined || !!options.authState?.localStorage?.length;

export async function restoreIdentity(
  visit: ContextVisit,
  state: SavedState | undefined,
  targetUrl: string,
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
  const itemsAt = (origin: string, list: OriginStorage[]) =>
    list
      .filter((each) => originOf(each.origin) === origin)
      .flatMap(({ items }) => items.map(({ name, value }): [string, string] => [name, value]));
  const origins = new Set([...local, ...session].map(({ origin }) => originOf(origin)));
  for (const origin of origins)
    await (await openBlank(visit, origin)).call("setStorage", itemsAt(origin, local), itemsAt(origin, session));
  if (origins.size === 0) return;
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

/** The state at the end of a call. Where the page no longer answers, its storage stays as it was. */
export async function readState(visit: ContextVisit, earlier: SavedState): Promise<SavedState> {
  const { tab } = visit.page;
  const isOurs = tab.url.startsWith(DOCUMENT_ORIGIN) || tab.url.endsWith(BLANK_PATH);
  const url = tab.url.startsWith("http") && !tab.error && !isOurs ? tab.url : earlier.url;
  const cookies = await within(STORAGE_READ_MS, unlessGone(getCookies(visit.context)));
  if (!cookies || cookies === LATE) return earlier;
  const state = { ...earlier, url, cookies };
  if (!visit.deadline.signal.aborted) await within(STORAGE_READ_MS, unlessGone(readStorage(visit, state)));
  return { ...state };
}

async function readStorage(visit: ContextVisit, state: SavedState): Promise<void> {
  const { tab, journal } = visit.page;
  const visited = [
    tab.url,
    ...journal.navigations.map(({ url }) => url).reverse(),
    ...(visit.options.authState?.localStorage ?? []).map(({ origin }) => origin),
  ];
  const origins = [...new Set(visited.filter((url) => url.startsWith("http")).map(originOf))].slice(0, MOST_ORIGINS);
  for (const origin of origins) {
    const open = origin === originOf(tab.url) && !tab.error ? await (await topFrame(visit)).call("storage") : undefined;
    const { local, session } = open ??
      (await (await openBlank(visit, origin)).call("storage")) ?? { local: [], session: [] };
    const replace = (list: OriginStorage[], items: [string, string][]) => [
      ...list.filter((each) => each.origin !== origin),
      ...(items.length > 0 ? [{ origin, items: items.map(([name, value]) => ({ name, value })) }] : []),
    ];
    state.localStorage = replace(state.localStorage, local);
    state.sessionStorage = replace(state.sessionStorage, session);
  }
}
