// Sign-ins that last from run to run: one file for each profile, in the shape of Playwright's storageState().
import { writeFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import type { Client } from "../../client/client.ts";
import { type StorageState, storageState } from "../../contract/resources/sessions.ts";
import { type Warning, withScheme } from "../../contract/values.ts";
import { mistake } from "../terminal.ts";
import { type Digests, digestsOf, partFor, withChanges } from "./sign-ins.ts";
import { makeFolderFor, readState, statePath, writeState } from "./state-folder.ts";

/** A session that began with a profile, and what it held when the profile last heard from it. */
export interface ProfileUse {
  name: string;
  digests: Digests;
}

const LOCKED_AT_MOST_MS = 5000;

export function checkProfileName(name: string): string {
  if (/^[\p{L}\p{N}][\p{L}\p{N}_.@-]{0,59}$/u.test(name)) return name;
  throw mistake("--profile takes a name of letters, digits, - and _, such as work. It is not a path.");
}

const pathOf = (name: string): string => statePath("profiles", `${checkProfileName(name)}.json`);

const readProfile = (name: string): StorageState =>
  readState(pathOf(name), storageState) ?? { cookies: [], origins: [] };

/** The `authState` with which to open an address. */
export function signInFrom(name: string, url: unknown): { authState: StorageState; use: ProfileUse } {
  const authState = partFor(readProfile(name), URL.parse(withScheme(String(url ?? "").trim()))?.hostname);
  return { authState, use: { name, digests: digestsOf(authState) } };
}

/** SQLite's lock is the operating system's, so it goes when its process does, however that ends. */
function lock(path: string): Disposable {
  makeFolderFor(path);
  writeFileSync(path, "", { flag: "a", mode: 0o600 });
  const database = new DatabaseSync(path, { timeout: LOCKED_AT_MOST_MS });
  try {
    database.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
  } catch (error) {
    database.close();
    throw error;
  }
  return database;
}

export function addToProfile(use: ProfileUse, now: StorageState): void {
  const digests = digestsOf(now);
  if (JSON.stringify(digests) === JSON.stringify(use.digests)) return;
  using _lock = lock(statePath("profiles", ".lock"));
  writeState(pathOf(use.name), withChanges(readProfile(use.name), use.digests, now));
  use.digests = digests;
}

/** After every call, and before its answer goes out, so that a sign-in outlives a process that is killed. */
export async function keepSignIn(use: ProfileUse, sessionId: string, client: Client): Promise<Warning[]> {
  try {
    addToProfile(use, await client.getSessionState(sessionId));
    return [];
  } catch (error) {
    return [{ code: "not_saved", message: `The profile ${use.name} was not saved. ${(error as Error).message}` }];
  }
}

/** A session's state is read at the end of a call, and a person or a timer may have signed in since the last. */
export async function keepLastSignIn(use: ProfileUse, session_id: string, client: Client): Promise<Warning[]> {
  // A page that is gone has nothing to add.
  await Promise.allSettled([client.sequence({ session_id, steps: [{ action: "wait", ms: 0 }] })]);
  return keepSignIn(use, session_id, client);
}
