import { type CallToolResult, INVALID_PARAMS, ProtocolError, Server } from "@modelcontextprotocol/server";
import { VERSION } from "../contract/version.ts";
import { INSTRUCTIONS, isToolName, listTools, type ToolName } from "./tools.ts";

export type CallTool = (name: ToolName, input: object, signal: AbortSignal) => Promise<CallToolResult>;

/** The SDK's low-level server, since its other one would refuse loosely written arguments before they are read. */
export function createMcpServer(call: CallTool, inOwnChrome = false): Server {
  const about = { name: "afterimage", version: VERSION };
  const server = new Server(about, { capabilities: { tools: {} }, instructions: INSTRUCTIONS });
  server.setRequestHandler("tools/list", () => ({ tools: listTools(inOwnChrome) }));
  server.setRequestHandler("tools/call", ({ params }, { mcpReq }) => {
    if (!isToolName(params.name)) throw new ProtocolError(INVALID_PARAMS, "There is no such tool.");
    return call(params.name, params.arguments ?? {}, mcpReq.signal);
  });
  return server;
}
