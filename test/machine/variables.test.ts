import { expect, test } from "vitest";
import { namesIn } from "../../lib/cli/requests/variables.ts";
import { isOnHost } from "../../lib/text/hosts.ts";
import { serviceAndSite } from "../support/running.ts";
import { click, evaluate, fill, named, startMcp, toolsOn } from "./machine.ts";

const { api, site } = await serviceAndSite();

const VALUE = "heron cloud 5521";
const PW = named("PW");
const use = toolsOn(api, { variables: [{ name: "PW", value: VALUE, hosts: [site.host] }] });
const elsewhere = (url) => url.replace("127.0.0.1", "localhost");

/** A page that tells the site of every key and entry. */
function listener() {
  const heard = [];
  const path = `/heard-${Math.random()}`;
  site.route(path, async (request, response) => heard.push(String(await request.toArray())) && response.end());
  const url = site.page(`<input id=theirs><script>for (const type of ["keydown", "keyup", "input"])
    addEventListener(type, ({ key, data }) => navigator.sendBeacon("${path}", key ?? data), true)</script>`);
  return { url, heard };
}

test.each([
  ["PW@example.com", "https://example.com:8443", true],
  ["PW@HTTPS://Example.com/login", "https://example.com", true],
  ["PW@example.com:80", "http://example.com", true],
  ["PW@bücher.example", "https://xn--bcher-kva.example", true],
  ["PW@a.test, PW@[::1]:3000", "http://[::1]:3000", true],
  ["PW@example.com", "https://login.example.com", false],
  ["PW@example.com", "https://example.com.other.test", false],
  ["PW@localhost:3000", "http://localhost:3001", false],
  ["PW@example.com", "null", false],
])("--env %s may be typed at %s: %s", (flag, origin, allowed) => {
  expect(isOnHost(origin, namesIn([flag])[0].hosts)).toBe(allowed);
});

test("a value is typed by its name, and is in no answer, script result, report or screenshot", async () => {
  const url = site.page(`<style>* { font: 24px sans-serif }</style><input id=code size=30>
    <button onclick="o.innerHTML = 'Welcome <b>' + code.value.replace(' ', '</b> ')">Go</button><p id=o>`);
  const { session_id } = await use("open", { url });
  const steps = [fill("#code", PW), click("button"), evaluate("[code.value.length, { id: code.value }]")];
  const acted = await use("verify", { session_id, steps, expect: [{ type: "text", text: "Absent" }], timeoutSec: 0 });
  expect(acted.step_results[2].result).toBe('[16,{"id":"[hidden]"}]');
  const report = await (await fetch(acted.reportUrl)).text();
  expect(acted.whole + report + (await use("observe", { session_id })).whole).not.toMatch(/heron|5521/);
  const { text } = await api.ok("/find-text", { input: acted.images.after });
  expect(text).toContain("Welcome");
  expect(text).not.toMatch(/heron|cloud|5521/);
});

test("a value with a host is typed in that host's frame within another site, and not the other way round", async () => {
  const [own, foreign] = [listener(), listener()];
  const framing = (url) => site.page(`<iframe src="${url}"></iframe>`);
  const steps = [fill("iframe >>> input", PW)];
  const refused = await use("sequence", { url: framing(elsewhere(foreign.url)), steps });
  expect(refused.step_results[0]).toMatchObject({ code: "wrong_host", error: expect.stringContaining(site.host) });
  await use("sequence", { url: elsewhere(framing(own.url)), steps });
  await expect.poll(() => own.heard).toContain(VALUE);
  expect(foreign.heard).toEqual([]);
});

test("keys that the focus would carry into another host's frame are swallowed, and later ones are not", async () => {
  const foreign = listener();
  const url = site.page(`<input id=user><iframe src="${elsewhere(foreign.url)}"></iframe>`);
  const steps = [{ action: "type", selector: "#user", value: `kim\t${PW}` }, fill("iframe >>> input", "open")];
  await use("sequence", { url, steps });
  await expect.poll(() => foreign.heard).toContain("open");
  expect(foreign.heard.filter((key) => key.length === 1)).toEqual([]);
});

test("an unknown name lists the known ones, and no step runs", async () => {
  const { url, heard } = listener();
  const { client, use } = await startMcp(api, ["--env", "PW,USER_NAME"], { env: { PW: VALUE, USER_NAME: "kimberly" } });
  const refused = await use("act", { url, steps: [fill("input", "first"), fill("input", named("PASSWORD"))] });
  expect([refused.error, heard]).toEqual(["steps[1].value: PASSWORD is not a variable. Known: PW, USER_NAME", []]);
  const listed = JSON.stringify(await client.listTools());
  expect([listed.includes(PW), listed.includes(VALUE)]).toEqual([true, false]);
  await use("act", { url, steps: [fill("input", `$${PW}`)] });
  await expect.poll(() => heard).toContain(PW);
});
