import { randomUUID } from "node:crypto";
import type { CallToolResult } from "@modelcontextprotocol/server";
import type { Connection } from "../../client/send.ts";
import { errorResult } from "../../mcp/results.ts";

const CANCELS_WITHIN_MS = 5000;

/** Hands a tool call to a service's `/mcp`. It is sent once and never again: the call may have clicked. */
export async function forward(service: Connection, params: object, signal: AbortSignal): Promise<CallToolResult> {
  const { baseUrl, key = "" } = service;
  const headers = { "x-api-key": key, "content-type": "application/json", "mcp-session-id": randomUUID() };
  const post = (message: object, signal: AbortSignal) =>
    fetch(`${baseUrl}/mcp`, {
      method: "POST",
      headers,
      body: JSON.stringify({ jsonrpc: "2.0", ...message }),
      redirect: "error",
      signal,
    });
  try {
    const response = await post({ id: 1, method: "tools/call", params }, signal);
    const answer = await response.json();
    if (answer.result ?? answer.code) return answer.result ?? errorResult(answer);
    throw new Error(`HTTP ${response.status}`);
  } catch (failure) {
    // A service on Lambda does not see a client hang up.
    const notice = { method: "notifications/cancelled", params: { requestId: 1 } };
    if (signal.aborted) await Promise.allSettled([post(notice, AbortSignal.timeout(CANCELS_WITHIN_MS))]);
    const { message } = ((failure as Error).cause ?? failure) as Error;
    const hint = "If the call got there, its steps may have run. Check the page before you repeat it.";
    return errorResult({ code: "no_answer", error: `No answer from Afterimage at ${baseUrl} (${message}).`, hint });
  }
}
