// The writes that a live page holds, with Send and Drop. They stay on show while other calls are made.
import type { Judgement } from "../../contract/browsing/verify.ts";
import type { Release } from "../../contract/browsing/writes.ts";
import { writeLines } from "../../text/write-lines.ts";
import { byId } from "./dom.ts";
import { type Draft, fieldsOf } from "./editor.ts";

/** What a release takes over from the call whose write was held. */
let waiting: { session_id: unknown; expect: unknown; only: string[] } | undefined;

/** `draft` is the call whose answer lists them. */
export function showHeld(writes: Judgement["requests"], draft: Draft): void {
  const { session_id, expect } = fieldsOf(draft) ?? {};
  forgetHeld(session_id);
  if (writes.length === 0) return;
  waiting = { session_id, expect, only: writes.flatMap(({ id }) => id ?? []) };
  byId("held-writes").textContent = writeLines(writes).join("\n");
  byId("held").hidden = false;
}

export function forgetHeld(sessionId: unknown): void {
  if (waiting?.session_id !== sessionId) return;
  waiting = undefined;
  byId("held").hidden = true;
}

/** It answers once for each showing. */
export function releasingDraft(release: Release): Draft | undefined {
  if (!waiting) return undefined;
  const expect = release === "send" ? waiting.expect : undefined;
  const text = JSON.stringify({ ...waiting, expect, release, images: true });
  forgetHeld(waiting.session_id);
  return { route: "act", text };
}
