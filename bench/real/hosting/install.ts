// Fetches apps from Debian, npm and conda-forge. Each function does nothing if its work is done.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const SERVICE_POLICY = "/usr/sbin/policy-rc.d";

function run(command: string, args: string[], cwd?: string): void {
  execFileSync(command, args, { cwd, stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
}

/** Installs into the system, and starts no service unless the machine has a policy of its own that does. */
export function aptInstall(...packages: string[]): void {
  const isInstalled = (name: string) =>
    spawnSync("dpkg-query", ["--status", name], { encoding: "utf8" }).stdout?.includes("install ok installed");
  if (packages.every(isInstalled)) return;
  using undo = new DisposableStack();
  if (!existsSync(SERVICE_POLICY)) {
    writeFileSync(SERVICE_POLICY, "#!/bin/sh\nexit 101\n", { mode: 0o755 });
    undo.defer(() => rmSync(SERVICE_POLICY));
  }
  run("apt-get", ["update"]);
  run("apt-get", ["install", "-y", "--no-install-recommends", "-o", "DPkg::Lock::Timeout=600", ...packages]);
}

/** Unpacks Debian's packages under `home`/root, without the web server that they depend on. */
export function aptUnpack(home: string, ...packages: string[]): void {
  unlessDone(home, packages, () => {
    run("apt-get", ["update"]);
    run("apt-get", ["download", ...packages], home);
    for (const file of readdirSync(home).filter((name) => name.endsWith(".deb"))) {
      run("dpkg", ["--extract", file, "root"], home);
      rmSync(join(home, file));
    }
  });
}

export function npmInstall(home: string, ...packages: string[]): void {
  const flags = ["--prefix", home, "--no-audit", "--no-fund", "--ignore-scripts"];
  unlessDone(home, packages, () => run("npm", ["install", ...flags, ...packages], home));
}

/** Makes the environment `home`/env. */
export function condaInstall(home: string, ...packages: string[]): void {
  const prefix = join(home, "env");
  const command = existsSync(join(prefix, "conda-meta")) ? "install" : "create";
  unlessDone(home, packages, () =>
    run("micromamba", [command, "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", ...packages]),
  );
}

function unlessDone(home: string, packages: string[], install: () => void): void {
  const [record, wanted] = [join(home, "installed.txt"), packages.join("\n")];
  if (existsSync(record) && readFileSync(record, "utf8") === wanted) return;
  install();
  writeFileSync(record, wanted);
}
