// A browser's cookies and storage as single entries, so that two sessions can each add their own changes to a profile.
import { createHash } from "node:crypto";
import { LIMITS } from "../../contract/limits.ts";
import type { StorageState } from "../../contract/resources/sessions.ts";

type Origin = StorageState["origins"][number];
type Entry =
  | { cookie: StorageState["cookies"][number] }
  | { origin: string; item: Origin["localStorage"][number] }
  | { origin: string; database: Origin["indexedDB"][number] };

/** By key, with the latest change last. */
type Entries = Map<string, Entry>;

/** What a session is known to hold: a digest of each entry, by its key. */
export type Digests = Record<string, string>;

/** Other sites get half of a session's room at most, and the rest is left for what its pages add. */
const FITS = { cookies: 300, origins: 50, bytes: 0.95 * LIMITS.sessionBytes, otherBytes: LIMITS.sessionBytes / 2 };

function entriesOf({ cookies, origins }: StorageState): Entries {
  const keyed = (entry: Entry, ...key: unknown[]): [string, Entry] => [JSON.stringify(key), entry];
  const isAlive = ({ expires = -1 }) => expires <= 0 || expires * 1000 > Date.now();
  return new Map([
    ...cookies.filter(isAlive).map((cookie) => keyed({ cookie }, "cookie", cookie.domain, cookie.path, cookie.name)),
    ...origins.flatMap(({ origin, localStorage, indexedDB }) => [
      ...localStorage.map((item) => keyed({ origin, item }, "item", origin, item.name)),
      ...indexedDB.map((database) => keyed({ origin, database }, "database", origin, database.name)),
    ]),
  ]);
}

function stateOf(entries: Entry[]): StorageState {
  const state: StorageState = { cookies: [], origins: [] };
  const origins = new Map<string, Origin>();
  for (const entry of entries) {
    if ("cookie" in entry) {
      state.cookies.push(entry.cookie);
      continue;
    }
    const stores = origins.get(entry.origin) ?? { origin: entry.origin, localStorage: [], indexedDB: [] };
    origins.delete(entry.origin);
    origins.set(entry.origin, stores);
    if ("item" in entry) stores.localStorage.push(entry.item);
    else stores.indexedDB.push(entry.database);
  }
  return { ...state, origins: [...origins.values()] };
}

/** Chromium rounds a cookie's expiry when it is put back, and that is no change. */
function digestOf(entry: Entry): string {
  const content = "cookie" in entry ? [entry.cookie.value, Math.round(entry.cookie.expires ?? -1)] : entry;
  return createHash("sha256").update(JSON.stringify(content)).digest("base64url").slice(0, 22);
}

export const digestsOf = (state: StorageState): Digests =>
  Object.fromEntries([...entriesOf(state)].map(([key, entry]) => [key, digestOf(entry)]));

/** Applies what a session has added, changed and removed since it held `earlier`. The rest stays as the profile has it. */
export function withChanges(profile: StorageState, earlier: Digests, now: StorageState): StorageState {
  const [merged, held] = [entriesOf(profile), entriesOf(now)];
  for (const [key, digest] of Object.entries(earlier)) {
    const kept = merged.get(key);
    // A sign-in that another session has made since outlives this one's sign-out.
    if (!held.has(key) && kept && digestOf(kept) === digest) merged.delete(key);
  }
  for (const [key, entry] of held) {
    if (earlier[key] === digestOf(entry)) continue;
    merged.delete(key);
    merged.set(key, entry);
  }
  return stateOf([...merged.values()]);
}

/** As much of a profile as a session takes: first what belongs to the site that it opens, then the latest changes. */
export function partFor(profile: StorageState, hostname = ""): StorageState {
  const hostOf = (entry: Entry) =>
    "cookie" in entry ? entry.cookie.domain.replace(/^\./, "") : new URL(entry.origin).hostname;
  const isNear = (entry: Entry) =>
    `.${hostname}`.endsWith(`.${hostOf(entry)}`) || hostOf(entry).endsWith(`.${hostname}`);
  const latestFirst = [...entriesOf(profile).values()].reverse();
  const rank = (entry: Entry) => (isNear(entry) ? 0 : 2) + ("cookie" in entry ? 0 : 1);
  const used = { cookies: 0, origins: new Set<string>(), bytes: 0 };
  const taken = latestFirst
    .toSorted((a, b) => rank(a) - rank(b))
    .filter((entry) => {
      const bytes = used.bytes + Buffer.byteLength(JSON.stringify(entry));
      const hasPlace =
        "cookie" in entry
          ? used.cookies < FITS.cookies
          : used.origins.has(entry.origin) || used.origins.size < FITS.origins;
      if (!hasPlace || bytes > (isNear(entry) ? FITS.bytes : FITS.otherBytes)) return false;
      used.bytes = bytes;
      if ("cookie" in entry) used.cookies++;
      else used.origins.add(entry.origin);
      return true;
    });
  return stateOf(taken.reverse());
}
