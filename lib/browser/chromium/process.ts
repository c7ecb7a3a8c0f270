import { spawn } from "node:child_process";
import type { Duplex } from "node:stream";
import { connectOverPipes, type PipeConnection } from "../cdp/puppeteer.ts";
import { removeFolder } from "./cache-folder.ts";

export interface Chromium {
  connection: PipeConnection;
  pid: number;
  /** A folder that goes with the browser. */
  profile: string;
  /** Resolves once the browser, its helpers and its profile are gone, for whatever reason. */
  exited: Promise<void>;
  kill(): Promise<void>;
}

export interface Command {
  program: string;
  flags: string[];
  env: Record<string, string>;
  profile: string;
}

const START_TIMEOUT_MS = 45_000;

/** Buffers and canvases lie outside the JavaScript heap and its limit. This bounds them too, for each process. */
const LARGEST_PROCESS_KB = 3 * 1024 * 1024;

/** Resolves once Chromium answers. If it does not, the error ends with the last that it printed. */
export async function startProcess({ program, flags, env, profile }: Command): Promise<Chromium> {
  // Chromium quits when its pipe closes, so it cannot outlive us. Core dumps would fill Lambda's /tmp.
  const limits = `ulimit -c 0; ulimit -d ${LARGEST_PROCESS_KB}`;
  const child = spawn("/bin/sh", ["-c", `${limits}; exec "$0" "$@"`, program, ...flags], {
    env,
    cwd: profile,
    detached: true,
    stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"],
  });
  const { pid } = child;
  if (pid === undefined) throw await new Promise((failed) => child.once("error", failed));

  let output = "";
  child.stderr?.on("data", (chunk) => {
    output = (output + chunk).slice(-8000);
  });
  const connection = connectOverPipes(child.stdio[3] as Duplex, child.stdio[4] as Duplex);

  let running = true;
  const outputEnded = new Promise((resolve) => child.stderr?.once("close", resolve));
  const exited = new Promise((resolve) => child.once("exit", resolve)).then(() => {
    running = false;
    killGroup(pid);
    connection.dispose();
    for (const pipe of child.stdio.slice(3)) pipe?.destroy();
    return removeFolder(profile);
  });
  const kill = () => {
    if (running) killGroup(pid);
    return exited;
  };

  try {
    await connection.send("Browser.getVersion", undefined, { timeout: START_TIMEOUT_MS });
  } catch (cause) {
    await Promise.all([kill(), outputEnded]);
    throw new Error(`${program} did not start: ${output.trim() || "it printed nothing"}`, { cause });
  }
  return { connection, pid, profile, exited, kill };
}

function killGroup(pid: number): void {
  try {
    process.kill(-pid, "SIGKILL");
  } catch (error) {
    // The group is already gone. macOS says EPERM when only zombies are left in it.
    if (!["ESRCH", "EPERM"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
  }
}
