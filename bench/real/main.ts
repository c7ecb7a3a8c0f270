/** Verdicts on real apps. Installs them, then hands over to run.ts in a network that has only loopback. */
import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { aptInstall } from "./hosting/install.ts";
import { readOptions } from "./options.ts";

const { apps, installed, skipInstall } = readOptions();
if (process.getuid?.() !== 0) throw new Error("Run this as root: it installs packages and makes a network namespace.");

if (!skipInstall) {
  aptInstall("iproute2");
  for (const [name, app] of apps) {
    mkdirSync(join(installed, name), { recursive: true });
    app.install(join(installed, name));
  }
}

const run = [process.execPath, join(import.meta.dirname, "run.ts"), ...process.argv.slice(2)];
const { status, error } = spawnSync("unshare", ["--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...run], {
  stdio: "inherit",
});
if (error) throw error;
process.exitCode = status ?? 1;
