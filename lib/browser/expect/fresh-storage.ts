// What a fresh page finds in the browser's storage. It must not find the page's own copy of a write, nor send one again
// from a queue.

import type { Expectation } from "../../contract/browsing/expectations.ts";
import type { Evidence } from "../../contract/evidence.ts";
import { LIMITS } from "../../contract/limits.ts";
import type { Database } from "../../contract/resources/stored-databases.ts";
import { isOnSocket } from "../../evidence/requests.ts";
import { AGENT, WORLD } from "../../injected/names.ts";
import { ledgerOf, mayOnlyMeasure } from "../../ledger/ledger.ts";
import { fold } from "../../text/fold.ts";
import { topFrame } from "../page/frames.ts";
import type { Tab } from "../page/tab.ts";
import type { Visit } from "../page/visit.ts";

type Items = [name: string, value: string][];

export interface Stored {
  origin: string;
  session: Items;
  /** Without it, the fresh page has the browser's own. */
  local?: Items;
  /** With these, the fresh page is opened in a separate context. */
  databases?: Database[];
}

export async function storedBy(visit: Visit, withDatabases = false): Promise<Stored | undefined> {
  const { url, error } = visit.page.tab;
  if (!url.startsWith("http") || error) return undefined;
  const frame = await topFrame(visit);
  const items = await frame.call("storage");
  const read = items && withDatabases ? await frame.call("readDatabases", LIMITS.sessionBytes) : undefined;
  return items && { origin: new URL(url).origin, ...items, databases: read?.databases };
}

/** Session storage belongs to one tab, so a fresh page always gets a copy of that. */
export const unfiltered = (stored?: Stored): Stored | undefined =>
  stored && { origin: stored.origin, session: stored.session };

export async function storageAfter(visit: Visit, action: Evidence, expect: Expectation[], earlier?: Stored) {
  const writes = ledgerOf({ ...action, pageUrl: action.after.url }).writes.filter((write) => !mayOnlyMeasure(write));
  const isTaken = writes.every((write) => (isOnSocket(write) ? write.state === "accepted" : write.isAnswered));
  if (!isTaken) return earlier;
  const now = await storedBy(visit);
  // Without a write the storage is all there is, and a sign-in keeps its token there.
  const isCopy = writes.length > 0 && action.before.challenges.length === 0;
  const hasStored = action.after.stored.some((store) => /Storage|indexedDB/.test(store)) || writes.some(isOnSocket);
  if (!isCopy || !hasStored || !earlier || now?.origin !== earlier.origin) return unfiltered(now);

  const texts = [...action.inputs.map(({ typed }) => typed), ...expect.map((each) => "text" in each && each.text)];
  /** A new id or token is the way to what the server holds, such as a guest's cart. */
  function withKeys(then: Items = [], later: Items = []): Items {
    const items = new Map(then);
    const isKey = ([name, value]: Items[number]) =>
      !(items.has(name) && /^[[{]/.test(value)) && !texts.some((text) => text && fold(value).includes(fold(text)));
    return [...new Map([...items, ...later.filter(isKey)])];
  }
  return { ...earlier, local: withKeys(earlier.local, now.local), session: withKeys(earlier.session, now.session) };
}

export function seed({ session }: Tab, stored: Stored): Promise<unknown> {
  const add = (source: string, worldName?: string) =>
    session.send("Page.addScriptToEvaluateOnNewDocument", {
      source: `if (location.origin === ${JSON.stringify(stored.origin)}) { ${source} }`,
      worldName,
    });
  const items = JSON.stringify([...(stored.local ?? []), ...stored.session]);
  // IndexedDB takes requests in order, so the page's own wait for these.
  const writing = `if (self === top) for (const each of ${JSON.stringify(stored.databases)}) ${AGENT}.writeDatabases([each])`;
  return Promise.all([
    add(`if (sessionStorage.length === 0) for (const [name, value] of ${items}) sessionStorage.setItem(name, value)`),
    // The tab's own copy then serves as both stores.
    stored.local && add(`Object.defineProperty(window, "localStorage", { get: () => sessionStorage })`),
    stored.local && session.send("Network.setBypassServiceWorker", { bypass: true }),
    stored.databases && add(writing, WORLD),
  ]);
}
