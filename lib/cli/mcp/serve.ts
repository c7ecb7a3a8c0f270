import { once } from "node:events";
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { AfterimageError } from "../../client/errors.ts";
import { ApiError } from "../../contract/errors.ts";
import { cdpUrl } from "../../contract/resources/sessions.ts";
import { errorResult } from "../../mcp/results.ts";
import { type CallTool, createMcpServer } from "../../mcp/server.ts";
import { serveLines } from "../../mcp/stdio.ts";
import { checkProfileName } from "../machine/profile.ts";
import { variablesFrom } from "../requests/variables.ts";
import { configuredService, temporaryService } from "../service.ts";
import { interruption, mistake } from "../terminal.ts";
import type { McpFlags } from "./config.ts";
import { type MachineSettings, OwnMachine } from "./own-machine.ts";

function settingsFrom({ cdp, dir = ".", profile, headed, env, writes }: McpFlags): MachineSettings {
  if (cdp !== undefined && !cdpUrl.safeParse(cdp).success)
    throw mistake("--cdp must be Chrome's debugging address, such as http://127.0.0.1:9222.");
  if (cdp !== undefined && (profile !== undefined || headed))
    throw mistake("--cdp takes a Chrome with its own window and sign-ins, so leave out --headed and --profile.");
  if (cdp !== undefined && writes)
    throw mistake(
      "--writes cannot be combined with --cdp: a running Chrome would send a held write if we disconnected.",
    );
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) throw mistake(`--dir: ${dir} is not a folder.`);
  if (profile !== undefined) checkProfileName(profile);
  return {
    workingFolder: resolve(dir),
    variables: variablesFrom({ env }, process.env),
    profile,
    headed,
    cdpUrl: cdp,
    writes,
  };
}

/** Lists the tools itself, so that a client need not wait for Chromium, and hands each call to a service's `/mcp`. */
export async function serveMcp(flags: McpFlags): Promise<void> {
  const settings = settingsFrom(flags);
  // Standard output carries the protocol, and one line from a library would break it.
  globalThis.console = new console.Console(process.stderr);
  const interrupted = once(interruption(), "abort");
  const starting = Promise.resolve(configuredService(flags) ?? temporaryService({ warm: !flags.headed })).then(
    (service) => ({ service, machine: new OwnMachine(service, settings) }),
    (error: Error) => {
      console.error(error.message);
      return error;
    },
  );
  const answer: CallTool = async (call) => {
    const started = await starting;
    if (started instanceof Error)
      return errorResult({ code: "internal", error: `Afterimage could not start. ${started.message}` });
    return started.machine.call(call).catch((error: unknown) => {
      if (error instanceof AfterimageError) return errorResult(error.toJSON());
      if (error instanceof ApiError) return errorResult(error.toFailure());
      throw error;
    });
  };
  let answered: Promise<unknown> = Promise.resolve();
  const tracked: CallTool = (call) => {
    const result = answer(call);
    answered = Promise.allSettled([answered, result]).then(() => nextTurn());
    return result;
  };
  const surroundings = {
    hasFiles: true,
    inOwnChrome: flags.cdp !== undefined,
    hasWindow: flags.headed,
    writes: flags.writes,
    variables: settings.variables.map(({ name, hosts }) => ({ name, hosts })),
  };
  const { inputEnded, close } = serveLines(() => createMcpServer(tracked, surroundings), process.stdin, process.stdout);
  // A script may write its calls and close the pipe at once. They are still answered.
  await Promise.race([inputEnded.then(() => nextTurn()).then(() => answered), interrupted]);
  const started = await starting;
  if (!(started instanceof Error)) {
    await started.machine.keepSignIns();
    await started.service[Symbol.asyncDispose]();
  }
  await close();
}
