// Follows what the page keeps in the browser: it hands a cause on, and tells which stores an action has written to.
import type { Look } from "../../contract/evidence.ts";
import { currentCause, currentEpoch, enter } from "./cause.ts";
import { awaitBriefly, stopAwaiting } from "./timers.ts";
import { listenFirst, wrap } from "./wrap.ts";

const STORE_MS = 1500;

/** The epoch of each store's last write. */
const writtenIn = { localStorage: -1, indexedDB: -1 };

export const storesWritten = (): Look["stored"] =>
  (["localStorage", "indexedDB"] as const).filter((store) => writtenIn[store] === currentEpoch());

export function followStores(): void {
  // Libraries swallow a full local storage, and the page goes on to show what it has not kept.
  const log = console.error;
  wrap(Storage.prototype, "setItem", (call, _, store) => {
    noteWrite(store);
    try {
      return call();
    } catch (error) {
      log(error);
      throw error;
    }
  });
  for (const name of ["removeItem", "clear"] as const)
    wrap(Storage.prototype, name, (call, _, store) => {
      noteWrite(store);
      return call();
    });
  wrap(IDBFactory.prototype, "open", (call) => followStoreWork(call(), "opening", ["success", "error"]));
  wrap(IDBDatabase.prototype, "transaction", (call, [, mode]) => {
    if (mode === "readwrite") writtenIn.indexedDB = currentEpoch();
    return followStoreWork(call(), "transaction", ["complete", "abort"]);
  });
}

function noteWrite(store: unknown): void {
  if (store === localStorage) writtenIn.localStorage = currentEpoch();
}

function followStoreWork(work: unknown, name: string, endings: string[]): unknown {
  const cause = currentCause();
  awaitBriefly(name, STORE_MS);
  for (const type of ["upgradeneeded", "success", "error", "complete", "abort"])
    listenFirst(work, type, () => enter(cause));
  for (const type of endings) listenFirst(work, type, () => stopAwaiting(name));
  return work;
}
