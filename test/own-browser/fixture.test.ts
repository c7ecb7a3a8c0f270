import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { isolatedLaunchOptions } from "../../bench/rig/peers.ts";
import { fixtureOptionsFrom } from "../../lib/own-browser/fixture/options.ts";
import { buildLibraries } from "../../scripts/bundle/libraries.ts";
import { startSite } from "../support/site.ts";

const root = join(import.meta.dirname, "../..");
const SHOP = `<label>Name <input></label><button onclick="save()">Save</button><a href="?" target="_blank">Open</a>
  <p id="claim"></p><p id="answer"></p>
  <script>
    const query = new URLSearchParams(location.search);
    function save() {
      const sent = fetch("/items/7/reply" + location.search, { method: "POST" });
      claim.textContent = "Saved";
      answer.role = query.get("role");
      const shown = sent.then(({ ok }) => (answer.textContent = ok ? "Kept" : query.get("error")));
      if (!query.has("throws")) shown.catch(() => {});
    }
    if (query.has("atLoad")) save();
  </script>`;

/** As the slim package has it: the libraries, and only what that depends on. */
async function install(folder) {
  const target = join(folder, "node_modules/afterimage");
  await buildLibraries(join(target, "dist/libraries"));
  cpSync(join(root, "lib/own-browser/slim/package.json"), join(target, "package.json"));
  for (const name of ["@playwright", "sharp", "zod"])
    symlinkSync(join(root, "node_modules", name), join(folder, "node_modules", name));
}

const specsOf = ({ specs = [], suites = [] }) => [...specs, ...suites.flatMap(specsOf)];
const ran = {};

beforeAll(async () => {
  const [site, folder] = [await startSite(), mkdtempSync(join(tmpdir(), "afterimage-suite-"))];
  mkdirSync(join(folder, "node_modules"));
  await install(folder);
  cpSync(join(import.meta.dirname, "suite.spec.js"), join(folder, "suite.spec.mjs"));
  const config = { reporter: "json", use: { launchOptions: await isolatedLaunchOptions() } };
  writeFileSync(join(folder, "playwright.config.mjs"), `export default ${JSON.stringify(config)}`);
  const env = { ...process.env, SHOP: site.page(SHOP), AFTERIMAGE_MODE: "" };
  const [stdout, stderr] = await new Promise((done) =>
    execFile(
      process.execPath,
      [join(root, "node_modules/@playwright/test/cli.js"), "test"],
      { cwd: folder, env },
      (_, ...output) => done(output),
    ),
  );
  const { suites, errors } = JSON.parse(stdout);
  expect(errors).toEqual([]);
  for (const group of suites[0].suites)
    ran[group.title] = Object.fromEntries(
      specsOf(group).map(({ title, ok, tests: [{ results, annotations }] }) => [
        title,
        { ok, ...results[0], annotations },
      ]),
    );
  ran.summary = stderr;
  await site.close();
  return () => rmSync(folder, { recursive: true, force: true });
}, 120_000);

const messagesOf = (group) => Object.entries(ran[group]).map(([title, { error }]) => [title, error?.message]);

test("a failure that the test did not mean is found, in any page, context or browser", () => {
  const missed = Object.entries(ran.found).filter(([, { ok, annotations }]) => !ok || annotations.length !== 1);
  expect(missed).toEqual([]);
  expect(Object.keys(ran.found)).toHaveLength(12);
});

test("a failure that the test arranged, asserted or allowed leaves it green", () => {
  expect(messagesOf("green").filter(([, message]) => message)).toEqual([]);
  expect(messagesOf("green")).toHaveLength(16);
});

test("a red test names the action and its line, the request, the server's words and the line that allows it", () => {
  const { error, attachments } = ran.red["a 500"];
  expect(error.message.split("\n").slice(1)).toEqual([
    expect.stringMatching(/^ {2}suite\.spec\.mjs:9: click "Save" → POST \/items\/7\/reply\S* answered 500: Disk full$/),
    'If that is intended, allow it: test.use({ afterimage: { allow: [{ url: "/items/*/reply" }] } })',
  ]);
  expect(error.location).toMatchObject({ line: 9 });
  const report = attachments.find(({ name }) => name === "Afterimage report");
  expect(readFileSync(report.path, "utf8")).toContain("Disk full");
});

test("in report mode a test stays green, has an annotation, and is in the summary; the next test in its page is not", () => {
  const { "a 500": failing, "a save after it": next } = ran["shared page"];
  expect([failing.ok, failing.annotations.length, next.ok, next.annotations.length]).toEqual([true, 1, true, 0]);
  expect(ran.summary).toMatch(
    /would fail 13 of 14 green tests\.\n(?:.*\n)*.*shared page › a 500\n.*click "Save" → POST .*500/,
  );
});

test("an audit fails the tests that stay green without their writes, and only those", () => {
  expect(Object.entries(ran.audit).flatMap(([title, { ok }]) => (ok ? [] : title))).toEqual([
    "blind",
    "blind behind a route of its own",
  ]);
  expect(ran.audit.blind.error.message).toMatch(/stayed green.*\n.*click "Save" → POST \/items\/7\/reply/);
  expect(ran.summary).toContain("failed the writes of 3 of 4 tests. 2 of those stayed green.");
});

test("the variable comes before the option, and a wrong mode or option is named", () => {
  expect(fixtureOptionsFrom({ mode: "report" }, " Audit ").mode).toBe("audit");
  expect(fixtureOptionsFrom({ mode: "report" }, "").mode).toBe("report");
  expect(() => fixtureOptionsFrom({}, "warn")).toThrow(/AFTERIMAGE_MODE.*report/);
  expect(() => fixtureOptionsFrom({ alow: [] })).toThrow(/alow/);
});
