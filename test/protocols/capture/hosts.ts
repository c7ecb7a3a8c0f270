// The programs that a capture runs: a server of another language, a bundler, a browser.
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { buildSync } from "esbuild";
import puppeteer from "puppeteer-core";
import { listen } from "./recorder.ts";

export function writeApp(folder, files) {
  for (const [path, source] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), source);
  }
}

export const run = (command, cwd) => execFileSync("sh", ["-c", command], { cwd, encoding: "utf8" }).trim();

/** The command finds its port in $PORT, and ends with this process. */
export async function serve(command, cwd) {
  const probe = createServer();
  const port = await listen(probe);
  probe.close();
  const child = spawn("sh", ["-c", `exec env ${command}`], {
    cwd,
    env: { ...process.env, PORT: port },
    stdio: "ignore",
  });
  process.on("exit", () => child.kill());
  for (let tries = 0; tries < 240; tries++) {
    if (await fetch(`http://127.0.0.1:${port}/`).catch(() => false)) return port;
    await sleep(250);
  }
  throw new Error(`${command} did not start`);
}

export const bundle = (contents) =>
  buildSync({ stdin: { contents, resolveDir: process.cwd() }, bundle: true, write: false }).outputFiles[0].text;

/** Puppeteer ends the browser with this process. */
export async function newPage() {
  const args = ["--disable-background-networking", ...(process.getuid() === 0 ? ["--no-sandbox"] : [])];
  const browser = await puppeteer.launch({ executablePath: run("command -v chromium"), args });
  return browser.newPage();
}

/** One case for each button, pressed on a fresh page. A button's id is its case's name. */
export async function pressEach(url, record, ids, headers = {}) {
  const page = await newPage();
  await page.setExtraHTTPHeaders(headers);
  for (const id of ids) {
    await page.goto(url, { waitUntil: "networkidle0" });
    await record(id, async () => {
      await page.click(`#${id}`);
      await page.waitForNetworkIdle();
    });
  }
}
