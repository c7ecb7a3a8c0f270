import { realpathSync } from "node:fs";
import type { ServiceFlags } from "../flags.ts";

export interface McpFlags extends ServiceFlags {
  cdp?: string;
}

/** A desktop client starts its servers without the PATH of a shell, so Node and the command are named in full. */
export function printConfig({ server, cdp }: McpFlags): void {
  const args = [realpathSync(process.argv[1] ?? ""), "mcp", ...(cdp ? ["--cdp", cdp] : [])];
  // The key is left for the user to fill in, since this output may go to a log.
  const env = server?.trim() ? { AFTERIMAGE_URL: server, AFTERIMAGE_API_KEY: "YOUR_KEY" } : undefined;
  console.log(JSON.stringify({ mcpServers: { afterimage: { command: process.execPath, args, env } } }, null, 2));
}
