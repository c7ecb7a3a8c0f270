import { once } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { LIMITS } from "../../contract/limits.ts";
import { cdpUrl } from "../../contract/resources/sessions.ts";
import { errorResult } from "../../mcp/results.ts";
import { type CallTool, createMcpServer } from "../../mcp/server.ts";
import { serveLines } from "../../mcp/stdio.ts";
import type { ServiceFlags } from "../flags.ts";
import { configuredService, temporaryService } from "../service.ts";
import { interruption, mistake } from "../terminal.ts";
import { forward } from "./forward.ts";

/** Lists the tools itself, so that a client need not wait for Chromium, and hands each call to a service's `/mcp`. */
export async function serveMcp({ cdp, ...flags }: ServiceFlags & { cdp?: string }): Promise<void> {
  if (cdp !== undefined && !cdpUrl.safeParse(cdp).success)
    throw mistake("--cdp must be Chrome's debugging address, such as http://127.0.0.1:9222.");
  const attached = cdp && { cdpUrl: cdp, idleSec: LIMITS.longestIdleSec };
  // Standard output carries the protocol, and one line from a library would break it.
  globalThis.console = new console.Console(process.stderr);
  const interrupted = once(interruption(), "abort");
  const starting = Promise.resolve(configuredService(flags) ?? temporaryService()).catch((error: Error) => {
    console.error(error.message);
    return error;
  });
  let answered: Promise<unknown> = Promise.resolve();
  const call: CallTool = (name, input, signal) => {
    const answer = starting.then((service) =>
      service instanceof Error
        ? errorResult({ code: "internal", error: `Afterimage could not start. ${service.message}` })
        : forward(service, { name, arguments: name === "open" ? { ...input, ...attached } : input }, signal),
    );
    answered = Promise.all([answered, answer]).then(() => nextTurn());
    return answer;
  };
  const { inputEnded, close } = serveLines(
    () => createMcpServer(call, cdp !== undefined),
    process.stdin,
    process.stdout,
  );
  // A script may write its calls and close the pipe at once. They are still answered.
  await Promise.race([inputEnded.then(() => nextTurn()).then(() => answered), interrupted]);
  const service = await starting;
  if (!(service instanceof Error)) await service[Symbol.asyncDispose]();
  await close();
}
