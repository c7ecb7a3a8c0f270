import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { DISPLAY_VARIABLES } from "../../browser/chromium/settings.ts";
import type { ServiceFlags } from "../flags.ts";
import { namesIn } from "../requests/variables.ts";
import type { StrictMode } from "./write-policy.ts";

export interface McpFlags extends ServiceFlags {
  cdp?: string;
  dir?: string;
  env?: string[];
  profile?: string;
  headed?: boolean;
  writes?: StrictMode;
}

/**
 * A desktop client starts its servers without a shell's PATH or its other variables, so everything is named in full.
 * Secrets are left for the user to fill in, since this output may go to a log.
 */
export function printConfig({ server, cdp, dir, env: named = [], profile, headed, writes }: McpFlags): void {
  const flag = (name: string, value?: string) => (value === undefined ? [] : [name, value]);
  const args = [
    realpathSync(process.argv[1] ?? ""),
    "mcp",
    ...flag("--cdp", cdp),
    ...flag("--dir", dir && resolve(dir)),
    ...named.flatMap((each) => flag("--env", each)),
    ...flag("--profile", profile),
    ...flag("--writes", writes),
    ...(headed ? ["--headed"] : []),
  ];
  const inherited = [...(headed ? DISPLAY_VARIABLES : []), ...(profile ? ["XDG_STATE_HOME"] : [])];
  const env = Object.fromEntries([
    ...(server?.trim() ? Object.entries({ AFTERIMAGE_URL: server, AFTERIMAGE_API_KEY: "YOUR_KEY" }) : []),
    ...namesIn(named).map(({ name }) => [name, ""]),
    ...inherited.map((name) => [name, process.env[name]]),
  ]);
  console.log(JSON.stringify({ mcpServers: { afterimage: { command: process.execPath, args, env } } }, null, 2));
}
