import { closeHold, reserve } from "../accounts/meter.ts";
import { ABANDONED_AFTER_MS, type Caller, toApiError } from "../calls/runtime.ts";
import { withServices } from "../calls/services.ts";
import { endSession } from "../calls/sessions.ts";
import { ApiError } from "../contract/errors.ts";
import { LIMITS } from "../contract/limits.ts";
import { callTool, type ToolServices } from "../mcp/call-tool.ts";
import { answerMessage } from "../mcp/http.ts";
import type { View } from "../mcp/pictures.ts";
import { parseError, readMessage } from "../mcp/read-message.ts";
import { createMcpServer } from "../mcp/server.ts";
import { randomHex } from "../storage/ids.ts";
import { readText } from "./body.ts";
import type { ApiContext, ApiRuntime } from "./context.ts";
import { CLIENT_HEADER, cancellationOf, cancelOnNotice } from "./mcp-cancellation.ts";
import { perform } from "./perform.ts";

/** With the 50 s of work, this stays under the minute after which MCP clients give up. */
const VIEW_SEC = 8;

/** Answers one JSON-RPC message, in JSON, and remembers nothing. */
export async function answerMcp(runtime: ApiRuntime, caller: Caller, context: ApiContext): Promise<Response> {
  const read = await readText(context).then(readMessage, refuseUnreadable);
  // Clients hand an error to the call that it belongs to only if its status is 200.
  if ("refusal" in read) return context.json(read.refusal, read.refusal.id === null ? 400 : 200);
  const { message } = read;
  const client = context.req.header(CLIENT_HEADER);
  await cancelOnNotice(runtime, message, caller, client);
  using cancellation = cancellationOf(message, caller, client);
  if ("method" in message && message.method === "initialize") context.header(CLIENT_HEADER, randomHex(16));
  const services = toolServices(runtime, { ...caller, cancellation, hungUp: cancellation?.signal }, context);
  const server = createMcpServer(({ name, input }) => callTool(name, input, services));
  const answer = await answerMessage(server, context.req.raw, message);
  return context.newResponse(await answer.text(), answer);
}

function refuseUnreadable(error: unknown) {
  if (error instanceof ApiError && error.code === "invalid_request") return { refusal: parseError(error) };
  throw error;
}

function toolServices(runtime: ApiRuntime, caller: Caller, context: ApiContext): ToolServices {
  const view: View = (id, region) =>
    withServices(runtime, caller, { deadlineAt: Date.now() + VIEW_SEC * 1000, remainingCalls: 0 }, async (services) =>
      services.vision("view", { image: await services.images.resolve(id, "id"), region, maxSide: LIMITS.tileSide }),
    );
  return {
    requestId: caller.requestId,
    async perform(name, input, mayAct) {
      return (await perform(runtime, caller, name, input, { longestSec: LIMITS.mcpCallSec, mayAct })).answer;
    },
    endSession: (id) => endSession(runtime, caller, id),
    view,
    // Like downloading the image, it costs no call. But decoding is work, so it counts as an error does.
    async countedView(id, region) {
      const startedAt = Date.now();
      const { hold } = await reserve(
        runtime.table,
        caller.account,
        "running",
        startedAt + VIEW_SEC * 1000 + ABANDONED_AFTER_MS,
      );
      try {
        return await view(id, region);
      } finally {
        await closeHold(runtime.table, hold, { charged: false, workMs: Date.now() - startedAt });
      }
    },
    toApiError(error) {
      const known = toApiError(error, runtime.telemetry, caller.requestId);
      context.set("code", known.code);
      return known;
    },
  };
}
