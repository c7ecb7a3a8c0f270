// Starts an app's processes, and stops them.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Place } from "../app.ts";

export interface Server {
  command: string;
  args: string[];
  env?: Record<string, string>;
  /** By default, when the app's port answers HTTP. */
  isReady?(): boolean;
}

const LONGEST_START_MS = 180_000;

/** Resolves with the file that takes the server's output, once it is ready. */
export async function startServer(
  { data, port, cleanup }: Place,
  { command, args, env, isReady }: Server,
): Promise<string> {
  const log = join(data, `${basename(command)}.log`);
  const output = openSync(log, "a");
  // In a process group of its own, so that its workers end with it.
  const child = spawn(command, args, {
    cwd: data,
    env: { ...process.env, TMPDIR: data, ...env },
    detached: true,
    stdio: ["ignore", output, output],
  });
  closeSync(output);
  await once(child, "spawn");
  const exited = once(child, "exit");
  const isRunning = () => child.exitCode === null && child.signalCode === null;
  const kill = () => child.pid && isRunning() && process.kill(-child.pid, "SIGKILL");
  process.once("exit", kill);
  cleanup.defer(async () => {
    process.off("exit", kill);
    kill();
    await exited;
  });

  const deadline = Date.now() + LONGEST_START_MS;
  while (isRunning() && Date.now() < deadline) {
    if (isReady ? isReady() : await answers(port)) return log;
    await sleep(250);
  }
  throw new Error(`${command} did not start:\n${readFileSync(log, "utf8").slice(-2000)}`);
}

/** PHP's own web server, on the files in `root`. */
export function startPhp(place: Place, root: string, settings: Record<string, string> = {}): Promise<string> {
  const all = { "opcache.enable_cli": "1", "session.save_path": place.data, sendmail_path: "/bin/true", ...settings };
  const flags = Object.entries(all).flatMap(([name, value]) => ["-d", `${name}=${value}`]);
  const args = [...flags, "-S", `127.0.0.1:${place.port}`, "-t", root];
  return startServer(place, { command: "php", args, env: { PHP_CLI_SERVER_WORKERS: "4" } });
}

const answers = (port: number): Promise<boolean> =>
  fetch(`http://127.0.0.1:${port}/`, { method: "HEAD", redirect: "manual", signal: AbortSignal.timeout(30_000) }).then(
    ({ status }) => status < 500,
    () => false,
  );

export async function freePort(): Promise<number> {
  await using server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  return (server.address() as AddressInfo).port;
}
