// The data folder of a service that lasts as long as one command. It holds cookies, so none may be left behind.
import { existsSync } from "node:fs";
import { lstat, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isAbandoned } from "./data-folder.ts";

const PREFIX = "afterimage-";
/** A folder that a user chose may have the same kind of name, and never has this file. */
const MARK = "temporary";

const remove = (path: string) => rm(path, { recursive: true, force: true, maxRetries: 3 });

/** First removes the folders of commands that were killed. */
export async function temporaryFolder(): Promise<{ path: string } & AsyncDisposable> {
  const names = (await readdir(tmpdir())).filter((name) => name.startsWith(PREFIX));
  // Another command may be removing the same folder.
  await Promise.allSettled(names.map((name) => removeIfAbandoned(join(tmpdir(), name))));
  const path = await mkdtemp(join(tmpdir(), PREFIX));
  await writeFile(join(path, MARK), "");
  return { path, [Symbol.asyncDispose]: () => remove(path) };
}

async function removeIfAbandoned(path: string): Promise<void> {
  const found = await lstat(path);
  const isOurs = found.isDirectory() && found.uid === process.getuid?.() && existsSync(join(path, MARK));
  if (isOurs && isAbandoned(path)) await remove(path);
}
