import { expect, onTestFinished, test } from "vitest";
import { click, evaluate, fill } from "../pages/harness.ts";
import { filesHolding } from "../support/files-holding.ts";
import { codesOf, serviceAndSite } from "../support/running.ts";
import { startSite } from "../support/site.ts";

const { api, site } = await serviceAndSite();

const text = (words) => [{ type: "text", text: words }];
const end = (session_id) => api.ok(`/sessions/${session_id}`, undefined, { method: "DELETE" });

/** Opens a page for the rest of the test, and answers with a way to call routes on it. */
async function opened(html, more = {}) {
  const { session_id } = await api.ok("/open", { url: site.page(html), ...more });
  onTestFinished(() => end(session_id));
  return (path, request = {}) => api.ok(path, { session_id, ...request });
}

test("every page route works on the page as it stands, and a url loads it afresh", async () => {
  const page = await opened(
    `<button onclick="this.textContent = document.title = 'Count ' + ++n">Go</button><script>n = 0</script>`,
  );
  await page("/sequence", { steps: [click("ref=e1")] });
  for (const path of ["/screenshot", "/pdf"]) await page(path);
  expect((await page("/inspect")).title).toBe("Count 1");
  expect((await page("/wait-for-change", { steps: [click("button")] })).outcome).toBe("changed");
  expect((await page("/find-text", { query: "Count 2" })).matchCount).toBe(1);
  const { url } = await page("/observe");
  expect((await page("/observe", { url })).outline).toMatch(/^button "Go"/);
});

test("the url of the route that it is on loads it afresh too, and another route's does not", async () => {
  const page = await opened(
    `<p></p><script>n = 0; (onhashchange = () => (document.title = location.hash + ++n))()</script>`,
  );
  const url = `${(await page("/observe")).url}#/vans/`;
  expect([(await page("/inspect", { url })).title, (await page("/inspect", { url })).title]).toEqual([
    "#/vans/2",
    "#/vans/1",
  ]);
});

test("the url of a form's response does not submit the form again", async () => {
  const methods = [];
  const action = site.route("/ordered", ({ method }, response) => {
    methods.push(method);
    response.setHeader("content-type", "text/html").end("Ordered");
  });
  const page = await opened(`<form method=post action="${action}#receipt"><button>Order</button></form>`);
  await page("/sequence", { steps: [click("button")] });
  await page("/observe", { url: (await page("/observe")).url });
  expect(methods).toEqual(["POST", "GET"]);
});

test("dialogs: accept ends with its call", async () => {
  const { promise: released, resolve: release } = Promise.withResolvers();
  const { promise: answered, resolve } = Promise.withResolvers();
  const later = site.route("/later-confirm", (_, response) => released.then(() => response.end()));
  site.route("/confirmed", (request, response) => resolve(request.url, response.end()));
  const page = await opened("<button>Hi</button>");
  const script = `void new EventSource("${later}").addEventListener("error", (event) => { event.target.close(); fetch("/confirmed?" + confirm("Discard?")) })`;
  await page("/sequence", { steps: [evaluate(script)], dialogs: "accept" });
  release();
  expect(await answered).toBe("/confirmed?false");
});

test("the recorder begins and ends many times on one page, and each call is judged on its own evidence", async () => {
  const page = await opened(`<input><button>Save</button><p></p><script>
    document.querySelector("button").onclick = async () => {
      const [status, n] = document.querySelector("input").value.split(" ");
      const { ok } = await fetch("/reply?status=" + status, { method: "POST" });
      document.querySelector("p").textContent = "Entry " + n;
      if (!ok) throw new Error("Broke at " + n);
    }</script>`);
  for (let n = 0; n < 12; n++) {
    const status = n % 3 === 1 ? 500 : 200;
    const steps = [fill("input", `${status} ${n}`), click("button")];
    const answer = await page(n % 4 ? "/act" : "/verify", { steps, expect: text(`Entry ${n}`) });
    expect(answer, `call ${n}`).toMatchObject({
      requests: [{ status }],
      ...(status === 200 ? { verdict: "pass", problems: [], notes: [] } : { verdict: "uncertain", outcome: "unknown" }),
    });
  }
});

test("a message of an earlier call proves nothing for the next", async () => {
  const page = await opened(`<button id=a onclick="o.textContent = 'Saved'">A</button><button id=b>B</button><p id=o>`);
  expect((await page("/act", { steps: [click("#a")], expect: text("Saved") })).verdict).toBe("pass");
  for (const steps of [[click("#b")], []])
    expect((await page("/act", { steps, expect: text("Saved") })).verdict).not.toBe("pass");
});

test.each([
  [200, "pass"],
  [500, "uncertain"],
])("a verification without steps judges a write that got a %i between calls", async (status, verdict) => {
  const answer = Promise.withResolvers();
  site.route(`/late-${status}`, async (_, response) => response.writeHead(await answer.promise).end());
  const page = await opened(
    `<button onclick="fetch('/late-${status}', { method: 'POST' }).then(() => this.after('Sent'))">Send</button>`,
  );
  expect((await page("/act", { steps: [click("button")], timeoutSec: 0.2 })).outcome).toBe("unknown");
  answer.resolve(status);
  expect(await page("/verify", { expect: text("Sent") })).toMatchObject({ verdict, requests: [{ status }] });
});

test("a popup is the page of the next call, and its opener is again once it closes", async () => {
  const popup = site.page(`<button onclick="opener.o.textContent = 'Linked'; window.close()">Allow</button>`);
  const page = await opened(`<button onclick="window.open('${popup}')">Link</button><p id=o>`);
  expect(await page("/act", { steps: [click("ref=e1")] })).toMatchObject({
    url: popup,
    outline: expect.stringMatching(/^tabs: .*\nbutton "Allow" \[e2\]$/),
  });
  expect(await page("/act", { steps: [click("ref=e2")], expect: text("Linked") })).toMatchObject({
    verdict: "pass",
    outline: expect.stringContaining('button "Link" [e1]'),
  });
});

test("a password stays hidden in every later answer and report, and is stored nowhere", async () => {
  const password = "pine-needle-4";
  const show = "document.title = o.textContent = 'It is ' + pw.value; console.log(pw.value); alert(pw.value)";
  const page = await opened(`<input id=pw type=password><button onclick="${show}">Show</button><p id=o>`);
  await page("/act", { steps: [fill("#pw", password)] });
  const verified = await page("/verify", { steps: [click("button")], observe: true, evidence: true });
  const answers = [
    verified,
    await (await fetch(verified.reportUrl)).text(),
    await page("/observe", { includeContent: true, includeConsole: true }),
    await page("/inspect"),
    await page("/find-text"),
    await page("/act", { expect: text("Missing"), timeoutSec: 0 }),
  ];
  expect(JSON.stringify(answers)).toContain("It is ");
  expect(JSON.stringify(answers)).not.toContain(password);
  expect(filesHolding(api.dataDir, password)).toEqual([]);
});

test("the screen and the headers last, but the headers do not follow the page to another origin", async () => {
  await using other = await startSite();
  const echo = ({ headers }, response) => response.end(`Key: ${headers["x-key"] ? "sent" : "none"}`);
  const page = await opened("<p>Hi", { width: 500, headers: { "x-key": "opensesame" } });
  const go = async (url) => (await page("/act", { steps: [{ action: "navigate", url }] })).outline;
  expect([await go(site.route("/echo", echo)), await go(other.route("/echo", echo))]).toEqual([
    "Key: sent",
    "Key: none",
  ]);
  expect((await page("/observe", { url: `${other.origin}/echo` })).outline).toBe("Key: none");
  expect((await page("/sequence", { steps: [evaluate("innerWidth")] })).step_results[0].result).toBe(500);
});

test("after an address that could not be opened, the outline says why it is empty, and back returns", async () => {
  const page = await opened("<p>First");
  await expect(page("/observe", { url: site.route("/drop", (request) => request.socket.destroy()) })).rejects.toThrow(
    "422",
  );
  expect(codesOf((await page("/observe")).warnings)).toEqual(["navigation_failed"]);
  expect((await page("/act", { steps: [{ action: "back" }] })).outline).toBe("First");
});

test("a dialog that opened between calls is told of in the next", async () => {
  const [go, answered] = [Promise.withResolvers(), Promise.withResolvers()];
  site.route("/after-alert", (_, response) => answered.resolve(response.end()));
  site.route("/poll", async (_, response) => response.end(await go.promise));
  const page = await opened(
    `<script>fetch("/poll").then(() => { alert("Time is up"); fetch("/after-alert") })</script>`,
  );
  go.resolve("");
  await answered.promise;
  expect(codesOf((await page("/observe")).warnings)).toEqual(["dialog_between_calls"]);
});

test("IndexedDB is carried by a session that is not live, with its keys, indexes and values", async () => {
  const { session_id } = await api.ok("/sessions", {});
  const withStore = (use) =>
    evaluate(`new Promise((resolve) => {
      const opening = indexedDB.open("auth", 3);
      opening.onupgradeneeded = () => opening.result.createObjectStore("users", { keyPath: "id" }).createIndex("name", "name");
      opening.onsuccess = () => {
        const store = opening.result.transaction("users", "readwrite").objectStore("users");
        const asked = ${use};
        store.transaction.oncomplete = () => resolve(asked.result?.since ? [asked.result.since.getTime(), ...asked.result.key] : null);
      };
    })`);
  const put = `store.put({ id: 1, name: "kim", since: new Date(5), key: new Uint8Array([7, 8]) })`;
  await api.ok("/sequence", { session_id, url: site.page("<p>Hi"), steps: [withStore(put)] });
  const { step_results } = await api.ok("/sequence", {
    session_id,
    steps: [withStore(`store.index("name").get("kim")`)],
  });
  expect(step_results[0].result).toEqual([5, 7, 8]);
  await end(session_id);
});

test("liveSessions makes live an account's default, which a session may still turn down", async () => {
  const account = await api.newAccount();
  await account.ok("/keys/current", { liveSessions: true }, { method: "PATCH" });
  expect([(await account.ok("/sessions", {})).live, (await account.ok("/sessions", { live: false })).live]).toEqual([
    true,
    undefined,
  ]);
});
