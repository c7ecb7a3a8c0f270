// Holds a call's `writes` and `fault` to what its session allows.
import { WRITE_MODES } from "../contract/browsing/writes.ts";
import { ApiError, invalidRequest } from "../contract/errors.ts";
import type { BrowserTask } from "../contract/workers/browser-task.ts";

export function checkWriteMode({ page: { writes, fault }, state, live }: BrowserTask): void {
  const least = state?.writes ?? "send";
  const asksLess = WRITE_MODES.indexOf(writes ?? least) < WRITE_MODES.indexOf(least);
  if (asksLess || (least !== "send" && fault === "lose-reply"))
    throw new ApiError("forbidden", `This session was started with writes: "${least}", and a call cannot relax that.`);
  if (fault && writes && writes !== "send")
    throw invalidRequest([{ path: "fault", message: "cannot be combined with writes" }]);
  if (writes === "hold" && !live)
    throw invalidRequest(
      [{ path: "writes", message: "can hold a write only in a live session" }],
      "Use /open, or block.",
    );
}
