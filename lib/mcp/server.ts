import { fileURLToPath } from "node:url";
import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  INVALID_PARAMS,
  type InputRequests,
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
  /** The client's folders. It may throw to have the call made again, so ask before anything is done. */
  roots(): string[];
  /**
   * Puts a question to the person. Absent if the client cannot. It throws to have the call made again with the answer,
   * which counts only for the same `key`.
   */
  ask?(key: string, question: string): "yes" | "no" | "dismissed";
}

export type CallTool = (call: ToolCall) => Promise<CallToolResult>;

class InputNeeded extends Error {
  readonly inputRequests: InputRequests;

  constructor(inputRequests: InputRequests) {
    super("The client must be asked.");
    this.inputRequests = inputRequests;
  }
}

/** Some clients accept a form without fields by themselves. */
const YES_OR_NO = {
  type: "object" as const,
  properties: { allow: { type: "boolean" as const, title: "Allow it", default: false } },
  required: ["allow"],
};

/** The SDK's low-level server, since its other one would refuse loosely written arguments before they are read. */
export function createMcpServer(call: CallTool, surroundings: Surroundings = {}): Server {
  const about = { name: "afterimage", version: VERSION };
  const server = new Server(about, { capabilities: { tools: {} }, instructions: instructionsFor(surroundings) });
  server.setRequestHandler("tools/list", () => ({ tools: listTools(surroundings) }));
  server.setRequestHandler("tools/call", async ({ params: { name, arguments: input = {} } }, { mcpReq }) => {
    if (!isToolName(name)) throw new ProtocolError(INVALID_PARAMS, "There is no such tool.");
    const declared: ClientCapabilities | undefined = Reflect.get(mcpReq.envelope ?? {}, CLIENT_CAPABILITIES_META_KEY);
    const { roots: hasRoots, elicitation } = declared ?? server.getClientCapabilities() ?? {};
    function roots(): string[] {
      const answer = inputResponse(mcpReq.inputResponses, "roots");
      if (answer.kind === "roots") return answer.roots.map(({ uri }) => fileURLToPath(uri));
      if (hasRoots && !mcpReq.inputResponses) throw new InputNeeded({ roots: inputRequired.listRoots() });
      return [];
    }
    const ask: ToolCall["ask"] = (key, message) => {
      const answer = inputResponse(mcpReq.inputResponses, key);
      if (answer.kind !== "elicit")
        throw new InputNeeded({ [key]: inputRequired.elicit({ message, requestedSchema: YES_OR_NO }) });
      if (answer.action === "cancel") return "dismissed";
      return answer.action === "accept" && answer.content?.allow === true ? "yes" : "no";
    };
    const showsForms = elicitation && (elicitation.form || !elicitation.url);
    try {
      return await call({ name, input, signal: mcpReq.signal, roots, ask: showsForms ? ask : undefined });
    } catch (error) {
      if (error instanceof InputNeeded) return inputRequired({ inputRequests: error.inputRequests });
      throw error;
    }
  });
  return server;
}
