import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import type { z } from "zod";
import { FORMAT_VERSION } from "../../storage/layout.ts";
import { mistake } from "../terminal.ts";

/** A path in `$XDG_STATE_HOME/afterimage`, whose folders are for their owner alone. */
export function statePath(...parts: string[]): string {
  const { XDG_STATE_HOME: given = "" } = process.env;
  return join(isAbsolute(given) ? given : join(homedir(), ".local/state"), "afterimage", ...parts);
}

export const makeFolderFor = (path: string): unknown => mkdirSync(dirname(path), { recursive: true, mode: 0o700 });

/** Undefined if there is no such file. One that cannot be read is an error, so that it is never written over. */
export function readState<Schema extends z.ZodType>(path: string, schema: Schema): z.output<Schema> | undefined {
  try {
    const { v, ...content } = JSON.parse(readFileSync(path, "utf8"));
    if (v === FORMAT_VERSION) return schema.parse(content);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
  }
  // The parser's message could quote a cookie.
  const problem = `${path} is damaged, or was written by a newer Afterimage. This one reads format ${FORMAT_VERSION}.`;
  throw mistake(problem, "Delete it to start again.");
}

/** The file is whole, old or new, whenever the process is killed. One writer at a time. */
export function writeState(path: string, content: object): void {
  const draft = `${path}.new`;
  makeFolderFor(path);
  rmSync(draft, { force: true });
  writeFileSync(draft, `${JSON.stringify({ v: FORMAT_VERSION, ...content })}\n`, { mode: 0o600, flush: true });
  renameSync(draft, path);
}
