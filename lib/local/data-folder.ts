import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { z } from "zod";
import { randomHex } from "../storage/ids.ts";
import { FORMAT_VERSION } from "../storage/layout.ts";
import { freeBytesIn, requireRoomToStart } from "./disk-space.ts";
import { StartupError } from "./startup-error.ts";

/** `secrets.json`. Its version is the whole folder's. */
const secretsFile = z.object({
  v: z.literal(FORMAT_VERSION),
  operatorKey: z.string().min(20),
  linkKeys: z.tuple([z.string()], z.string()),
});

export type DataFolder = z.infer<typeof secretsFile> & Disposable;

/** Makes the folder if need be, and holds it against other servers until disposed. */
export function openDataFolder(folder: string, freeBytes = () => freeBytesIn(folder)): DataFolder {
  const lock = lockFolder(folder);
  try {
    requireRoomToStart(folder, freeBytes());
    return { ...readSecrets(join(folder, "secrets.json")), [Symbol.dispose]: () => lock.close() };
  } catch (error) {
    lock.close();
    throw error;
  }
}

/** Whether a server has used the folder and none holds it now. One that is starting locks it before it writes. */
export function isAbandoned(folder: string): boolean {
  if (!existsSync(join(folder, "secrets.json"))) return false;
  try {
    lockFolder(folder, 0).close();
    return true;
  } catch {
    return false;
  }
}

/** SQLite's lock is the operating system's, so unlike a pid file it goes when its process does, however that ends. */
function lockFolder(folder: string, timeout = 500): DatabaseSync {
  let lock: DatabaseSync | undefined;
  try {
    if (mkdirSync(folder, { recursive: true, mode: 0o700 })) writeFileSync(join(folder, ".gitignore"), "*\n");
    lock = new DatabaseSync(join(folder, "lock"), { timeout });
    lock.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
    return lock;
  } catch (cause) {
    lock?.close();
    const { message } = cause as Error;
    const problem = message.includes("is locked")
      ? `Another Afterimage server is using ${folder}. Stop it, or`
      : `The data folder ${folder} cannot be used (${message}). Fix that, or`;
    throw new StartupError(`${problem} set AFTERIMAGE_DATA_DIR to another folder.`, { cause });
  }
}

function readSecrets(path: string): z.infer<typeof secretsFile> {
  if (!existsSync(path)) {
    const secrets = { v: FORMAT_VERSION, operatorKey: `aio_${randomHex(20)}`, linkKeys: [randomHex(32)] };
    writeFileSync(`${path}.new`, `${JSON.stringify(secrets, null, 2)}\n`, { mode: 0o600, flush: true });
    renameSync(`${path}.new`, path);
  }
  try {
    return secretsFile.parse(JSON.parse(readFileSync(path, "utf8")));
  } catch {
    // The parser's message could quote a key.
    throw new StartupError(
      `${path} is damaged, or was written by a newer Afterimage. This one reads format ${FORMAT_VERSION}.`,
    );
  }
}
