import { readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { isolatedLaunchOptions } from "../../bench/rig/peers.ts";
import { addressPattern, fileNamePattern, lastingParts } from "../../lib/operations/checks/patterns.ts";
import { BIN, envFor, ROOT, runNode } from "../interfaces/programs.ts";
import { serviceAndSite } from "../support/running.ts";
import { click, fill, folder, named, toolsOn } from "./machine.ts";

const { api, site } = await serviceAndSite();

const PASSWORD = "marsh-wren-7730";
const HOSTILE = `Bo "*/ ${named("process.exit(7)")} \``;
/** Its ids, its order numbers and the order of its rows differ at each load. */
const shop = { loads: 0, orders: [], refuses: "", sends: 0 };
site.route("/api", async (request, response) => {
  const { operationName, variables } = JSON.parse(String(await request.toArray()));
  const isRefused = shop.refuses === operationName || (operationName === "SignIn" && variables.password !== PASSWORD);
  if (operationName === "Order" && !isRefused) shop.orders.push(variables.name);
  const body = isRefused ? { errors: [{ message: "Not allowed" }] } : { data: { id: 1040 + ++shop.sends } };
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(body));
});
site.page(`<label>Note <input oninput="parent.note = value"></label>`, { path: "/note" });
const url = site.route("/shop", (_, response) => {
  const id = `f${++shop.loads}x`;
  const names = shop.loads % 2 ? ["Tea", HOSTILE] : [HOSTILE, "Cocoa", "Tea"];
  const rows = names.map((name) => `<tr><td>${name}<td><button onclick="order(this)">Order</button>`);
  response.writeHead(200, { "content-type": "text/html" }).end(`<!doctype html>
    <form id=form><label>Password <input id=${id} type=password></label> <button>Sign in</button></form>
    <main id=main hidden><iframe src=/note></iframe><select aria-label=Size><option>S<option>L</select><table>${rows.join("")}</table></main>
    <p id=said role=status></p><script>
    const send = (operationName, variables) => fetch("/api", { method: "POST", headers: { "content-type": "application/json" },
      body: JSON.stringify({ operationName, query: "mutation " + operationName + " { id }", variables }) }).then((reply) => reply.json());
    form.onsubmit = (event) => { event.preventDefault(); send("SignIn", { password: ${id}.value }).then(() => main.hidden = false) };
    const order = (button) => send("Order", { name: [button.closest("tr").cells[0].textContent, note, document.querySelector("select").value].join() })
      .then(({ data }) => { said.textContent = "Order " + (data?.id ?? 7) + " placed on " + new Date().toDateString(); history.pushState(0, "", "/orders/" + (data?.id ?? 7)) });
    </script>`);
});
const ORDERED = `${HOSTILE},no sugar,L`;

let session_id = "";
beforeAll(async () => {
  ({ session_id } = await api.ok("/open", { url }));
  const ref = async (name, index = 0) =>
    (await api.ok("/observe", { session_id })).elements.filter((each) => each.name === name)[index].id;
  const act = (...steps) => api.ok("/act", { session_id, steps });
  await act(fill(await ref("Password"), "a wrong one 1"), click(await ref("Sign in")));
  await act(fill(await ref("Password"), PASSWORD), click(await ref("Sign in")));
  await act({ ...click("#absent"), timeout: 50 });
  await act(
    fill(await ref("Note"), "no sugar"),
    { action: "select", selector: await ref("Size"), value: "L" },
    click(await ref("Order", 1)),
  );
  await act(fill(await ref("Note"), "half done"));
});

const exported = (format = "json") => api.ok(`/sessions/${session_id}/check?format=${format}`);

async function whileRefusing(operation, run) {
  Object.assign(shop, { refuses: operation, orders: [] });
  return run().finally(() => Object.assign(shop, { refuses: "" }));
}

test("a check has lasting selectors, names for secrets, expectations, and no step that failed", async () => {
  const write = (operation) => ({ type: "request", method: "POST", url: "/api", operation, state: "accepted" });
  const password = fill("input[type=password]", named("PASSWORD"));
  expect(await exported()).toEqual({
    url,
    setup: [password, password, click('role=button[name="Sign in"]'), { action: "expect", expect: [write("SignIn")] }],
    steps: [
      fill('iframe >>> role=textbox[name="Note"]', "no sugar"),
      { action: "select", selector: 'role=combobox[name="Size"]', value: "L" },
      click(`tr:has-text(${JSON.stringify(HOSTILE)}) >>> role=button[name="Order"]`),
    ],
    expect: [
      write("Order"),
      { type: "url", url: "/orders/*" },
      { type: "text", text: "Order.+placed on", regex: true },
    ],
  });
});

test("a check orders the same row again, and does not pass when any of its writes is refused behind a 200", async () => {
  const request = { ...(await exported()), variables: [{ name: "PASSWORD", value: PASSWORD }], timeoutSec: 1 };
  request.setup.at(-1).timeout = 1000;
  const verdictWhile = (operation) => whileRefusing(operation, async () => (await api.ok("/verify", request)).verdict);
  expect([await verdictWhile(""), shop.orders]).toEqual(["pass", [ORDERED]]);
  expect([await verdictWhile("SignIn"), await verdictWhile("Order")]).not.toContain("pass");
});

/** A function that runs the file in a Playwright project of its own. */
async function playwrightRunner(file) {
  const cwd = await folder({
    "playwright.config.js": `export default ${JSON.stringify({ use: { launchOptions: await isolatedLaunchOptions() } })}`,
  });
  await symlink(join(ROOT, "node_modules"), join(cwd, "node_modules"));
  await writeFile(join(cwd, "check.spec.ts"), file);
  return () => runNode(["node_modules/@playwright/test/cli.js", "test"], { cwd, env: { PASSWORD } });
}

test("the exported Playwright test runs unedited, and fails when the site does", async () => {
  const run = await playwrightRunner(await exported("playwright"));
  expect([(await whileRefusing("", run)).stdout, shop.orders]).toEqual([
    expect.stringContaining("1 passed"),
    [ORDERED],
  ]);
  expect((await whileRefusing("Order", run)).stdout).toMatch(/Not allowed.*1 failed/s);
});

test("the exported Playwright test types and waits as the session did, and needs each write to end as it did", async () => {
  let broken = "";
  const wiki = site.route("/wiki", ({ method }, response) => {
    if (method === "POST" && broken !== "form") return response.writeHead(302, { location: "/wiki" }).end();
    response
      .writeHead(200, { "content-type": "text/html" })
      .end(`<nav><b style="position: fixed; right: 0">Wiki</b></nav>
      <div class=editor onclick="this.firstChild.focus()"><textarea onkeyup="sync.disabled = !value"></textarea></div><p id=out role=status></p>
      <button id=sync disabled>Sync</button>
      <form method=post><button>Save</button></form><script>
      const put = (name) => fetch("/notes/" + name, { method: "POST", headers: { "x-http-method-override": "put" } });
      fetch("/reply?ms=400").then(() => sync.onclick = () => put("index").then(() => put(41)).then(() => out.innerHTML = "Saved.<br>All is well."))</script>`);
  });
  for (const name of ["index", "41"])
    site.route(`/notes/${name}`, (_, response) => response.writeHead(broken === name ? 502 : 204).end());
  const { session_id } = await api.ok("/open", { url: wiki });
  await api.ok("/act", { session_id, steps: [{ action: "wait_for", selector: "nav" }, fill(".editor", "Tea")] });
  for (const name of ["Sync", "Save"]) await api.ok("/act", { session_id, steps: [click(`text=${name}`)] });
  const file = await api.ok(`/sessions/${session_id}/check?format=playwright`);
  expect(String(file)).toMatch(/"nav".*"\.editor".*All/s);
  const run = await playwrightRunner(file);
  for (const [part, words] of [
    ["", /1 passed/],
    ["41", /"502".*1 failed/s],
    ["form", /redirect.*1 failed/s],
  ]) {
    broken = part;
    expect((await run()).stdout).toMatch(words);
  }
});

test.each([
  ["is not expected again after its form led to another page", "history.pushState(0, '', '/home')", []],
  ["is still expected after a draft was saved", "", [{ type: "text", text: "Robin" }]],
])("typed text %s", async (_, afterFirst, echo) => {
  const page = site.page(`<input aria-label=Name><p id=out></p>
    <button onclick="fetch('/reply', { method: 'POST' }).then(() => { ${afterFirst} })">Next</button>
    <button onclick="fetch('/reply', { method: 'PUT' }).then(() => out.textContent = 'Last edit by Robin')">Save</button>`);
  const { session_id } = await api.ok("/open", { url: page });
  await api.ok("/act", { session_id, steps: [fill("input", "Robin"), click("text=Next")] });
  await api.ok("/act", { session_id, steps: [click("text=Save")] });
  expect((await api.ok(`/sessions/${session_id}/check`)).expect).toEqual([
    { type: "request", method: "PUT", url: "/reply", state: "accepted" },
    ...echo,
  ]);
});

test("the history's button downloads the check", async () => {
  const { verdict } = await api.ok("/verify", {
    url: `${api.origin}/history#session=${session_id}`,
    setup: [fill("#key", api.key)],
    steps: [click("text=Playwright test")],
    expect: [{ type: "download", name: "check.spec.ts", text: "no sugar" }],
  });
  expect(verdict).toBe("pass");
});

test("close saves the check inside the working folder, the command runs it, and it outlasts the session", async () => {
  const cwd = await folder();
  const use = toolsOn(api, { workingFolder: cwd });
  await expect(use("close", { session_id, saveAs: "../check.yaml" })).rejects.toThrow("outside");
  expect(await use("close", { session_id, saveAs: "checks/order.yaml" })).toMatchObject({
    closed: true,
    path: join(cwd, "checks/order.yaml"),
  });
  const run = (...args) => runNode([BIN, ...args], { cwd, env: { ...envFor(api), PASSWORD } });
  expect((await run("verify", "checks/order.yaml", "--env", "PASSWORD")).stdout).toMatch(/^PASS/);
  await run("export", session_id, "again.yaml");
  const text = await readFile(join(cwd, "again.yaml"), "utf8");
  expect(text).toMatch(/^# Run it with: afterimage verify FILE --env PASSWORD\n# Left out: 1 action/);
  expect(text).toBe(await readFile(join(cwd, "checks/order.yaml"), "utf8"));
  expect((await (await api.newAccount()).call(`/sessions/${session_id}/check`)).status).toBe(404);
});

test("what is kept of a session has no password, and an action goes with its report", async () => {
  const { bucket } = api.server.runtime;
  const keys = () => bucket.list(`actions/operator/${session_id}/`);
  const before = await keys();
  expect((await Promise.all(before.map(bucket.getText))).join()).not.toMatch(/marsh|wrong one/);
  const [newest] = (await api.ok(`/reports?session_id=${session_id}`)).reports;
  await api.ok(`/reports/${newest.id}`, undefined, { method: "DELETE" });
  expect(await keys()).toEqual(before.slice(0, -1));
});

test("a click whose dialog was dismissed is not repeated, and a write that was held and sent is expected", async () => {
  const page = site.page(`<button onclick="confirm('Sure?') && fetch('/reply', { method: 'POST' })">Delete</button>`);
  const { session_id } = await api.ok("/open", { url: page });
  for (const dialogs of ["dismiss", "accept"])
    await api.ok("/act", { session_id, dialogs, writes: "hold", steps: [click("e1")] });
  await api.ok("/act", { session_id, release: "send" });
  expect(await api.ok(`/sessions/${session_id}/check`)).toEqual({
    url: page,
    dialogs: "accept",
    steps: [click('role=button[name="Delete"]')],
    expect: [{ type: "request", method: "POST", url: "/reply", state: "accepted" }],
  });
});

test("a write of any method is expected, with the page's new heading where its response proves nothing", async () => {
  site.page("<p>Calendar</p>", { path: "/calendar" });
  const page = site.page(`<h1 id=heading>Calendar</h1>
    <button onclick="fetch('/calendar', { method: 'PROPPATCH' }).then(() => heading.textContent = 'Your calendars')">Rename</button>`);
  const { session_id } = await api.ok("/open", { url: page });
  await api.ok("/act", { session_id, steps: [click("e1")] });
  const check = await api.ok(`/sessions/${session_id}/check`);
  expect(check.expect).toEqual([
    { type: "request", method: "PROPPATCH", url: "/calendar" },
    { type: "text", text: "Your calendars" },
  ]);
  expect((await api.ok("/verify", check)).verdict).toBe("pass");
});

test.each([
  ["Saved", ["Saved"]],
  ["Invoice #1041 was sent on Tue, 5 Jan 2027 at 3:04 PM.", ["Invoice", "was sent on", "at"]],
  ["Gespeichert am 5. März 2027", ["Gespeichert am"]],
  ["Your booking code is QWRTZA", ["Your booking code is"]],
  ["注文1041を受け付けました", ["注文", "を受け付けました"]],
  ["Room 12 may be booked", ["Room 12 may be booked"]],
  ["Signed in as [hidden]", ["Signed in as"]],
  ["12:30", []],
])("the message %s is known again by %j", (message, parts) => {
  expect(lastingParts(message, ["Room 12"])).toEqual(parts);
});

test("an address and a file's name lose their ids", () => {
  const patternOf = (address) => addressPattern(address, "https://shop.test/", ["room-12"]);
  expect(patternOf("https://shop.test/api/v2/orders/9f1c2a7e-55d0/items?token=1")).toBe("/api/v2/orders/*/items");
  expect(patternOf("https://pay.test/#/rooms/room-12/bookings/77")).toBe("https://pay.test/#/rooms/room-12/bookings/*");
  expect(fileNamePattern("report-2027-01-05.csv")).toBe("report-*.csv");
});
