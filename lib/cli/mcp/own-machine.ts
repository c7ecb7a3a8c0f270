// What `afterimage mcp` adds round each call, since it runs on the user's machine: files, variables, a profile and --writes.
import type { CallToolResult } from "@modelcontextprotocol/server";
import { type Client, createClient } from "../../client/client.ts";
import type { Connection } from "../../client/send.ts";
import type { Variable } from "../../contract/browsing/page-options.ts";
import { LIMITS } from "../../contract/limits.ts";
import type { Warning } from "../../contract/values.ts";
import { factsOf, withFacts } from "../../mcp/results.ts";
import type { ToolCall } from "../../mcp/server.ts";
import { checkFileFor } from "../machine/export.ts";
import { confine, type Folders, foldersOf, saveAsNew } from "../machine/folders.ts";
import { fieldOf, takePaths } from "../machine/paths.ts";
import { keepLastSignIn, keepSignIn, type ProfileUse, signInFrom } from "../machine/profile.ts";
import { saveFiles, type WithFiles } from "../machine/saving.ts";
import { mistake } from "../terminal.ts";
import { forward } from "./forward.ts";
import { type StrictMode, WritePolicy } from "./write-policy.ts";

export interface MachineSettings {
  workingFolder: string;
  variables: Variable[];
  profile?: string;
  headed?: boolean;
  cdpUrl?: string;
  writes?: StrictMode;
}

type Fields = Record<string, unknown>;
type Send = (given: Fields) => Promise<CallToolResult>;
type Facts = WithFiles & { session_id?: string; warnings?: Warning[] };

const isGiven = (input: Fields, ...names: string[]): boolean =>
  names.some((name) => (fieldOf(input, name) ?? false) !== false);

export class OwnMachine {
  readonly #service: Connection;
  readonly #client: Client;
  readonly #settings: MachineSettings;
  readonly #policy: WritePolicy | undefined;
  /** The open sessions that began with the profile. */
  readonly #signedIn = new Map<string, ProfileUse>();

  constructor(service: Connection, settings: MachineSettings) {
    this.#service = service;
    this.#client = createClient({ ...service, retries: 0 });
    this.#settings = settings;
    this.#policy = settings.writes && new WritePolicy(settings.writes);
  }

  async call({ name, input, signal, roots, ask }: ToolCall): Promise<CallToolResult> {
    const send = (given: Fields) => forward(this.#service, { name, arguments: given }, signal);
    if (name === "view_image" || name === "log") return send(input);
    const { workingFolder } = this.#settings;
    const withRoots = () => foldersOf([workingFolder, ...roots()]);
    if (name === "close") return this.#close(input, withRoots, send);
    const own = await foldersOf([workingFolder]);
    // Roots cannot be asked for once the steps have run, and a download may need one.
    const forDownloads = own.length > 0 ? own : await withRoots();
    const { request, screenshots } = await takePaths(input, withRoots, name === "screenshot");
    const warnings: Warning[] = [];
    const deliver = async (given: Fields, writes?: "block") => {
      const sent = await this.#withProfile(name, this.#withSettings(name, given), send, writes);
      warnings.push(...sent.warnings);
      return sent.result;
    };
    const result = await (this.#policy?.call(name, request, ask, deliver) ?? deliver(request));
    const facts: Facts = factsOf(result);
    const saved = await saveFiles(facts, result.isError ? [] : screenshots, forDownloads, this.#client);
    // The model has no use for a link to a file that it has.
    for (const download of (facts.step_results ?? []).flatMap(({ downloads = [] }) => downloads))
      if (download.path) download.file = undefined;
    return withWarnings(withFacts(result, facts), [...warnings, ...saved.warnings]);
  }

  /** For when the client leaves with pages open. */
  async keepSignIns(): Promise<void> {
    await Promise.all([...this.#signedIn].map(([id, use]) => keepLastSignIn(use, id, this.#client)));
  }

  #withSettings(name: string, request: Fields): Fields {
    const { variables, headed, cdpUrl } = this.#settings;
    const settings = {
      ...(variables.length > 0 && { variables }),
      ...(headed && { headed }),
      ...(name === "open" && cdpUrl && { cdpUrl, idleSec: LIMITS.longestIdleSec }),
    };
    return { ...request, ...settings };
  }

  async #withProfile(name: string, request: Fields, send: Send, writes?: "block") {
    const { profile } = this.#settings;
    const given = fieldOf(request, "session_id");
    if (given !== undefined) return this.#keeping(String(given).trim(), await send(request));
    const opensSite =
      (name === "sweep" || isGiven(request, "url", "url_a", "url_b", "steps", "setup")) && !isGiven(request, "html");
    if (profile === undefined || !opensSite)
      return writes
        ? this.#inSession({ live: false, writes }, request, send)
        : { result: await send(request), warnings: [] };
    if (isGiven(request, "authState"))
      throw mistake("authState: cannot be combined with --profile, which supplies it.");
    const { authState, use } = signInFrom(profile, fieldOf(request, "url") ?? fieldOf(request, "url_a"));
    if (name === "screen_diff" || isGiven(request, "async", "webhookUrl"))
      return { result: await send({ ...request, authState }), warnings: [] };
    if (name === "open") {
      const result = await send({ ...request, authState });
      const { session_id }: Facts = factsOf(result);
      if (session_id) this.#signedIn.set(session_id, use);
      return this.#keeping(session_id ?? "", result);
    }
    // Even a look may renew a token and so end the old one. Only a session gives the new one back.
    return this.#inSession({ live: true, authState, writes }, request, send, use);
  }

  /** In a session that lasts for this call alone. */
  async #inSession(terms: Parameters<Client["createSession"]>[0], request: Fields, send: Send, use?: ProfileUse) {
    const { session_id } = await this.#client.createSession(terms);
    try {
      const result = await send({ ...request, session_id });
      return { result, warnings: use ? await keepSignIn(use, session_id, this.#client) : [] };
    } finally {
      await Promise.allSettled([this.#client.deleteSession(session_id)]);
    }
  }

  async #keeping(sessionId: string, result: CallToolResult): Promise<{ result: CallToolResult; warnings: Warning[] }> {
    const use = this.#signedIn.get(sessionId);
    return { result, warnings: use ? await keepSignIn(use, sessionId, this.#client) : [] };
  }

  async #close(input: Fields, folders: () => Promise<Folders>, send: Send): Promise<CallToolResult> {
    const sessionId = String(fieldOf(input, "session_id")).trim();
    const saveAs = String(fieldOf(input, "saveAs") ?? "").trim();
    // First, so that a check that cannot be saved leaves its session open.
    const wanted = saveAs && (await confine(await folders(), saveAs));
    const path = wanted && (await saveAsNew(wanted, await checkFileFor(wanted, sessionId, this.#client)));
    const use = this.#signedIn.get(sessionId);
    const warnings = use ? await keepLastSignIn(use, sessionId, this.#client) : [];
    this.#signedIn.delete(sessionId);
    const result = await send({ session_id: fieldOf(input, "session_id") });
    return withWarnings(path ? withFacts(result, { ...factsOf(result), path }) : result, warnings);
  }
}

function withWarnings(result: CallToolResult, more: Warning[]): CallToolResult {
  const facts: Facts = factsOf(result);
  return more.length > 0 ? withFacts(result, { ...facts, warnings: [...(facts.warnings ?? []), ...more] }) : result;
}
