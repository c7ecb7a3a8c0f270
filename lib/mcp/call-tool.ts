import type { CallToolResult } from "@modelcontextprotocol/server";
import { type ApiError, invalidRequest } from "../contract/errors.ts";
import { parseRequest } from "../contract/loose.ts";
import type { AnswerOf } from "../contract/operations.ts";
import type { AcceptedJob } from "../contract/resources/jobs.ts";
import type { Brief } from "./brief.ts";
import { BRIEFS, type ToolOperation } from "./briefs.ts";
import { showPictures, type View } from "./pictures.ts";
import { errorResult, toolResult } from "./results.ts";
import { closeRequest, HINTS, TOOLS, type ToolName, viewRequest } from "./tools.ts";

/** What the tools do their work through, for one caller. */
export interface ToolServices {
  perform<Name extends ToolOperation>(
    name: Name,
    input: unknown,
    mayAct: boolean,
  ): Promise<AnswerOf<Name> | AcceptedJob>;
  /** For the pictures of a call that has been counted. */
  view: View;
  /** For a look that is a call of its own. */
  countedView: View;
  endSession(id: string): Promise<void>;
  toApiError(error: unknown): ApiError;
  requestId: string;
}

export async function callTool(name: ToolName, input: unknown, services: ToolServices): Promise<CallToolResult> {
  try {
    if (name === "close") return await close(input, services);
    if (name === "view_image") return await viewImage(input, services);
    return await run(TOOLS[name].operation, input, services, HINTS[name].destructiveHint);
  } catch (error) {
    return errorResult({ ...services.toApiError(error).toFailure(), requestId: services.requestId });
  }
}

async function run<Name extends ToolOperation>(name: Name, input: unknown, services: ToolServices, mayAct: boolean) {
  const answer = await services.perform(name, input, mayAct);
  if ("job_id" in answer) return toolResult(answer);
  const { facts, pictures = [] }: Brief = BRIEFS[name](answer as AnswerOf<Name>);
  try {
    return toolResult(facts, await showPictures(pictures, services.view));
  } catch (error) {
    // The steps have run. As an error, this would invite the model to run them again.
    const message = `${services.toApiError(error).message} Ask for the image with view_image.`;
    return toolResult({ ...facts, warnings: [...(facts.warnings ?? []), { code: "picture_not_shown", message }] });
  }
}

async function close(input: unknown, { endSession }: ToolServices): Promise<CallToolResult> {
  const { session_id, saveAs } = parseRequest(closeRequest, input).request;
  if (saveAs !== undefined) {
    const message = "is only taken by afterimage mcp, since the service writes to no caller's disk";
    throw invalidRequest([{ path: "saveAs", message }], "GET /sessions/:id/check gives the file.");
  }
  await endSession(session_id);
  return toolResult({ closed: true });
}

async function viewImage(input: unknown, { countedView }: ToolServices): Promise<CallToolResult> {
  const { request, warnings } = parseRequest(viewRequest, input);
  const { data, contentType } = await countedView(request.id, request.region);
  return toolResult({ ...request, warnings }, [{ type: "image", data, mimeType: contentType }]);
}
