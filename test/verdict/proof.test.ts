// A pass needs proof: of work that was put off, of sockets, of service workers, and from call to call.
import { text as bodyOf } from "node:stream/consumers";
import { afterAll, describe, test } from "vitest";
import { WebSocketServer } from "ws";
import { serviceAndSite } from "../support/running.ts";
import { click, fill, text } from "./corpus/scenario.ts";

const { api, site } = await serviceAndSite();
const ADD = `rows.insertAdjacentHTML("beforeend", "<li>Tulips");`;
const adding = { steps: [click("#add")], expect: [text("Tulips")] };
const orders = (script, more = "") =>
  site.page(
    `<h1>Order</h1><button id=add>Add</button><ul id=rows></ul>${more}<script>add.onclick = async () => { ${script} }</script>`,
  );

let endpoints = 0;
/** `send` is a script's function that posts to it. */
function endpoint(status, answer = () => "{}", type = "application/json") {
  const state = { bodies: [], path: `/orders-${endpoints++}` };
  state.send = `(() => fetch("${state.path}", { method: "POST", body: "tulips" }))`;
  site.route(state.path, async (request, response) => {
    state.bodies.push(await bodyOf(request));
    const body = await answer(state.bodies.length);
    response.writeHead(status, { "content-type": type }).end(body);
  });
  return state;
}

const listeners = new Map();
const sockets = new WebSocketServer({ server: site.server }).on("connection", (socket, { url }) =>
  socket.on("message", (data) => listeners.get(url)(socket, String(data))),
);
afterAll(() => sockets.close());
function socketPage(hear, script, more = "") {
  const path = `/socket-${listeners.size}`;
  listeners.set(path, hear);
  return orders(script, `<script>line = new WebSocket("ws://${site.host}${path}"); ${more}</script>`);
}

async function live(url, onTestFinished) {
  const { session_id } = await api.ok("/open", { url });
  onTestFinished(() => api.ok(`/sessions/${session_id}`, undefined, { method: "DELETE" }));
  return (request) => api.ok("/act", { session_id, ...request });
}

describe.concurrent("a save that is put off", () => {
  test.for([
    ["a timer", (send) => `setTimeout(${send}, 12_000)`],
    ["a scheduler's task", (send) => `scheduler.postTask(${send}, { delay: 1900 })`],
    [
      "a debounce that reads the clock",
      (send) =>
        `const due = Date.now() + 1900; (function wait() { Date.now() < due ? setTimeout(wait, due - Date.now()) : ${send}() })()`,
    ],
    [
      "an older loop",
      () => "window.dirty = true",
      (send) => `setInterval(() => { if (window.dirty) ${send}(), (dirty = false) }, 4000)`,
    ],
  ])("by %s is sent once, and decides", async ([, putOff, atLoad], { expect }) => {
    const to = endpoint(500);
    const url = orders(`${ADD} ${putOff(to.send)}`, atLoad && `<script>${atLoad(to.send)}</script>`);
    const answer = await api.ok("/verify", { url, ...adding, timeoutSec: 10 });
    expect([answer.verdict, answer.requests[0]?.status, to.bodies]).toEqual(["uncertain", 500, ["tulips"]]);
  });

  test("is sent before a sequence leaves or closes the page", async ({ expect }) => {
    const to = endpoint(200);
    const steps = [click("#add"), { action: "reload" }, click("#add")];
    await api.ok("/sequence", { url: orders(`${ADD} setTimeout(${to.send}, 9000)`), steps });
    expect(to.bodies).toHaveLength(2);
  });

  test("past the timeout is not sent early on a live page, and is no pass", async ({ expect, onTestFinished }) => {
    const to = endpoint(200);
    const act = await live(orders(`${ADD} rows.after("Order saved"); setTimeout(${to.send}, 25_000)`), onTestFinished);
    const answer = await act({ ...adding, timeoutSec: 1 });
    expect([answer.verdict, answer.problems[0].rule, to.bodies]).toEqual(["uncertain", "still-waiting", []]);
  });

  test("is not suspected of a toast, which the verdict still sees", async ({ expect }) => {
    const url = orders(`${ADD} setTimeout(() => rows.remove(), 4000)`);
    const answer = await api.ok("/verify", { url, ...adding, expect: [{ type: "element", selector: "li" }] });
    expect([answer.verdict, answer.basis]).toEqual(["pass", "screen"]);
  });
});

describe.concurrent("an answer that no decoder can read", () => {
  test.for([
    ["is accepted where the page draws the result in answer", (send) => `await ${send}(); ${ADD}`, "accepted"],
    ["proves nothing of what was drawn ahead of it", (send) => `${ADD} await ${send}()`, "unknown"],
  ])("%s", async ([, script, state], { expect }) => {
    const to = endpoint(200, () => "<html><h1>Welcome</h1></html>", "text/html");
    const answer = await api.ok("/verify", { url: orders(script(to.send)), ...adding });
    expect([answer.verdict === "pass", answer.requests[0].state]).toEqual([state === "accepted", state]);
  });

  test("is not accepted by a success message that setup left on the page", async ({ expect }) => {
    const [first, to] = [endpoint(200), endpoint(200, () => "<html><h1>Welcome</h1></html>", "text/html")];
    const draft = `<button id=draft>Draft</button><p id=out role=status></p>
      <script>draft.onclick = async () => { await ${first.send}(); out.textContent = "Draft saved" }</script>`;
    const url = orders(`${ADD} await ${to.send}()`, draft);
    const answer = await api.ok("/verify", { url, setup: [click("#draft")], ...adding });
    expect([answer.verdict, answer.outcome]).toEqual(["uncertain", "unknown"]);
    expect(answer.summary).not.toContain("Draft saved");
  });
});

describe.concurrent("a write that fails as a page loads in setup", () => {
  const signIn = { action: "click", selector: "a" };
  function withDashboard() {
    const [widget, to] = [endpoint(500), endpoint(200)];
    const shop = orders(`await ${to.send}(); ${ADD}`);
    const dashboard = orders(`await ${to.send}(); ${ADD}`, `<script>${widget.send}()</script>`);
    return { url: site.page(`<a href="${dashboard}">Sign in</a>`), leave: { action: "navigate", url: shop } };
  }

  test("does not count where a later step of setup has left that page", async ({ expect }) => {
    const { url, leave } = withDashboard();
    expect((await api.ok("/verify", { url, setup: [signIn, leave], ...adding })).verdict).toBe("pass");
  });

  test("counts on the page of the steps", async ({ expect }) => {
    const { problems } = await api.ok("/verify", { url: withDashboard().url, setup: [signIn], ...adding });
    expect(problems.map(({ rule }) => rule)).toEqual(["failed-write"]);
  });

  test("differs from setup's own write, which counts on any page", async ({ expect }) => {
    const { leave } = withDashboard();
    const url = orders(`await ${endpoint(500).send}()`);
    const { problems } = await api.ok("/verify", { url, setup: [click("#add"), leave], ...adding });
    expect(problems.map(({ rule }) => rule)).toEqual(["failed-write"]);
  });
});

describe.concurrent("a message on a socket", () => {
  const SEND = `line.send('{"id":3,"op":"order"}');`;
  test.for([
    ["is accepted by the frame with its id", '{"id":3,"result":"ok"}', ADD, "accepted"],
    ["is refused by that frame", '{"id":3,"error":"Sold out"}', ADD, "refused"],
    ["is accepted by what the page draws in answer", "r:3", `line.onmessage = () => { ${ADD} }`, "accepted"],
    ["is not answered by any frame", "r:3", ADD, "unknown"],
    [
      "is not answered by drawing the list again",
      "r:3",
      `${ADD} line.onmessage = () => { rows.innerHTML += "" }`,
      "unknown",
    ],
  ])("%s", async ([, reply, script, state], { expect }) => {
    const url = socketPage((socket) => setTimeout(() => socket.send(reply), 150), SEND + script);
    const answer = await api.ok("/verify", { url, ...adding, timeoutSec: state === "unknown" ? 1.5 : 20 });
    expect([answer.verdict === "pass", answer.requests[0].state]).toEqual([state === "accepted", state]);
  });

  test("is not answered by the bare acknowledgement of the one before it", async ({ expect }) => {
    const hear = (socket, message) => message.includes("Tulips") && socket.send('{"type":"ack"}');
    const url = socketPage(
      hear,
      `for (const item of ["Tulips", "Roses"]) line.send(JSON.stringify({ op: "order", item })); ${ADD}`,
    );
    const { requests } = await api.ok("/verify", { url, ...adding, timeoutSec: 1.5 });
    expect(requests.map(({ state }) => state)).toEqual(["accepted", "unknown"]);
  });

  test("that a closed socket throws away is a failed write", async ({ expect }) => {
    const url = socketPage(() => {}, SEND + ADD, "line.onopen = () => line.close()");
    expect((await api.ok("/verify", { url, ...adding })).summary).toContain("the socket was closed");
  });

  test("that an older timer keeps sending is not the action's", async ({ expect }) => {
    const url = socketPage(
      () => {},
      ADD,
      `line.onopen = () => { const beat = () => line.send('{"op":"still-here","n":' + Date.now() + "}"); beat(); setInterval(beat, 30) }`,
    );
    expect((await api.ok("/verify", { url, ...adding })).verdict).toBe("pass");
  });
});

describe.concurrent("the ledger", () => {
  test("counts a service worker's write, and not its own answer", async ({ expect }) => {
    const to = endpoint(503);
    const script = `addEventListener("activate", (event) => event.waitUntil(clients.claim()));
      addEventListener("fetch", (event) => { if (event.request.method !== "POST") return;
        event.respondWith(Response.json({ queued: true })); event.waitUntil(fetch(event.request)) })`;
    site.route("/queue.js", (_, response) =>
      response.writeHead(200, { "content-type": "text/javascript" }).end(script),
    );
    const register = `<script>navigator.serviceWorker.oncontrollerchange = () => rows.before("Offline ready");
      navigator.serviceWorker.register("/queue.js")</script>`;
    const setup = [{ action: "expect", expect: [text("Offline ready")] }];
    const answer = await api.ok("/verify", { url: orders(`${ADD} await ${to.send}()`, register), setup, ...adding });
    expect([answer.verdict, answer.requests.map(({ status }) => status)]).toEqual(["uncertain", [503]]);
  });

  test.for([
    ["two records", (count) => `{"id":${count}}`, ["repeated-write"]],
    ["the same answer", () => "{}", []],
  ])("tells of one click that posts twice and gets %s", async ([, body, rules], { expect }) => {
    const { send } = endpoint(200, body);
    const { problems } = await api.ok("/verify", {
      url: orders(`await ${send}(); await ${send}(); ${ADD}`),
      ...adding,
    });
    expect(problems.map(({ rule }) => rule)).toEqual(rules);
  });

  test("says that a pass rests on the browser where something was only copied", async ({ expect }) => {
    const answer = await api.ok("/verify", {
      url: orders(`await navigator.clipboard.writeText("Tulips"); ${ADD}`),
      ...adding,
    });
    expect([answer.basis, answer.summary]).toEqual(["browser", expect.stringContaining("only copied")]);
  });

  test("tells once of a write that failed after its call", async ({ expect, onTestFinished }) => {
    const answered = Promise.withResolvers();
    const to = endpoint(500, () => answered.promise);
    const more = `<button id=more onclick="this.after(' Roses')">More</button>`;
    const act = await live(orders(`await ${to.send}(); fetch("/afterwards")`, more), onTestFinished);
    await act({ steps: [click("#add")], timeoutSec: 0.3 });
    const heard = Promise.withResolvers();
    site.route("/afterwards", (_, response) => heard.resolve(response.end()));
    answered.resolve("{}");
    await heard.promise;
    const [next, last] = [
      await act({ steps: [click("#more")], expect: [text("Roses")] }),
      await act({ steps: [click("#more")] }),
    ];
    expect(next).toMatchObject({
      verdict: "pass",
      notes: [{ excuse: "earlier-call" }],
      summary: expect.stringContaining("500"),
    });
    expect(last.notes).toEqual([]);
  });
});

describe.concurrent("a recheck", () => {
  const KEEPS = `const store = (mode) => new Promise((opened) => { const opening = indexedDB.open("cache");
      opening.onupgradeneeded = () => opening.result.createObjectStore("items").put("Ann", "user");
      opening.onsuccess = () => opened(opening.result.transaction("items", mode).objectStore("items")) });
    store().then((items) => (items.getAll().onsuccess = ({ target }) => rows.append(target.result.join(" "))))`;

  test("does not believe what the steps kept in IndexedDB, and has what was there before", async ({ expect }) => {
    const url = orders(
      `${ADD} (await store("readwrite")).put("Tulips", "item"); await ${endpoint(200).send}()`,
      `<script>${KEEPS}</script>`,
    );
    const recheck = { expect: [text("Ann"), text("Tulips")] };
    const answer = await api.ok("/verify", { url, ...adding, recheck, timeoutSec: 1 });
    expect([answer.verdict, answer.recheck.checks.map(({ passed }) => passed)]).toEqual(["fail", [true, false]]);
  });

  test("keeps a new id that leads to the server's data", async ({ expect }) => {
    const to = endpoint(201);
    const url = orders(
      `await ${to.send}(); localStorage.cart = 7; ${ADD}`,
      `<script>if (localStorage.cart) { ${ADD} }</script>`,
    );
    expect((await api.ok("/verify", { url, ...adding, recheck: true })).basis).toBe("reloaded");
  });

  test.for([
    ["another write explains it", [], "uncertain"],
    ["the write that failed carries the typing that it shows", [fill("input", "Tulips")], "pass"],
  ])("where %s", async ([, setup, verdict], { expect }) => {
    const [order, lost] = [endpoint(200), endpoint(504)];
    const script = `await ${order.send}(); await fetch("${lost.path}", { method: "POST", body: field.value }); ${ADD}`;
    const url = site.route(`/list${order.path.slice(1)}`, (_, response) =>
      response
        .writeHead(200, { "content-type": "text/html" })
        .end(`<input id=field><button id=add>Add</button><ul id=rows>${order.bodies.length > 0 ? "<li>Tulips" : ""}</ul>
          <script>add.onclick = async () => { ${script} }</script>`),
    );
    expect((await api.ok("/verify", { url, setup, ...adding, recheck: true })).verdict).toBe(verdict);
  });
});
