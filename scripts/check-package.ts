// Installs the package and the slim one in empty folders, as a user would, and puts them to work.
// With no argument it installs what `npm pack` makes. With a git URL, it installs from there, and from its branch `slim`.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { isolatedLaunchOptions } from "../bench/rig/peers.ts";

const LARGEST_INSTALL_MB = 300;
const LARGEST_SLIM_INSTALL_MB = 40;
const SLIM = "lib/own-browser/slim";

const root = join(import.meta.dirname, "..");
const folder = mkdtempSync(join(tmpdir(), "afterimage-package-"));
const slimFolder = mkdtempSync(join(tmpdir(), "afterimage-slim-"));
const command = join(folder, "node_modules/.bin/afterimage");
const env = { ...process.env, AFTERIMAGE_URL: "", AFTERIMAGE_API_KEY: "", AFTERIMAGE_DATA_DIR: "" };

const write = (name: string, text: string, cwd = folder) => writeFileSync(join(cwd, name), text);
const npm = (cwd: string, ...args: string[]) => execFileSync("npm", args, { cwd, stdio: ["ignore", "ignore", 2] });

function check(what: string, program: string, args: string[], status: number, output: RegExp, cwd = folder): void {
  const ran = spawnSync(program, args, { cwd, env, encoding: "utf8", timeout: 180_000 });
  assert.equal(ran.status, status, `${what}: ${ran.error ?? ""}${ran.stdout}${ran.stderr}`);
  assert.match(ran.stdout, output, what);
  console.log(`ok  ${what}`);
}

function install(cwd: string, packageFolder: string, gitUrl: string | undefined, largestMb: number): void {
  if (!gitUrl) npm(join(root, packageFolder), "pack", "--loglevel=error", "--pack-destination", cwd);
  const source = gitUrl ? ["--allow-git=root", gitUrl] : [`./${readdirSync(cwd)[0]}`];
  write("package.json", '{ "private": true, "type": "module" }', cwd);
  npm(cwd, "install", "--no-audit", "--no-fund", "--loglevel=error", ...source);
  const megabytes = Number.parseInt(execFileSync("du", ["-sk", "node_modules"], { cwd, encoding: "utf8" }), 10) / 1024;
  assert.ok(megabytes < largestMb, `The install of ${packageFolder} is ${Math.round(megabytes)} MB.`);
  console.log(`ok  the install of ${packageFolder} is ${Math.round(megabytes)} MB`);
}

function checkAlone(): void {
  write("page.html", `<button onclick="this.after(' Order saved')">Save</button>`);
  write(
    "check.yaml",
    "html: page.html\nsteps: [{action: click, selector: button}]\nexpect: [{type: text, text: saved}]",
  );
  check("verify passes, with no server", command, ["verify", "check.yaml", "--out", "."], 0, /^PASS/);
  check("verify fails", command, ["verify", "check.yaml", "--text", "Deleted"], 1, /^FAIL/);
  check("OCR finds its data", command, ["find-text", "after.png", "Order saved"], 0, /1 match/);
}

/** As a desktop client starts it: from the root folder, with no PATH. */
function checkMcpConfig(): void {
  const printed = execFileSync(command, ["mcp", "--print-config"], { cwd: folder, env, encoding: "utf8" });
  const config: { command: string; args: string[] } = JSON.parse(printed).mcpServers.afterimage;
  const params = { name: "find_text", arguments: { html: "Hello" } };
  const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`;
  const options = { cwd: "/", env: { ...env, PATH: "" }, input, encoding: "utf8", timeout: 180_000 } as const;
  assert.match(execFileSync(config.command, config.args, options), /"text":"Hello"/);
  console.log("ok  the printed MCP configuration serves a call");
}

/** Fails a program that loads what only the service needs. */
const ONLY_THE_LIBRARY = `
  import { registerHooks } from "node:module";
  registerHooks({ resolve(name, context, next) {
    if (/^@aws|^@sparticuz|^@hono|^(?:dynalite|fauxqs|tesseract|playwright|@playwright)/.test(name)) throw new Error(name);
    return next(name, context);
  } });
  for (const name of ["playwright", "puppeteer"]) console.log(Object.keys(await import("afterimage/" + name)).join());`;

/** The manual's example as it is written, and then on a page whose save fails: once by the matcher, once by the fixture. */
async function checkInPlaywright(baseURL: string, cwd: string): Promise<void> {
  const writeHere = (name: string, text: string) => write(name, text, cwd);
  const checkHere = (what: string, program: string, args: string[], status: number, output: RegExp) =>
    check(what, program, args, status, output, cwd);

  writeHere("imports.js", ONLY_THE_LIBRARY);
  checkHere(
    "the libraries load nothing of the service",
    process.execPath,
    ["imports.js"],
    0,
    /^verify,watch\nverify,watch/,
  );

  const { version } = createRequire(import.meta.url)("@playwright/test/package.json");
  npm(cwd, "install", "--no-audit", "--no-fund", "--loglevel=error", `@playwright/test@${version}`, "@types/node@24");
  // As `npm init playwright` leaves it: CommonJS.
  writeHere("package.json", '{ "private": true }');
  const use = { baseURL, launchOptions: await isolatedLaunchOptions() };
  writeHere(
    "playwright.config.ts",
    `export default ${JSON.stringify({ use, workers: 1, timeout: 120_000, reporter: "list" })}`,
  );
  const manual = readFileSync(join(root, "docs/suite.md"), "utf8");
  const example = /```ts\n([^`]*toHaveWorked[^`]*)```/.exec(manual)?.[1] ?? "";
  const failing = example.replace('"/demo"', '"/demo?fault=silent"');
  writeHere("manual.spec.ts", example);
  writeHere("matcher.spec.ts", failing);
  writeHere("fixture.spec.ts", failing.replace(/ {2}const result.*toHaveWorked\(\);/s, PLAIN_TEST));
  const playwright = join(cwd, "node_modules/.bin/playwright");
  checkHere("the manual's example passes", playwright, ["test", "manual"], 0, /1 passed/);
  // Both packages have the same libraries.
  if (cwd !== slimFolder) return;
  checkHere(
    "the matcher fails, with its report",
    playwright,
    ["test", "matcher"],
    1,
    /uncertain: .*500.*Afterimage report/s,
  );
  checkHere(
    "the fixture fails a green test",
    playwright,
    ["test", "fixture"],
    1,
    /assertions held, but:\s+fixture.*click .* POST .*500/,
  );
  // The Node that runs npm may be older than the checkout's own.
  const theirNode = process.env.npm_node_execpath ?? process.execPath;
  checkHere(`all three do so on ${theirNode}`, theirNode, [playwright, "test"], 1, /500.*2 failed.*1 passed/s);
  const strictly = [
    "--noEmit",
    "--strict",
    "--module",
    "nodenext",
    "--target",
    "esnext",
    "--types",
    "node",
    "manual.spec.ts",
  ];
  checkHere("the example has types", join(root, "node_modules/.bin/tsc"), strictly, 0, /^$/);
}

const PLAIN_TEST = 'await page.click("#save"); await expect(page.getByText("Settings saved")).toBeVisible();';

async function checkServing(): Promise<void> {
  const server = spawn(command, ["serve", "--port", "0"], { cwd: folder, env, stdio: ["ignore", "pipe", 2] });
  const exited = once(server, "exit");
  try {
    const lines = createInterface(server.stdout as NodeJS.ReadableStream)[Symbol.asyncIterator]();
    const lastWord = async () =>
      String((await lines.next()).value)
        .split(" ")
        .at(-1);
    const [baseUrl, key] = [await lastWord(), await lastWord()];
    for (const path of ["/", "/docs", "/llms.txt", "/openapi.json"])
      assert.ok((await fetch(`${baseUrl}${path}`)).ok, path);
    const save = ["verify", `${baseUrl}/demo?fault=silent`, "--click", "#save", "--text", "Settings saved"];
    check("serve, and verify through it", command, save, 3, /^UNCERTAIN.*^Report: /ms);
    write(
      "use.ts",
      `import { createClient } from "afterimage/client";
       const client = createClient(${JSON.stringify({ baseUrl, key })});
       const answer = await client.verify({ html: "Hello", expect: [{ type: "text", text: "Hello" }] });
       // @ts-expect-error: the types are real, so a verdict is no number
       const verdict: number = answer.verdict;
       console.log(verdict);`,
    );
    check("the client runs", process.execPath, ["use.ts"], 0, /^pass/);
    const strictly = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2024", "use.ts"];
    check("the client has types", join(root, "node_modules/.bin/tsc"), strictly, 0, /^$/);
    for (const cwd of [folder, slimFolder]) await checkInPlaywright(baseUrl ?? "", cwd);
  } finally {
    server.kill();
    await exited;
  }
}

try {
  const url = process.argv[2];
  install(folder, ".", url, LARGEST_INSTALL_MB);
  install(slimFolder, SLIM, url?.replace(/(?:#.*)?$/, "#slim"), LARGEST_SLIM_INSTALL_MB);
  checkAlone();
  checkMcpConfig();
  await checkServing();
} finally {
  for (const each of [folder, slimFolder]) rmSync(each, { recursive: true, force: true });
}
