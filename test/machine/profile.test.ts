import { readdir, readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { digestsOf, partFor, withChanges } from "../../lib/cli/machine/sign-ins.ts";
import { authState } from "../../lib/contract/browsing/page-options.ts";
import { BIN, envFor, runNode } from "../interfaces/programs.ts";
import { serviceAndSite } from "../support/running.ts";
import { click, evaluate, fill, folder, named, startMcp, toolsOn } from "./machine.ts";

const { api, site } = await serviceAndSite();

let state = "";
beforeEach(async () => {
  state = await folder();
  vi.stubEnv("XDG_STATE_HOME", state);
});
afterEach(async () => {
  vi.unstubAllEnvs();
  for (const { session_id } of (await api.ok("/sessions")).sessions)
    await api.ok(`/sessions/${session_id}`, undefined, { method: "DELETE" });
});

const PASSWORD = "tulip42";
site.route("/in", (_, response) => response.writeHead(200, { "set-cookie": "who=kim; HttpOnly" }).end());
site.route("/out", (_, response) => response.writeHead(200, { "set-cookie": "who=; Max-Age=0" }).end());
const url = site.route("/app", ({ headers }, response) =>
  response.writeHead(200, { "content-type": "text/html" }).end(
    headers.cookie?.includes("who=kim")
      ? `<h1>Hello <script>document.write(localStorage.name)</script></h1><button onclick="fetch('/out', { method: 'POST' })">Out</button>`
      : `<input id=p type=password><button onclick="Object.assign(localStorage, { name: 'Kim', form: JSON.stringify({ password: p.value }) });
           fetch('/in', { method: 'POST' }).then(() => location.reload())">In</button>`,
  ),
);
const signIn = [fill("#p", PASSWORD), click("button")];
const isSignedIn = async (profile) =>
  (await toolsOn(api, { profile })("find_text", { url })).text.includes("Hello Kim");
const file = () => join(state, "afterimage/profiles/work.json");

test("a sign-in outlives kill -9, in a versioned file that is its owner's alone and holds no password", async () => {
  const { use, pid } = await startMcp(api, ["--profile", "work"]);
  await use("act", { session_id: (await use("open", { url })).session_id, steps: signIn });
  process.kill(pid, "SIGKILL");
  expect([await isSignedIn("work"), await isSignedIn("home")]).toEqual([true, false]);
  const text = await readFile(file(), "utf8");
  expect([JSON.parse(text).v, text.includes(PASSWORD)]).toEqual([1, false]);
  for (const name of await readdir(state, { recursive: true }))
    expect((await stat(join(state, name))).mode & 0o077, name).toBe(0);
});

test("two runs at once each add their own changes, and a sign-out lasts too", async () => {
  const [first, second] = [toolsOn(api, { profile: "work" }), toolsOn(api, { profile: "work" })];
  const [a, b] = [(await first("open", { url })).session_id, (await second("open", { url })).session_id];
  await first("act", { session_id: a, steps: signIn });
  await second("act", { session_id: b, steps: [evaluate("localStorage.theme = 'dark'")] });
  await second("close", { session_id: b });
  expect([await isSignedIn("work"), await readFile(file(), "utf8")]).toEqual([true, expect.stringContaining("dark")]);
  await first("act", { session_id: a, steps: [click("button")] });
  expect(await isSignedIn("work")).toBe(false);
});

test("a profile of a newer format is refused, and left as it is", async () => {
  await toolsOn(api, { profile: "work" })("act", { url, steps: signIn });
  await writeFile(file(), '{"v":2}');
  await expect(isSignedIn("work")).rejects.toThrow("newer Afterimage");
  expect(await readFile(file(), "utf8")).toBe('{"v":2}');
});

test("a profile that is too large for a session gives it the opened site's part, and loses none of the rest", () => {
  const hosts = Array.from({ length: 400 }, (_, index) => `site${index}.test`);
  const profile = {
    cookies: hosts.map((domain) => ({ name: "id", value: "1", domain: `.${domain}`, path: "/" })),
    origins: hosts.map((host) => ({
      origin: `https://www.${host}`,
      localStorage: [{ name: "a", value: "b" }],
      indexedDB: [],
    })),
  };
  const part = partFor(profile, "www.site0.test");
  expect(authState.safeParse(part).success).toBe(true);
  expect([part.cookies.at(-1), part.origins.at(-1)]).toEqual([profile.cookies[0], profile.origins[0]]);
  expect(withChanges(profile, digestsOf(part), part)).toEqual(profile);
});

test("the flags of the open command hold for its session's later commands", async () => {
  const run = (...args) => runNode([BIN, ...args], { env: { ...envFor(api), PW: PASSWORD } });
  const [session] = /ses_\w+/.exec((await run("open", url, "--profile", "work", "--env", `PW@${site.host}`)).stdout);
  const acted = await run("act", session, "fill", "#p", named("PW"), "--json");
  expect(acted.stdout).not.toContain(PASSWORD);
  const typed = await api.ok("/sequence", { session_id: session, steps: [evaluate("p.value"), click("button")] });
  expect(typed.step_results[0].result).toBe(PASSWORD);
  await run("close", session);
  expect([await isSignedIn("work"), await readdir(join(state, "afterimage/sessions"))]).toEqual([true, []]);
});
