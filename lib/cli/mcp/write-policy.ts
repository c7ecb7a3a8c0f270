// `afterimage mcp --writes`. Every page is put in a session that has the mode, since a call's own `writes` would leave
// its `setup` and its page load free. The service holds each call to its session, so only `release` is left to guard.
import type { CallToolResult } from "@modelcontextprotocol/server";
import type { Judgement } from "../../contract/browsing/verify.ts";
import { ApiError } from "../../contract/errors.ts";
import { LIMITS } from "../../contract/limits.ts";
import { parseRequest, spelling } from "../../contract/loose.ts";
import { OPERATIONS, type RequestOf } from "../../contract/operations.ts";
import { factsOf, withFacts } from "../../mcp/results.ts";
import type { ToolCall } from "../../mcp/server.ts";
import { TOOLS } from "../../mcp/tools.ts";
import { writeLines } from "../../text/write-lines.ts";

export type StrictMode = "hold" | "block";

type Fields = Record<string, unknown>;
type Asked = Partial<RequestOf<"verify"> & Pick<RequestOf<"act">, "release">> &
  Partial<RequestOf<"diff">> & { input?: string };
type Facts = Partial<Pick<Judgement, "requests" | "summary">> & { session_id?: string };
/** With `writes`, the call is to be made in a session of its own that has that mode. */
type Send = (request: Fields, writes?: "block") => Promise<CallToolResult>;

const withFields = (request: Fields, fields: Fields): Fields => {
  const names = Object.keys(fields).map(spelling);
  return {
    ...Object.fromEntries(Object.entries(request).filter(([name]) => !names.includes(spelling(name)))),
    ...fields,
  };
};

export class WritePolicy {
  readonly #mode: StrictMode;
  /** The sessions that were opened here, each with the writes that it is known to hold. */
  readonly #sessions = new Map<string, Judgement["requests"]>();

  constructor(mode: StrictMode) {
    this.#mode = mode;
  }

  async call(name: keyof typeof TOOLS, request: Fields, ask: ToolCall["ask"], send: Send): Promise<CallToolResult> {
    // Read as the service will read it, since a field has many spellings.
    const asked = parseRequest(OPERATIONS[TOOLS[name].operation].request, request).request as Asked;
    const { session_id, release } = asked;
    if (asked.async || asked.webhookUrl) throw this.#refusal("it runs no jobs", "Leave out async and webhookUrl.");
    if (asked.writes === "send") throw this.#refusal("a call cannot relax that", "Leave out writes.");
    if (session_id === undefined && name === "open") return this.#open(request, asked, ask, send);
    if (name === "screen_diff" && !(asked.a && asked.b))
      throw this.#refusal("it compares only images", "Take a screenshot of each page, and give their ids.");
    const isOfImages = (asked.before ?? asked.input ?? asked.a) !== undefined;
    if (session_id === undefined)
      return isOfImages ? send(request) : send(withFields(request, { writes: null }), "block");
    if (!this.#sessions.has(session_id)) throw this.#refusal("it works only on pages that it opened", "Call open.");
    const result = release === "send" ? await this.#release(session_id, request, ask, send) : await send(request);
    const { requests = [] }: Facts = factsOf(result);
    const held = requests.filter(({ state }) => state === "held");
    // Each verdict lists all that is held.
    if (!result.isError && (name === "act" || name === "verify")) this.#sessions.set(session_id, held);
    return result;
  }

  async #open(request: Fields, asked: Asked, ask: ToolCall["ask"], send: Send): Promise<CallToolResult> {
    const holds = this.#mode === "hold" && ask !== undefined && asked.writes !== "block";
    // The page must outlast the person's thinking.
    const terms = holds ? { writes: "hold", idleSec: LIMITS.longestIdleSec } : { writes: "block" };
    const result = await send(withFields(request, terms));
    const { session_id }: Facts = factsOf(result);
    if (session_id) this.#sessions.set(session_id, []);
    return result;
  }

  /** The answer is about the writes that the question named, and the service is told to release no other. */
  async #release(id: string, request: Fields, ask: ToolCall["ask"], send: Send): Promise<CallToolResult> {
    const held = this.#sessions.get(id) ?? [];
    if (!ask) throw this.#refusal("this client cannot ask the user, so no write is sent", "Tell the user.");
    if (held.length === 0)
      throw this.#refusal("it knows of no held write to show the user", "act without steps lists what is held.");
    const only = held.flatMap(({ id }) => id ?? []);
    const answer = ask(`send ${id} ${only.join(" ")}`, ["The page wants to send:", ...writeLines(held)].join("\n"));
    if (answer === "dismissed") throw this.#refusal("the user gave no answer", "The write is still held.");
    const result = await send(withFields(request, { release: answer === "yes" ? "send" : "drop", only }));
    const facts: Facts = factsOf(result);
    if (answer === "yes" || result.isError) return result;
    return withFacts(result, { ...facts, summary: `The user said no: do not try it again. ${facts.summary}` });
  }

  #refusal(why: string, hint: string): ApiError {
    return new ApiError("forbidden", `This server was started with --writes ${this.#mode}, and ${why}.`, { hint });
  }
}
