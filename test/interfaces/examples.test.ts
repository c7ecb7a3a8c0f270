import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { afterAll, expect, test } from "vitest";
import { startService } from "../support/service.ts";
import { startSite } from "../support/site.ts";
import { BIN, envFor, ROOT, runNode, scratch, startListening } from "./programs.ts";

const example = (path) => readFile(join(ROOT, "examples", path), "utf8");

const folder = await scratch({ "style.css": await example("site/style.css") });
const stylesheet = join(folder.path, "style.css");
const [service, site] = await Promise.all([
  startService(),
  startListening(["examples/site/server.ts", "0", stylesheet]),
]);
afterAll(() => Promise.all([service.stop(), site.stop(), folder[Symbol.asyncDispose]()]));

const run = (args, env = {}) => runNode(args, { env: { ...envFor(service), ...env } });

/** A copy of a check that names the port that the site has here. */
async function onThisSite(path) {
  const copy = join(folder.path, path.replace(/.*\//, ""));
  await writeFile(copy, (await example(path)).replace("http://127.0.0.1:4000", site.origin));
  return copy;
}

test("the three everyday checks pass", async () => {
  const names = await readdir(join(ROOT, "examples/checks"));
  const { status, stdout } = await run([
    BIN,
    "verify",
    ...(await Promise.all(names.map((name) => onThisSite(`checks/${name}`)))),
  ]);
  expect([status, stdout.match(/^PASS/gm)?.length], stdout).toEqual([0, 3]);
});

test("look, wait, diff and read finds what a click brought", async () => {
  const { stdout, stderr } = await run(["examples/look-wait-diff-read.ts", `${site.origin}/files`]);
  expect(stdout, stderr).toMatch(/^added at .*Export ready: 42 rows$/m);
});

test.each([
  ["#send { background: green }", 0, "Only #send changed."],
  ["#send, h1 { background: green }", 1, "also changed"],
  ["#sned { background: green }", 1, "changed nothing"],
])("the CSS edit %s is checked, and undone", async (rule, status, words) => {
  const ran = await run(["examples/css-edit.ts", site.origin, stylesheet, rule]);
  expect(ran).toMatchObject({ status, stdout: expect.stringContaining(words) });
  expect(await readFile(stylesheet, "utf8")).toBe(await example("site/style.css"));
});

test("a baseline passes until the page's look changes", async () => {
  const verify = [BIN, "verify", await onThisSite("baseline/home.yaml"), "--out", join(folder.path, "evidence")];
  await run([...verify, "--update-baselines"]);
  expect((await run(verify)).status).toBe(0);
  await writeFile(stylesheet, "h1 { color: red }");
  const { status } = await run([...verify, "--timeout-sec", "0"]);
  await writeFile(stylesheet, await example("site/style.css"));
  expect(status).toBe(1);
  expect(await readdir(join(folder.path, "evidence"))).toContain("baseline-diff-0.png");
});

/** Runs the agent against a model that makes these calls in turn, and repeats the last. */
async function agent(fault, ...inputs) {
  await using model = await startSite();
  const asked = [];
  model.route("/v1/messages", async (request, response) => {
    const turn = asked.push(await json(request));
    const call = { type: "tool_use", id: `call_${turn}`, name: "act", input: inputs[turn - 1] ?? inputs.at(-1) };
    const message = { type: "message", role: "assistant", content: [call], stop_reason: "tool_use" };
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(message));
  });
  const env = { ANTHROPIC_BASE_URL: model.origin, ANTHROPIC_API_KEY: "dummy", ANTHROPIC_AUTH_TOKEN: "" };
  return { ...(await run(["examples/agent.ts", `${service.origin}/demo?fault=${fault}`], env)), asked };
}

const save = { steps: [{ action: "click", selector: "#save" }], expect: [{ type: "text", text: "Settings saved" }] };

test("the agent sees what covers the button, and goes on in the same page", async () => {
  const dismiss = { steps: [{ action: "click", selector: "text=Not now" }] };
  const { status, stdout, asked } = await agent("covered", dismiss, save);
  expect(stdout).toMatch(/^go on: changed.*\ndone: /);
  expect(asked[0].messages[0].content).toMatch(/button "Not now" \[e\d+\]/);
  expect([status, await service.ok("/sessions")]).toEqual([0, { sessions: [] }]);
});

test("the agent escalates a save that only looks successful, and does not save again", async () => {
  const { status, stdout, asked } = await agent("silent", { steps: save.steps });
  expect([status, asked.length]).toEqual([1, 1]);
  expect(stdout).toMatch(/^escalate: .*500/);
});

test("the agent gives up after ten turns", async () => {
  const { status, stdout, asked } = await agent("", { ...save, steps: [{ action: "poke" }] });
  expect([status, asked.length]).toEqual([1, 10]);
  expect(stdout).toContain("escalate: Still not done");
});
