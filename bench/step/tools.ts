// Afterimage and its peers behind one interface, each with a Chromium of its own from the same binary.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { chmod, readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { peerLaunchOptions } from "../rig/peers.ts";

export const PEER_PACKAGES = ["agent-browser@0.41.2", "chrome-devtools-mcp@1.13.0"];

/** Whatever returns text returns what the tool showed of the page. */
export interface Tool extends AsyncDisposable {
  /** Finds a ref on a line of a snapshot. */
  ref: RegExp;
  goTo(url: string): Promise<unknown>;
  snapshot(): Promise<string>;
  fill(ref: string, value: string): Promise<unknown>;
  click(ref: string, shows: string): Promise<string>;
}

const ROOT = join(import.meta.dirname, "../..");

async function mcp(args: string[], cwd: string, env: Record<string, string> = {}) {
  const client = new Client({ name: "bench", version: "1" });
  const server = { command: process.execPath, args, cwd, env: { ...(process.env as object), ...env } };
  await client.connect(new StdioClientTransport({ ...server, stderr: process.env.VERBOSE ? "inherit" : "ignore" }));
  async function call(name: string, input: Record<string, unknown>) {
    const { content, structuredContent, isError } = await client.callTool({ name, arguments: input });
    const text = content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
    assert(!isError, `${name} failed: ${text}`);
    return { text, facts: structuredContent as Record<string, string> };
  }
  return { call, close: () => client.close() };
}

export async function afterimage(folder: string): Promise<Tool> {
  const { call, close } = await mcp([join(ROOT, "lib/cli/main.ts"), "mcp"], folder, { AFTERIMAGE_URL: "" });
  let session_id: string | undefined;
  const act = (step: object, expect?: object[]) => call("act", { session_id, steps: [step], expect });
  return {
    ref: /\[(e\d+)\]/,
    async goTo(url) {
      if (session_id) await act({ action: "navigate", url });
      else session_id = (await call("open", { url })).facts.session_id;
    },
    snapshot: async () => (await call("observe", { session_id, maxTokens: 8000 })).facts.outline ?? "",
    fill: (ref, value) => act({ action: "fill", selector: `ref=${ref}`, value }),
    async click(ref, shows) {
      const { facts, text } = await act({ action: "click", selector: `ref=${ref}` }, [{ type: "text", text: shows }]);
      assert.equal(facts.verdict, "pass", text);
      return text;
    },
    [Symbol.asyncDispose]: close,
  };
}

/** Without its default wait of 500 ms. A snapshot that it leaves in a file is read at once, which costs it no call. */
export async function playwrightMcp(folder: string): Promise<Tool> {
  const launchOptions = { ...(await peerLaunchOptions()), headless: true, chromiumSandbox: false };
  const contextOptions = { viewport: { width: 1280, height: 720 } };
  const browser = { browserName: "chromium", isolated: true, launchOptions, contextOptions };
  await writeFile(join(folder, "playwright.json"), JSON.stringify({ browser }));
  const flags = ["--config", "playwright.json", "--timeout-settle=0"];
  const { call, close } = await mcp([join(ROOT, "node_modules/@playwright/mcp/cli.js"), ...flags], folder);
  async function shown(name: string, input: Record<string, unknown>): Promise<string> {
    const { text } = await call(name, input);
    const file = /\[Snapshot\]\((.*)\)/.exec(text)?.[1];
    return file ? readFile(resolve(folder, file), "utf8") : text;
  }
  return {
    ref: /\[ref=(\w+)\]/,
    goTo: (url) => call("browser_navigate", { url }),
    snapshot: () => shown("browser_snapshot", {}),
    fill: (target, text) => call("browser_type", { target, text }),
    click: (target) => shown("browser_click", { target }),
    [Symbol.asyncDispose]: close,
  };
}

export async function devtoolsMcp(folder: string, packages: string): Promise<Tool> {
  const { executablePath, args, env } = await peerLaunchOptions();
  const script = join(packages, "chrome-devtools-mcp/out/Default/gen/src/bin/chrome-devtools-mcp.js");
  const flags = ["--headless", "--isolated", "--viewport=1280x720", `--executablePath=${executablePath}`];
  const quiet = ["--no-usage-statistics", "--no-performance-crux", "--no-page-id-routing"];
  const { call, close } = await mcp([script, ...flags, ...quiet, ...args.map((arg) => `--chromeArg=${arg}`)], folder, {
    ...env,
    CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1",
  });
  return {
    ref: /uid=(\S+)/,
    goTo: (url) => call("navigate_page", { url }),
    snapshot: async () => (await call("take_snapshot", {})).text,
    fill: (uid, value) => call("fill", { uid, value }),
    click: async (uid) => (await call("click", { uid, includeSnapshot: true })).text,
    [Symbol.asyncDispose]: close,
  };
}

/** By its native command, which is quicker than the script that npm puts on the path. */
export async function agentBrowser(folder: string, packages: string): Promise<Tool> {
  const { executablePath, args, env } = await peerLaunchOptions();
  const command = join(packages, `agent-browser/bin/agent-browser-${process.platform}-${process.arch}`);
  await chmod(command, 0o755);
  const settings = { AGENT_BROWSER_EXECUTABLE_PATH: executablePath, AGENT_BROWSER_ARGS: args.join("\n"), HOME: folder };
  const run = async (...words: string[]) =>
    (await promisify(execFile)(command, words, { env: { ...env, ...settings, PATH: process.env.PATH } })).stdout;
  await run("set", "viewport", "1280", "720");
  return {
    ref: /ref=(\w+)/,
    goTo: (url) => run("open", url),
    snapshot: () => run("snapshot"),
    fill: (ref, value) => run("fill", `@${ref}`, value),
    click: (ref) => run("click", `@${ref}`),
    [Symbol.asyncDispose]: async () => void (await run("close")),
  };
}
