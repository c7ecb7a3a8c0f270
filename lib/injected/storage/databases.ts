// Reads and writes the IndexedDB databases of this document's origin.
import type { Database } from "../../contract/resources/stored-databases.ts";
import { decode, encode } from "./encoding.ts";

type Store = Database["stores"][number];
type KeyPaths = Pick<Store, "keyPath" | "keyPathArray">;

const MOST_RECORDS = 10_000;
const RECORDS_AT_ONCE = 100;

/** Said once for each document, and not read again. */
const tooLarge = new Set<string>();

const resultOf = <T>(request: IDBRequest<T>): Promise<T> =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** A database is taken whole or not at all: an app trusts one that it finds. `leftOut` says what was not, and why. */
export async function readDatabases(mostChars: number): Promise<{ databases: Database[]; leftOut: string[] }> {
  const databases: Database[] = [];
  const leftOut: string[] = [];
  let chars = mostChars;
  for (const { name = "" } of origin === "null" ? [] : await indexedDB.databases()) {
    if (tooLarge.has(name)) continue;
    try {
      const room = { chars };
      databases.push(await readDatabase(name, room));
      chars = room.chars;
    } catch (error) {
      if (error instanceof RangeError) tooLarge.add(name);
      leftOut.push(`${name} (${(error as Error).message})`);
    }
  }
  return { databases, leftOut };
}

async function readDatabase(name: string, room: { chars: number }): Promise<Database> {
  const opening = indexedDB.open(name);
  // The page has just deleted it, and opening would make it again.
  opening.onupgradeneeded = () => opening.transaction?.abort();
  const db = await resultOf(opening);
  try {
    const stores: Store[] = [];
    for (const each of db.objectStoreNames) stores.push(await readStore(db.transaction(each).objectStore(each), room));
    return { name, version: db.version, stores };
  } finally {
    db.close();
  }
}

async function readStore(store: IDBObjectStore, room: { chars: number }): Promise<Store> {
  const indexes = [...store.indexNames].map((name) => {
    const { keyPath, multiEntry, unique } = store.index(name);
    return { name, ...keyPathsOf(keyPath), multiEntry, unique };
  });
  const keys = await resultOf(store.getAllKeys(null, MOST_RECORDS + 1));
  const records: Store["records"] = [];
  while (records.length < keys.length) {
    if (keys.length > MOST_RECORDS) throw new RangeError("It is too large");
    const rest = IDBKeyRange.lowerBound(keys[records.length]);
    for (const value of await resultOf(store.getAll(rest, RECORDS_AT_ONCE))) {
      const keyEncoded = store.keyPath === null ? encode(keys[records.length]) : undefined;
      const record = { keyEncoded, valueEncoded: encode(value) };
      room.chars -= JSON.stringify(record).length;
      if (room.chars < 0) throw new RangeError("It is too large");
      records.push(record);
    }
  }
  return { name: store.name, ...keyPathsOf(store.keyPath), autoIncrement: store.autoIncrement, indexes, records };
}

const keyPathsOf = (path: string | string[] | null): KeyPaths =>
  Array.isArray(path) ? { keyPathArray: path } : { keyPath: path ?? undefined };

/** Puts each in place of any of its name. Answers with those that the browser refused, and why. */
export async function writeDatabases(databases: Database[]): Promise<string[]> {
  const refused: string[] = [];
  for (const database of databases)
    await writeDatabase(database).catch((error: Error) => refused.push(`${database.name} (${error.message})`));
  return refused;
}

function writeDatabase({ name, version, stores }: Database): Promise<void> {
  return new Promise((resolve, reject) => {
    indexedDB.deleteDatabase(name).onblocked = () => reject(new Error("The page has it open"));
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      try {
        for (const store of stores) writeStore(opening.result, store);
      } catch (error) {
        reject(error);
        opening.transaction?.abort();
      }
    };
    resultOf(opening).then((db) => resolve(db.close()), reject);
  });
}

function writeStore(db: IDBDatabase, { name, autoIncrement, indexes = [], records, ...paths }: Store): void {
  const store = db.createObjectStore(name, { keyPath: paths.keyPathArray ?? paths.keyPath, autoIncrement });
  for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? "", index);
  for (const { key, keyEncoded, value = null, valueEncoded } of records) {
    const ownKey = store.keyPath === null ? (key ?? decode(keyEncoded)) : undefined;
    store.put(valueEncoded === undefined ? value : decode(valueEncoded), ownKey as IDBValidKey | undefined);
  }
}
