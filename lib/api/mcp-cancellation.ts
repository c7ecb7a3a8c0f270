// MCP has two ways to cancel over HTTP. Since 2026-07-28 a client hangs up. Before, it keeps the connection and posts
// `notifications/cancelled`, which on Lambda reaches another environment than the call did.
import { createHash } from "node:crypto";
import { z } from "zod";
import { countFaulty } from "../accounts/meter.ts";
import type { Caller } from "../calls/runtime.ts";
import { type Cancellation, cancelled } from "../invocation/cancellation.ts";
import { objectKey } from "../storage/layout.ts";
import type { ApiRuntime } from "./context.ts";

/** Every client counts its requests from 0, so an id means something only beside this header. Nothing is kept for it. */
export const CLIENT_HEADER = "mcp-session-id";

const requestId = z.union([z.string(), z.number()]);
const toolCall = z.object({ method: z.literal("tools/call"), id: requestId });
const notice = z.object({ method: z.literal("notifications/cancelled"), params: z.object({ requestId }) });

const running = new Map<AbortController, string>();

function keyOf({ account }: Caller, client: string | undefined, id: string | number): string {
  const name = createHash("sha256")
    .update(JSON.stringify([client, id]))
    .digest("hex");
  return objectKey("inbox", account.id, `cancelled-${name}`);
}

/** Undefined unless the message is a tool call. It can be cancelled until this is disposed. */
export function cancellationOf(
  message: object,
  caller: Caller,
  client?: string,
): (Cancellation & Disposable) | undefined {
  const { data } = toolCall.safeParse(message);
  if (!data) return undefined;
  const key = keyOf(caller, client, data.id);
  const call = new AbortController();
  const cancel = () => call.abort(cancelled());
  if (caller.hungUp?.aborted) cancel();
  caller.hungUp?.addEventListener("abort", cancel);
  running.set(call, key);
  // Without a client's name, a marker would also cancel every later call that has the same id.
  return { signal: call.signal, markerKey: client && key, [Symbol.dispose]: () => running.delete(call) };
}

/** Does nothing unless the message cancels a call. */
export async function cancelOnNotice(runtime: ApiRuntime, message: object, caller: Caller, client?: string) {
  const { data } = notice.safeParse(message);
  if (!data) return;
  const key = keyOf(caller, client, data.params.requestId);
  for (const [call, each] of running) if (each === key) call.abort(cancelled());
  if (!client) return;
  // A marker is a write to the bucket, so it counts toward the minute.
  await countFaulty(runtime.table, caller.account);
  await runtime.bucket.put(key, { body: "{}" });
}
