// "Public" hosts here are names that the test resolves itself, and every connection goes to its own site on loopback.
import { once } from "node:events";
import { connect } from "node:net";
import { expect, test } from "vitest";
import { createGuard, LOOPBACK_HOSTS } from "../../lib/egress/guard.ts";
import { localSettingsFrom } from "../../lib/local/settings.ts";
import { codesOf, serviceAndSite } from "../support/running.ts";

const PUBLIC = "93.184.216.34";
const NAMES = { "shop.example": [PUBLIC], "mine.test": ["127.0.0.1"], "mixed.example": [PUBLIC, "127.0.0.1"] };
const resolve = async (name) => NAMES[name] ?? [];

const { api, site } = await serviceAndSite(({ server }) => ({
  network: {
    resolve,
    async dial() {
      const socket = connect(server.address().port, "127.0.0.1");
      await once(socket, "connect");
      return socket;
    },
  },
}));
const onPublicHost = (url) => url.replace(site.host, "shop.example");

let localCalls = 0;
const localService = site.route("/local-service", (_, response) => response.end(String(++localCalls)));
const CALLS_LOCAL = `<script>fetch("${localService}", { method: "POST", mode: "no-cors" })</script>`;
const redirect = site.route("/redirect", (_, response) => response.writeHead(302, { location: localService }).end());

async function counted(path, request) {
  const before = localCalls;
  const { json } = await api.call(path, request);
  return { ...json, reached: localCalls > before };
}

test("a public page cannot call a service on loopback", async () => {
  const { reached, warnings } = await counted("/inspect", { url: onPublicHost(site.page(CALLS_LOCAL)) });
  expect([reached, codesOf(warnings)]).toEqual([false, ["blocked_address"]]);
});

test.for([
  ["page", "/inspect", { url: onPublicHost(redirect) }],
  ["image", "/find-text", { input: onPublicHost(redirect) }],
])("a public %s cannot redirect to loopback", async ([, path, request]) => {
  const error = expect.stringContaining("names only public addresses");
  expect(await counted(path, request)).toMatchObject({ reached: false, code: "blocked_address", error });
});

test("a public page cannot leave a session on loopback for the next call to resume", async () => {
  const { session_id } = await api.ok("/sessions", {});
  const url = onPublicHost(site.page(`<a href="${localService}">Go</a>`));
  const before = localCalls;
  await api.call("/sequence", { url, session_id, steps: [{ action: "click", selector: "a" }] });
  await api.call("/inspect", { session_id });
  await api.call("/inspect", { url: onPublicHost(redirect), session_id });
  await api.call("/inspect", { session_id });
  expect(localCalls).toBe(before);
});

test.for([
  ["its url", "/inspect", { url: site.page(CALLS_LOCAL) }],
  ["a name that resolves there", "/inspect", { url: site.page(CALLS_LOCAL).replace(site.host, "mine.test") }],
  ["its own html", "/inspect", { html: CALLS_LOCAL }],
  [
    "a navigate step",
    "/sequence",
    { url: onPublicHost(site.page("")), steps: [{ action: "navigate", url: localService }] },
  ],
  ["an expectation", "/verify", { url: onPublicHost(redirect), expect: [{ type: "url", url: localService }] }],
])("a call reaches loopback when it names it, by %s", async ([, path, request]) => {
  expect((await counted(path, request)).reached).toBe(true);
});

const byDefault = (options) =>
  createGuard({ allowHosts: LOOPBACK_HOSTS, loopbackOnlyIfNamed: true, resolve, dial: expect.unreachable, ...options });

test("a name with a public address among its own does not open loopback", async () => {
  await expect(byDefault().forCall(["http://mixed.example/"]).check(localService)).rejects.toThrow("only public");
});

test("a name that was public for its page does not open loopback by resolving there later", async () => {
  const answers = [[PUBLIC], ["127.0.0.1"]];
  const guard = byDefault({ resolve: async () => answers.shift() }).forCall(["http://shifty.example/"]);
  await guard.check("http://shifty.example/");
  await expect(guard.check(localService)).rejects.toThrow("only public");
});

test("a list that the user gave holds for every call", async () => {
  const guard = byDefault(localSettingsFrom({ AFTERIMAGE_ALLOW_HOSTS: site.host })).forCall(["http://shop.example/"]);
  await expect(guard.check(localService)).resolves.toBeUndefined();
});
