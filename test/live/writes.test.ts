// Writes that are blocked, held, spoiled or mocked. What counts is what reaches the server.
import { text as bodyOf } from "node:stream/consumers";
import { afterAll, describe, test } from "vitest";
import { WebSocketServer } from "ws";
import { serviceAndSite } from "../support/running.ts";
import { until } from "../support/until.ts";
import { click, fill, text } from "../verdict/corpus/scenario.ts";

const { api, site } = await serviceAndSite();
const inboxes = new Map();
const sockets = new WebSocketServer({ server: site.server }).on("connection", (socket, { url }) =>
  socket.on("message", (data) => {
    inboxes.get(url).push(String(data));
    socket.send('{"id":1,"result":"ok"}');
  }),
);
afterAll(() => sockets.close());

/** In `script` and `more`, INBOX is an address that keeps every write that arrives. */
function shop(script, more = "") {
  const path = `/inbox-${inboxes.size}`;
  const arrived = [];
  inboxes.set(path, arrived);
  site.route(path, async (request, response) => {
    if (request.method !== "GET") arrived.push(await bodyOf(request));
    const isPage = request.headers["sec-fetch-mode"] === "navigate";
    response
      .writeHead(200, { "content-type": isPage ? "text/html" : "application/json" })
      .end(isPage ? "<p>Ordered" : "{}");
  });
  const html = `<h1>Shop</h1><input id=item name=item form=order><button id=buy>Buy</button><p id=out></p>
    <button id=help onclick="this.after(' Call us')">Help</button>${more}<script>buy.onclick = async () => { ${script} }</script>`;
  const filled = (code) =>
    code.replaceAll("INBOX", site.origin + path).replaceAll("SOCKET", `ws://${site.host}${path}`);
  const scriptAt = (name, code) =>
    site.route(`${path}/${name}`, (_, response) =>
      response.writeHead(200, { "content-type": "text/javascript" }).end(filled(code)),
    );
  return { url: site.page(filled(html)), path, arrived, scriptAt };
}

const POST = `fetch("INBOX", { method: "POST", body: "tulips", keepalive: true })`;
const ORDERS = `out.textContent = (await ${POST}).ok ? "Ordered" : "Error: not ordered"`;
const FORM = "<form id=order method=post action=INBOX></form>";
const LINE = `<script>line = new WebSocket("SOCKET"); line.onmessage = () => (out.textContent = "Ordered")</script>`;
const SEND = `line.send('{"id":1,"op":"order"}')`;
const IN_WORKER = `<script id=code type=text/plain>const line = new WebSocket("SOCKET"); onmessage = () => ${SEND};
  line.onopen = () => postMessage("Ready"); line.onmessage = () => postMessage("Ordered")</script>
  <script>worker = new Worker(URL.createObjectURL(new Blob([code.text]))); worker.onmessage = ({ data }) => (out.textContent = data)</script>`;
const buying = { steps: [click("#buy")], expect: [text("Ordered")] };

async function live(request, onTestFinished) {
  const { session_id } = await api.ok("/open", request);
  const close = () => api.call(`/sessions/${session_id}`, undefined, { method: "DELETE" });
  onTestFinished(close);
  return { session_id, close, act: (more) => api.ok("/act", { session_id, ...more }) };
}

describe.concurrent("a dry run", () => {
  test("lets nothing leave by any road, and still reads", async ({ expect }) => {
    const roads = `${POST}.catch(() => {}); navigator.sendBeacon("INBOX", "beacon"); ${SEND};
      frames[0].fetch("INBOX", { method: "PUT" }).catch(() => {});
      for (const worker of [own, shared.port, (await navigator.serviceWorker.ready).active]) worker.postMessage("go");
      open("INBOX/popup"); onpagehide = () => navigator.sendBeacon("INBOX", "unload");
      await fetch("INBOX", { method: "POST", headers: { "content-type": "application/json" }, body: '{"query":"query { stock }"}' });
      await new Promise((done) => setTimeout(done, 1200))`;
    const workers = `<iframe></iframe>${LINE}<script>own = new Worker("INBOX/work.js"); shared = new SharedWorker("INBOX/work.js");
      navigator.serviceWorker.register("INBOX/work.js").then((registration) => Object.defineProperty(navigator.serviceWorker, "ready", { get: () => registration }))</script>`;
    const page = shop(roads, workers);
    page.scriptAt(
      "work.js",
      `const line = new WebSocket("SOCKET"); const go = () => { ${POST}.catch(() => {}); ${SEND} };
      onmessage = go; onconnect = ({ ports }) => (ports[0].onmessage = go)`,
    );
    site.page(`<script>onpagehide = () => navigator.sendBeacon("${page.path}", "closing"); close()</script>`, {
      path: `${page.path}/popup`,
    });
    const answer = await api.ok("/verify", {
      url: page.url,
      setup: [{ action: "wait", ms: 500 }],
      ...buying,
      writes: "block",
    });
    expect([answer.verdict, answer.outcome, page.arrived]).toEqual([
      "uncertain",
      "held",
      ['{"query":"query { stock }"}'],
    ]);
    expect(answer.requests.filter(({ state }) => state === "blocked").length).toBeGreaterThanOrEqual(10);
  });

  test("leaves setup alone, keeps a form's page, and shows its body without the password", async ({ expect }) => {
    const more = `${FORM}<input type=password name=pin form=order><button id=first onclick='${POST}'>First</button>`;
    const page = shop("order.submit()", more);
    const setup = [click("#first"), fill("#item", "Roses"), fill("[name=pin]", "open-sesame")];
    const answer = await api.ok("/verify", { url: page.url, setup, ...buying, writes: "block" });
    expect([page.arrived, answer.requests.at(-1).body, answer.changes.url]).toEqual([
      ["tulips"],
      "item=Roses&pin=[hidden]",
      undefined,
    ]);
  });

  test("blocks its own late write during a later call that may write", async ({ expect, onTestFinished }) => {
    const later = `const wait = () => (out.textContent ? fetch("INBOX", { method: "POST", body: "late" }).catch(() => (document.title = "Tried")) : setTimeout(wait, 50)); wait()`;
    const page = shop(later, `<button id=other onclick='out.textContent = "Go"; ${POST}'>Other</button>`);
    const { act } = await live({ url: page.url }, onTestFinished);
    await act({ steps: [click("#buy")], writes: "block", timeoutSec: 0.2 });
    await act({ steps: [click("#other"), { action: "expect", expect: [{ type: "title", text: "Tried" }] }] });
    expect(page.arrived).toEqual(["tulips"]);
  });
});

describe.concurrent("a held write", () => {
  test.for([
    ["a script's", ORDERS, ""],
    ["a form's", "order.submit()", FORM],
    ["a new tab's", `order.target = "_blank"; order.submit()`, FORM],
    ["a socket's", SEND, LINE],
    ["a worker's socket's", "worker.postMessage(1)", IN_WORKER],
  ])("%s is sent once, however often it is released", async ([, script, more], { expect, onTestFinished }) => {
    const page = shop(script, more);
    // A worker is gated as it starts. The others are gated late, by the call.
    const { session_id, act } = await live(
      { url: page.url, writes: more === IN_WORKER ? "hold" : undefined },
      onTestFinished,
    );
    const held = await act({ ...buying, writes: "hold" });
    expect([held.outcome, held.requests[0].state, page.arrived]).toEqual(["held", "held", []]);
    const release = () => api.call("/act", { session_id, release: "send", expect: buying.expect });
    const answers = [...(await Promise.all([release(), release()])), await release()];
    expect(answers.flatMap(({ json }) => json.basis ?? [])).toEqual(["server"]);
    expect(page.arrived).toHaveLength(1);
  });

  test("of a form is judged by a selector, and waits on if that is mistyped", async ({ expect, onTestFinished }) => {
    const page = shop("order.submit()", FORM);
    const { session_id, act } = await live({ url: page.url, writes: "hold" }, onTestFinished);
    await act(buying);
    const release = (selector) =>
      api.call("/act", { session_id, release: "send", expect: [{ type: "element", selector }] });
    expect([(await release("p[")).status, page.arrived]).toEqual([400, []]);
    expect([(await release("body > p:only-child")).json.verdict, page.arrived.length]).toEqual(["pass", 1]);
  });

  test("of an older shared worker needs the page to be loaded again", async ({ expect, onTestFinished }) => {
    const start = `<script>({ port } = new SharedWorker("INBOX/work.js")); port.onmessage = ({ data }) => (out.textContent = data)</script>`;
    const page = shop("port.postMessage(1)", start);
    page.scriptAt(
      "work.js",
      `onconnect = ({ ports: [port] }) => { port.onmessage = () => ${POST}.then(() => port.postMessage("Ordered")); port.postMessage("Ready") }`,
    );
    const { session_id, act } = await live({ url: page.url, waitForSelector: "text=Ready" }, onTestFinished);
    const refused = await api.call("/act", { session_id, ...buying, writes: "hold" });
    expect([refused.status, refused.json.hint]).toEqual([400, expect.stringContaining("url")]);
    const held = await act({ url: page.url, waitForSelector: "text=Ready", ...buying, writes: "hold" });
    expect([held.outcome, page.arrived]).toEqual(["held", []]);
    await act({ release: "send", expect: buying.expect });
    expect(page.arrived).toEqual(["tulips"]);
  });

  test("outlasts other steps, and is never sent once dropped", async ({ expect, onTestFinished }) => {
    const page = shop(ORDERS);
    const { act } = await live({ url: page.url, writes: "hold" }, onTestFinished);
    await act(buying);
    expect((await act({ steps: [click("#help")] })).summary).toContain("Held, and not yet sent");
    const dropped = await act({ release: "drop" });
    expect([dropped.outcome, dropped.requests[0].state, page.arrived]).toEqual(["held", "blocked", []]);
  });

  test("of a form stops other calls, and leaves the page as it was when dropped", async ({
    expect,
    onTestFinished,
  }) => {
    const page = shop("order.submit()", FORM);
    const { session_id, act } = await live({ url: page.url, writes: "hold" }, onTestFinished);
    const { step_results } = await act({ steps: [fill("#item", "Roses"), click("#buy"), click("#help")] });
    expect([step_results[2].code, (await api.call("/observe", { session_id })).status]).toEqual(["write_held", 409]);
    await act({ release: "drop" });
    expect([(await api.ok("/observe", { session_id })).outline, page.arrived]).toEqual([
      expect.stringContaining("Roses"),
      [],
    ]);
  });

  test("that no answer has shown is not released with the others", async ({ expect, onTestFinished }) => {
    const heard = Promise.withResolvers();
    const goOn = Promise.withResolvers();
    const page = shop(
      `${POST}; await fetch("INBOX/wait"); fetch("INBOX", { method: "POST", body: "unseen" }); setTimeout(() => fetch("INBOX/sent"), 100)`,
    );
    site.route(`${page.path}/wait`, (_, response) => goOn.promise.then(() => response.end()));
    site.route(`${page.path}/sent`, (_, response) => heard.resolve(response.end()));
    const { act } = await live({ url: page.url, writes: "hold" }, onTestFinished);
    await act({ steps: [click("#buy")], timeoutSec: 0.3 });
    goOn.resolve();
    await heard.promise;
    const { outcome, requests } = await act({ release: "send" });
    expect([outcome, requests.find(({ state }) => state === "held").body, page.arrived]).toEqual([
      "held",
      "unseen",
      ["tulips"],
    ]);
  });
});

test.concurrent.for([
  [{ writes: "block" }, { writes: "send" }, 403],
  [{ writes: "block", live: true }, { writes: "hold" }, 403],
  [{ writes: "block" }, { fault: "lose-reply" }, 403],
  [{}, { writes: "hold" }, 400],
  [{}, { writes: "block", fault: "500" }, 400],
  [{ writes: "block" }, {}, 200],
])(
  "a session with %j answers a call with %j by %i, and sends nothing",
  async ([session, call, status], { expect, onTestFinished }) => {
    const page = shop(ORDERS);
    const { session_id } = await api.ok("/sessions", session);
    onTestFinished(() => api.call(`/sessions/${session_id}`, undefined, { method: "DELETE" }));
    const answer = await api.call("/sequence", { session_id, url: page.url, steps: buying.steps, ...call });
    expect([answer.status, page.arrived]).toEqual([status, []]);
  },
);

test.concurrent.for([
  ["500", ORDERS, "unknown", 0],
  ["401", ORDERS, "refused", 0],
  ["drop", ORDERS, "unknown", 0],
  ["hang", ORDERS, "pending", 0],
  ["lose-reply", ORDERS, "unknown", 1],
  ["500", SEND, "unknown", 0],
])("under the fault %s, case %#", async ([fault, script, state, count], { expect }) => {
  const page = shop(script, LINE);
  const { verdict, requests } = await api.ok("/verify", {
    url: page.url,
    ...buying,
    fault,
    timeoutSec: fault === "hang" ? 0.5 : 10,
  });
  expect([verdict, requests[0].state, page.arrived.length]).toEqual(["fail", state, count]);
});

test.concurrent("a mock answers another origin, preflight and all, and proves nothing", async ({ expect }) => {
  const page = shop(`out.textContent = (await (await fetch("http://api.test/orders", { method: "PUT" })).json()).said`);
  const mock = [{ url: "http://api.test/*", method: "PUT", json: { said: "Ordered" } }];
  expect(await api.ok("/verify", { url: page.url, ...buying, mock })).toMatchObject({
    verdict: "pass",
    basis: "screen",
  });
});

test("another caller's writes go on beside a gate", async ({ expect, onTestFinished }) => {
  const [gated, free] = [
    shop(ORDERS),
    shop(`onpagehide = () => navigator.sendBeacon("INBOX", "unload"); ${ORDERS}; location = "INBOX"`),
  ];
  await live({ url: gated.url, writes: "block" }, onTestFinished);
  await api.ok("/verify", { url: free.url, ...buying });
  await until(() => free.arrived.length === 2);
  expect(free.arrived).toEqual(["tulips", "unload"]);
});
