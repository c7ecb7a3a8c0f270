import { fileURLToPath } from "node:url";
import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  INVALID_PARAMS,
  inputRequired,
  inputResponse,
  ProtocolError,
  Server,
} from "@modelcontextprotocol/server";
import { VERSION } from "../contract/version.ts";
import { instructionsFor, isToolName, listTools, type Surroundings, type ToolName } from "./tools.ts";

export interface ToolCall {
  name: ToolName;
  input: Record<string, unknown>;
  signal: AbortSignal;
  /** The client's folders. It may throw `RootsNeeded` to have the call made again, so ask before anything is done. */
  roots(): string[];
}

export type CallTool = (call: ToolCall) => Promise<CallToolResult>;

export class RootsNeeded extends Error {}

/** The SDK's low-level server, since its other one would refuse loosely written arguments before they are read. */
export function createMcpServer(call: CallTool, surroundings: Surroundings = {}): Server {
  const about = { name: "afterimage", version: VERSION };
  const server = new Server(about, { capabilities: { tools: {} }, instructions: instructionsFor(surroundings) });
  server.setRequestHandler("tools/list", () => ({ tools: listTools(surroundings) }));
  server.setRequestHandler("tools/call", async ({ params: { name, arguments: input = {} } }, { mcpReq }) => {
    if (!isToolName(name)) throw new ProtocolError(INVALID_PARAMS, "There is no such tool.");
    function roots(): string[] {
      const answer = inputResponse(mcpReq.inputResponses, "roots");
      if (answer.kind === "roots") return answer.roots.map(({ uri }) => fileURLToPath(uri));
      const declared: ClientCapabilities | undefined = Reflect.get(mcpReq.envelope ?? {}, CLIENT_CAPABILITIES_META_KEY);
      if ((declared ?? server.getClientCapabilities())?.roots && !mcpReq.inputResponses) throw new RootsNeeded();
      return [];
    }
    try {
      return await call({ name, input, signal: mcpReq.signal, roots });
    } catch (error) {
      if (error instanceof RootsNeeded) return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
      throw error;
    }
  });
  return server;
}
