// What the step-by-step commands keep on this machine for a session: its variables' names, and its profile.
import type { Client } from "../../client/client.ts";
import type { Warning } from "../../contract/values.ts";
import { keepLastSignIn, keepSignIn } from "./profile.ts";
import { readNote, removeNote, type SessionNote, writeNote } from "./session-notes.ts";

/** After a call in a session. `begun` is what `open` was given. */
export async function afterCall(sessionId: string, client: Client, begun?: SessionNote): Promise<Warning[]> {
  const note = begun ?? readNote(sessionId);
  if (!note || (note.env.length === 0 && !note.profile)) return [];
  const warnings = note.profile ? await keepSignIn(note.profile, sessionId, client) : [];
  writeNote(sessionId, note);
  return warnings;
}

export async function beforeClosing(sessionId: string, client: Client): Promise<Warning[]> {
  const { profile } = readNote(sessionId) ?? {};
  const warnings = profile ? await keepLastSignIn(profile, sessionId, client) : [];
  removeNote(sessionId);
  return warnings;
}
