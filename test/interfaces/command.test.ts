import { randomBytes } from "node:crypto";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import sharp from "sharp";
import { afterAll, expect, test } from "vitest";
import { heldPage } from "../support/pay-page.ts";
import { startService } from "../support/service.ts";
import { startSite } from "../support/site.ts";
import { BIN, envFor, finished, runNode, scratch, start, startListening } from "./programs.ts";

const check = (text) =>
  `html: page.html\nsteps: [{action: click, selector: button}]\nexpect: [{type: text, text: ${text}}]`;
const service = await startService();
const folder = await scratch({
  "page.html": `<button onclick="this.after(' Order placed')">Buy</button>`,
  "pass.yaml": check("placed"),
  "fail.yaml": check("refunded"),
  "unsure.json": '{"html": "page.html"}',
});
afterAll(() => Promise.all([service.stop(), folder[Symbol.asyncDispose]()]));

const afterimage = (line, options = {}) =>
  runNode([BIN, ...line.split(" ")], { cwd: folder.path, env: envFor(service), ...options });

test.each([
  ["verify pass.yaml", 0, /^PASS .*^Report: http/ms],
  ["verify unsure.json", 3, /^UNCERTAIN /],
  ["verify pass.yaml fail.yaml unsure.json --timeout-sec 0.2", 1, /^PASS.*^FAIL.*^UNCERTAIN/ms],
  ["verify page.html --click button --text placed --json", 0, /^{"verdict":"pass".*}\n$/],
  ["verify missing.yaml --json", 2, /^{"code":"invalid_request","error":"missing.yaml: there is no such file"/],
  ["verify pass.yaml --no-such-flag", 2, /^$/],
  ["verify pass.yaml --key wrong --json", 2, /"code":"invalid_key"/],
  ["inspect page.html", 0, /button +\S+ +"Buy"/],
  ["find-text page.html sold", 1, /^FAIL {2}0 matches/],
])("afterimage %s exits with %i", async (line, status, output) => {
  expect(await afterimage(line)).toMatchObject({ status, stdout: expect.stringMatching(output) });
});

test("open, act, observe and close work on one page, from one command to the next", async () => {
  const { stdout } = await afterimage("open page.html");
  const [, session] = /^Session: (\S+)\n.*\nbutton "Buy" \[e1\]\n$/.exec(stdout);
  const acted = await afterimage(`act ${session} hover e1 click e1 --text placed`);
  expect(acted).toMatchObject({ status: 0, stdout: expect.stringMatching(/^PASS {2}changed: .*Order placed\n/s) });
  expect((await afterimage(`act ${session} click e9`)).status).toBe(1);
  expect((await afterimage(`observe ${session} placed`)).stdout).toContain("Order placed");
  expect((await afterimage(`close ${session}`)).status).toBe(0);
  expect((await service.ok("/sessions")).sessions).toEqual([]);
});

test.each([
  ["act ses_1 fill e1 pine needle", {}, /^Step 2 does not begin with an action(?!.*needle)/s],
  ["act ses_1 fill e1", {}, /incomplete: fill SELECTOR VALUE/],
  ["open page.html", { env: {} }, /needs a running server/],
])("afterimage %s says what is wrong", async (line, options, said) => {
  expect(await afterimage(line, options)).toMatchObject({ status: 2, stderr: expect.stringMatching(said) });
});

test("pictures are saved, and then compared and read from their paths", async () => {
  await afterimage("verify pass.yaml --out shots");
  await afterimage("screenshot page.html -o small.jpg --width 300 --height 200");
  expect(await sharp(join(folder.path, "small.jpg")).metadata()).toMatchObject({ format: "jpeg", width: 300 });
  expect(await afterimage("diff shots/before.png page.html")).toMatchObject({ status: 0 });
  expect(await afterimage("diff shots/before.png shots/after.png -o shots/diff.png")).toMatchObject({ status: 1 });
  expect(await afterimage("find-text shots/after.png placed")).toMatchObject({ status: 0 });
  expect(await readdir(join(folder.path, "shots"))).toEqual(["after.png", "before.png", "diff.png", "highlighted.png"]);
});

test("two images that together pass the request's limit are still compared", async () => {
  const raw = { width: 1000, height: 800, channels: 3 };
  await sharp(randomBytes(2_400_000), { raw }).toFile(join(folder.path, "noise.png"));
  expect(await afterimage("diff noise.png noise.png")).toMatchObject({ status: 0, stdout: "PASS  Identical.\n" });
});

test("long work runs as a job that shows its progress, and a page's words stay words", async () => {
  const steps = [
    { action: "screenshot", name: "../../up" },
    { action: "evaluate", script: "throw new Error('\\x1b[2J\\n::error::x')" },
  ];
  const input = JSON.stringify({ html: "<p>", steps, totalTimeoutSec: 120 });
  const { status, stdout, stderr } = await afterimage("sequence - -o outputs", { input });
  expect(status).toBe(1);
  expect(stderr).toMatch(/job_\w+ completed, \d of 2 steps/);
  expect(stdout).not.toContain("\x1b");
  expect(stdout).not.toMatch(/^::error/m);
  expect(await readdir(join(folder.path, "outputs"))).toEqual(["0--up.png", "1-failure.png"]);
});

test("find-text prints no line that a CI runner would obey, and --json no control character", async () => {
  const input = JSON.stringify({ html: "<p>::error file=a::x<p>Total\u009b2J ##[error]y" });
  const [words, json] = await Promise.all(
    ["find-text -", "find-text - --json"].map((line) => afterimage(line, { input })),
  );
  expect(words.stdout).toMatch(/^\\::error file=a::x\n+Total 2J ##\\\[error\]y\n$/);
  expect(json.stdout).not.toMatch(/\u009b|##\[/);
  expect(JSON.parse(json.stdout).text).toContain("Total\u009b2J ##[error]y");
});

test("with no server it starts one, and leaves nothing behind, even when interrupted", async () => {
  await using temporary = await scratch();
  await using site = await startSite();
  const options = { cwd: temporary.path, env: { TMPDIR: temporary.path } };
  const { status, stdout } = await runNode([BIN, "verify", join(folder.path, "pass.yaml")], options);
  expect([status, stdout.includes("Report:")]).toEqual([0, false]);

  const page = heldPage(site);
  const child = start([BIN, "inspect", page.url], options);
  page.asked.then(() => child.kill("SIGINT"));
  expect(await finished(child)).toMatchObject({ status: 2, stderr: expect.stringContaining("Interrupted") });
  expect(await readdir(temporary.path)).toEqual([]);
});

test("keys work on a data folder whether its server is stopped, running or was killed", async () => {
  await using home = await scratch();
  const here = async (line) => JSON.parse((await afterimage(`${line} --json`, { cwd: home.path, env: {} })).stdout);
  const { key, id } = await here("keys create --plan starter --limit 7");
  await using server = await startListening([BIN, "serve", "--port", "0"], { cwd: home.path });
  expect((await here(`verify ${server.origin}/demo --text Settings --key ${key}`)).reportUrl).toContain(server.origin);
  expect((await here("keys")).keys).toMatchObject([{ id, limit: 7 }]);
  await server.stop("SIGKILL");
  expect((await here(`usage --key ${key}`)).usage).toEqual({ current: 1, limit: 7, remaining: 6 });
});

test("started by another Node that is too old, a checkout runs on its own", async () => {
  const elsewhere = "Object.defineProperty(process,'execPath',{value:'/usr/bin/node'})";
  const old = `data:text/javascript,Object.defineProperty(process.versions,'node',{value:'20.11.0'});${elsewhere}`;
  expect(await runNode(["--import", old, BIN, "--help"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("verify"),
  });
  expect((await runNode(["--import", old, BIN, "no-such-command"])).status).toBe(2);
});

test("on too old a Node it says which one it needs", async () => {
  const old = "data:text/javascript,Object.defineProperty(process.versions,'node',{value:'20.11.0'})";
  const ran = await runNode(["--import", old, BIN, "serve"]);
  expect(ran).toMatchObject({ status: 2, stderr: expect.stringContaining("needs Node 24 or later") });
});
