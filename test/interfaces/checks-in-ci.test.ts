// biome-ignore-all lint/suspicious/noTemplateCurlyInString: request files write their variables so
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { junitOf } from "../../lib/cli/junit.ts";
import { fillIn, variablesFrom } from "../../lib/cli/requests/variables.ts";
import { startService } from "../support/service.ts";
import { startSite } from "../support/site.ts";
import { BIN, envFor, runNode, scratch } from "./programs.ts";

const [service, site] = await Promise.all([startService(), startSite()]);
afterAll(() => Promise.all([service.stop(), site.close()]));

const verify = (folder, args, env = {}) =>
  runNode([BIN, "verify", ...args], { cwd: folder.path, env: { ...envFor(service), ...env } });

test("a variable reaches the page whole, and shows in no output, report or JUnit file", async () => {
  const url = site.page(
    `<input><button onclick="this.after('Hello ' + document.querySelector('input').value + '.')">Go</button>`,
  );
  const check = (text) =>
    `url: ${url}\ntimeoutSec: 0.5\nsteps:\n  - {action: fill, selector: input, value: "\${PW}"}\n  - {action: click, selector: button}\nexpect: [{type: text, text: "${text}"}]`;
  await using folder = await scratch({ "a.yaml": check("Hello ${PW}"), "b & c.yaml": check("Bye ${WHO}") });
  const PW = 'tangerine": #$& x';
  const args = ["a.yaml", "b & c.yaml", "--env", "PW", "--junit", "out/junit.xml"];
  const { status, stdout, stderr } = await verify(folder, args, { PW });
  expect([status, stdout.match(/^(?:PASS|FAIL)/gm)], stderr).toEqual([1, ["PASS", "FAIL"]]);
  expect(stderr).toContain("${WHO} stays as it is");
  const report = await (await fetch(/Report: (\S+)/.exec(stdout)[1])).text();
  const junit = await readFile(join(folder.path, "out/junit.xml"), "utf8");
  for (const text of [stdout, report, junit])
    expect([text.includes("tangerine"), text.includes("[hidden]")]).toEqual([false, true]);
  expect(junit).toMatch(/tests="2" failures="1" errors="0".*name="b &#38; c.yaml".*<failure type="fail"/s);

  expect((await verify(folder, ["a.yaml"], { PW })).stdout).toContain("Hello ${PW}");
});

test("--update-baselines writes what a later run is held to, and nothing from a page that failed", async () => {
  const page = (script) =>
    site.page(
      `<h1 id=h>Shop</h1><p id=t></p><button onclick="${script}">Go</button><script>t.append(Math.random())</script>`,
    );
  const check = (url, name) =>
    `url: ${url}\nmask: "#t"\nsteps: [{action: click, selector: button}]\nexpect:\n  - {type: looksLike, baseline: shots/${name}.png}\n  - {type: looksLike, baseline: shots/${name}-h.png, within: h1}`;
  await using folder = await scratch({
    "good.yaml": check(page("h.append('!')"), "good"),
    "bad.yaml": check(page("h.append('!'); fetch('/reply?status=500', { method: 'POST' })"), "bad"),
  });
  const updated = await verify(folder, ["good.yaml", "bad.yaml", "--update-baselines"]);
  const written = ["good", "good-h", "bad"].map((name) => existsSync(join(folder.path, `shots/${name}.png`)));
  expect([updated.status, ...written], updated.stdout + updated.stderr).toEqual([1, true, true, false]);
  expect((await verify(folder, ["good.yaml"])).stdout).toMatch(/^PASS/);
});

test("a flag that is no variable is refused without repeating it", () => {
  for (const flags of [{ var: ["hunter2"] }, { env: ["hunter2"] }, { env: ["PW=hunter2"] }])
    expect(() => variablesFrom(flags, {})).toThrow(/^(?!.*hunter2)--(?:var|env)/);
  expect(() => variablesFrom({ env: ["PW"] }, { PW: "" })).toThrow("PW is not set, or is empty");
});

test("a value is put in as it is, and is not read again", () => {
  const property = fc.property(fc.string(), (value) => {
    const variables = variablesFrom({ var: [`A=${value}\${B}`, "B=b"] }, {});
    expect(fillIn({ list: ["<${A}>"] }, variables, () => {})).toEqual({ list: [`<${value}\${B}>`] });
  });
  fc.assert(property, { seed: 1 });
});

test("a page's text adds no element to a JUnit report", () => {
  const property = fc.property(fc.string({ unit: fc.constantFrom(...'<>&"]\0\u001b\ud800a') }), (text) => {
    const xml = junitOf([{ name: text, outcome: "uncertain", lines: [text], ms: 1 }]);
    expect([xml.match(/</g).length, xml.isWellFormed(), /&(?!#)|[^\n -~]/.test(xml)]).toEqual([9, true, false]);
  });
  fc.assert(property, { seed: 1 });
});
