// Follows what the page keeps in the browser: it hands a cause on, and tells which stores an action has written to.
import type { Look } from "../../contract/evidence.ts";
import { currentCause, currentEpoch, enter } from "./cause.ts";
import { awaitBriefly, stopAwaiting } from "./timers.ts";
import { listenFirst, wrap } from "./wrap.ts";

const STORE_MS = 1500;

const { stringify } = JSON;
/** Compared whole, since a page may also write to it by assignment. */
let localAtStart: string | undefined;
let databaseWrittenIn = -1;

function readLocal(): string | undefined {
  try {
    return stringify(localStorage);
  } catch {
    // A sandboxed frame has none.
    return undefined;
  }
}

export function noteStores(): void {
  localAtStart = readLocal();
}

export function storesWritten(): Look["stored"] {
  const local = localAtStart !== undefined && localAtStart !== readLocal();
  return [
    ...(local ? ["localStorage" as const] : []),
    ...(databaseWrittenIn === currentEpoch() ? ["indexedDB" as const] : []),
  ];
}

export function followStores(): void {
  // Libraries swallow a full local storage, and the page goes on to show what it has not kept.
  const log = console.error;
  wrap(Storage.prototype, "setItem", (call) => {
    try {
      return call();
    } catch (error) {
      log(error);
      throw error;
    }
  });
  wrap(IDBFactory.prototype, "open", (call) => followStoreWork(call(), "opening", ["success", "error"]));
  wrap(IDBDatabase.prototype, "transaction", (call, [, mode]) => {
    if (mode === "readwrite") databaseWrittenIn = currentEpoch();
    return followStoreWork(call(), "transaction", ["complete", "abort"]);
  });
}

function followStoreWork(work: unknown, name: string, endings: string[]): unknown {
  const cause = currentCause();
  awaitBriefly(name, STORE_MS);
  for (const type of ["upgradeneeded", "success", "error", "complete", "abort"])
    listenFirst(work, type, () => enter(cause));
  for (const type of endings) listenFirst(work, type, () => stopAwaiting(name));
  return work;
}
