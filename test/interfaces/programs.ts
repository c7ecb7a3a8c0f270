import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

export const ROOT = join(import.meta.dirname, "../..");
export const BIN = join(ROOT, "bin/afterimage.js");
/** Halves the time that each of the many programs takes to start. Node checks an entry against its source. */
const COMPILE_CACHE = join(ROOT, "dist/compile-cache");

/** This machine's settings for Chromium, and none that name a service. */
export const quietEnv = () => ({
  ...process.env,
  AFTERIMAGE_URL: "",
  AFTERIMAGE_API_KEY: "",
  AFTERIMAGE_DATA_DIR: "",
  NO_COLOR: "1",
  NODE_COMPILE_CACHE: COMPILE_CACHE,
});

export const envFor = ({ origin, key }) => ({ AFTERIMAGE_URL: origin, AFTERIMAGE_API_KEY: key });

export function start(args, { cwd = ROOT, env = {} } = {}) {
  return spawn(process.execPath, ["--conditions=afterimage-source", ...args], { cwd, env: { ...quietEnv(), ...env } });
}

export async function finished(child, input = "") {
  child.stdin.end(input);
  const [[status], stdout, stderr] = await Promise.all([once(child, "exit"), text(child.stdout), text(child.stderr)]);
  return { status, stdout, stderr };
}

export const runNode = (args, options = {}) => finished(start(args, options), options.input);

/** A program that keeps running, with the address that ends its first line. */
export async function startListening(args, options = {}) {
  const child = start(args, options);
  const exited = once(child, "exit");
  const [line] = await once(createInterface(child.stdout), "line");
  const stop = async (signal = "SIGTERM") => void (await (child.kill(signal) && exited));
  return { origin: line.split(" ").at(-1), stop, [Symbol.asyncDispose]: () => stop() };
}

export async function scratch(files = {}) {
  const path = await mkdtemp(join(tmpdir(), "afterimage-test-"));
  for (const [name, content] of Object.entries(files)) await writeFile(join(path, name), content);
  return { path, [Symbol.asyncDispose]: () => rm(path, { recursive: true, force: true }) };
}
