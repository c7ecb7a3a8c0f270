// Follows what the page keeps in the browser: it hands a cause on, and tells which stores an action has written to.
import type { Look } from "../../contract/evidence.ts";
import { currentCause, currentEpoch, enter } from "./cause.ts";
import { awaitBriefly, stopAwaiting } from "./timers.ts";
import { listenFirst, wrap } from "./wrap.ts";

const STORE_MS = 1500;

const { stringify } = JSON;
type Store = Look["stored"][number];

/** Compared whole, since a page may also write to them by assignment. */
const COMPARED: [Store, () => unknown][] = [
  ["localStorage", () => localStorage],
  ["sessionStorage", () => sessionStorage],
  ["cookie", () => document.cookie],
];
let atStart: (string | undefined)[] = [];
const writtenIn: Partial<Record<Store, number>> = {};

const readStores = (): typeof atStart =>
  COMPARED.map(([, read]) => {
    try {
      return stringify(read());
    } catch {
      // A sandboxed frame has none.
      return undefined;
    }
  });

export function noteStores(): void {
  atStart = readStores();
}

export function noteCopying(): void {
  writtenIn.clipboard = currentEpoch();
}

export function storesWritten(): Store[] {
  const now = atStart.length > 0 ? readStores() : [];
  return [
    ...COMPARED.filter((_, index) => now[index] !== atStart[index]).map(([store]) => store),
    ...(["indexedDB", "clipboard"] as const).filter((store) => writtenIn[store] === currentEpoch()),
  ];
}

export function followStores(): void {
  for (const type of ["copy", "cut"]) listenFirst(window, type, noteCopying);
  // Only secure pages have this.
  for (const name of navigator.clipboard ? (["write", "writeText"] as const) : [])
    wrap(Clipboard.prototype, name, (call) => {
      noteCopying();
      return call();
    });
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
    if (mode === "readwrite") writtenIn.indexedDB = currentEpoch();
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
