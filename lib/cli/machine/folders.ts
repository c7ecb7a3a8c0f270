// The folders in which a model may read and write files. Every path is judged by where it really leads.
import { lstat, mkdir, readFile, realpath, stat, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, parse, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { mistake } from "../terminal.ts";

/** Real paths. A relative path starts at the first. */
export type Folders = readonly string[];

const MOST_NAMESAKES = 10_000;
const NO_FOLDER = "Start afterimage mcp with --dir FOLDER, or from a project's folder.";

/** Desktop clients start a server in `/`, which is nobody's working folder. */
export async function foldersOf(candidates: string[]): Promise<Folders> {
  const found = await Promise.allSettled(candidates.map((each) => realpath(each)));
  const real = found.flatMap((each) => (each.status === "fulfilled" ? each.value : []));
  return [...new Set(real)].filter((folder) => folder !== sep);
}

function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Where a path leads, through every link in the part of it that exists. */
async function follow(path: string): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    const isAbsent = !(await lstat(path).catch(() => undefined));
    if (!isAbsent) throw mistake(`${path}: is a broken symbolic link`);
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw unusable(path, error);
    return join(await follow(dirname(path)), basename(path));
  }
}

const unusable = (path: string, error: unknown) =>
  mistake(`${path}: cannot be used (${(error as NodeJS.ErrnoException).code ?? (error as Error).message})`);

function asPath(written: string): string {
  if (written.startsWith("file://")) return fileURLToPath(written);
  return written.startsWith("~/") ? join(homedir(), written.slice(2)) : written;
}

/** The real path of a file that need not exist yet. Throws unless it is inside one of the folders. */
export async function confine(folders: Folders, written: string, from = folders[0]): Promise<string> {
  if (from === undefined) throw mistake(`${written}: there is no working folder`, NO_FOLDER);
  const path = await follow(resolve(from, asPath(written.trim())));
  const home = await follow(homedir());
  // Keys and sign-ins are kept there, ours too.
  const isPrivate = (folder: string) =>
    isInside(folder, home) && isInside(home, path) && relative(home, path)[0] === ".";
  if (folders.some((folder) => isInside(folder, path) && !isPrivate(folder))) return path;
  if (folders.some((folder) => isInside(folder, path)))
    throw mistake(`${written}: is among the home folder's hidden files`);
  throw mistake(`${written}: is outside the working folder`, `Files must be in ${folders.join(" or ")}.`);
}

/** A relative path is tried in each folder in turn. */
export async function readInside(folders: Folders, written: string, mostBytes: number): Promise<Buffer> {
  for (const from of folders.length > 0 ? folders : [undefined]) {
    const path = await confine(folders, written, from);
    const found = await stat(path).catch(() => undefined);
    if (!found) continue;
    if (!found.isFile()) throw mistake(`${written}: is not a file`);
    if (found.size > mostBytes)
      throw mistake(`${written}: is too large`, "The files of one call may have 2.9 MB in all.");
    return readFile(path).catch((error) => Promise.reject(unusable(written, error)));
  }
  throw mistake(`${written}: there is no such file in ${folders.join(" or ")}`);
}

/** Never overwrites: where the name is taken, `report.csv` becomes `report-2.csv`. Answers with the path that it used. */
export async function saveAsNew(path: string, bytes: Uint8Array | string): Promise<string> {
  const { dir, base } = parse(resolve(path));
  // A test runner finds its files by both endings.
  const [, name, ext = ""] = /^(.+?)((?:\.(?:spec|test|tar))?\.[^.]+)?$/s.exec(base) ?? [];
  await mkdir(dir, { recursive: true }).catch((error) => Promise.reject(unusable(dir, error)));
  for (let count = 1; count <= MOST_NAMESAKES; count++) {
    const free = count === 1 ? path : join(dir, `${name}-${count}${ext}`);
    try {
      await writeFile(free, bytes, { flag: "wx" });
      return free;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw unusable(free, error);
    }
  }
  throw mistake(`${path}: the name is taken ${MOST_NAMESAKES} times over`);
}
