// The flags that `afterimage open` was given hold for its session's later commands, each of which is a new process.
import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { KEPT_FOR_SEC } from "../../contract/limits.ts";
import { readState, statePath, writeState } from "./state-folder.ts";

const note = z.object({
  /** As `--env` took them: names and hosts, and no value. */
  env: z.array(z.string()),
  profile: z.object({ name: z.string(), digests: z.record(z.string(), z.string()) }).optional(),
});
export type SessionNote = z.infer<typeof note>;

const pathOf = (sessionId: string): string => statePath("sessions", `${encodeURIComponent(sessionId)}.json`);

export const readNote = (sessionId: string): SessionNote | undefined => readState(pathOf(sessionId), note);

export const removeNote = (sessionId: string): void => rmSync(pathOf(sessionId), { force: true });

/** Also removes the notes of sessions that have expired. */
export function writeNote(sessionId: string, content: SessionNote): void {
  writeState(pathOf(sessionId), content);
  for (const name of readdirSync(statePath("sessions"))) {
    const path = join(statePath("sessions"), name);
    const writtenAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - writtenAt > KEPT_FOR_SEC.session * 1000) rmSync(path, { force: true });
  }
}
