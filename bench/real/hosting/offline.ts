// The apps run in a network that has only loopback, so that none of them can call home.
import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import type { App } from "../app.ts";
import type { Options } from "../options.ts";
import { aptInstall } from "./install.ts";

interface Installation extends Pick<Options, "installed" | "skipInstall"> {
  apps: [name: string, app: Pick<App, "install">][];
}

/** Installs the apps, and then runs `script` in such a network, with this process's arguments. */
export function runOffline(script: string, options: Installation): void {
  if (process.getuid?.() !== 0)
    throw new Error("Run this as root: it installs packages and makes a network namespace.");
  if (!options.skipInstall) {
    aptInstall("iproute2");
    for (const [name, app] of options.apps) {
      mkdirSync(join(options.installed, name), { recursive: true });
      app.install(join(options.installed, name));
    }
  }
  const run = [process.execPath, script, ...process.argv.slice(2)];
  const { status, error } = spawnSync(
    "unshare",
    ["--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...run],
    {
      stdio: "inherit",
    },
  );
  if (error) throw error;
  process.exitCode = status ?? 1;
}

export function requireOffline(command: string): void {
  if (Object.keys(networkInterfaces()).join() !== "lo")
    throw new Error(`The apps must have no network but loopback. Start this with ${command}.`);
  // Exiting runs the handlers that stop the apps.
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));
}
