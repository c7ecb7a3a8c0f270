import { expect, test } from "vitest";
import { endingOf, operationOf } from "../../lib/protocols/index.ts";
import { describeEnding } from "./replay.ts";

const FORM = { "content-type": "application/x-www-form-urlencoded" };
const bytesOf = (body) =>
  Buffer.from(typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body));
const request = ({ method = "POST", path = "/items", headers = {}, body = "", isNavigation = false } = {}) => ({
  method,
  url: `https://shop.test${path}`,
  headers,
  body: bytesOf(body),
  isNavigation,
});
const answered = (body, { status = 200, type, headers, ...sent } = {}) =>
  describeEnding(
    endingOf(request(sent), {
      status,
      headers: { ...(type && { "content-type": type }), ...headers },
      body: bytesOf(body),
    }),
  );
const RUN = { id: 7, name: "Import", state: "failed", error: "Timed out", tries: 2, owner: "kim" };

test.each([
  [{ errors: [{ message: "Denied" }] }, "refused: Denied"],
  [{ errors: { name: ["is taken"], age: ["is too low"] } }, "refused: name: is taken; age: is too low"],
  [{ success: false, message: "No stock" }, "refused: No stock"],
  [{ error: '<p class="alert"><img src=x> It&#039;s taken</p>' }, "refused: It's taken"],
  [{ success: false, message: '<a class="hide"></a>' }, "refused: success: false"],
  [{ error: "Expected <string>" }, "refused: Expected <string>"],
  [{ error: "E42", message: "No stock" }, "refused: No stock"],
  [{ status: "error" }, "refused: status: error"],
  [{ code: 409, msg: "Taken" }, "refused: Taken"],
  [{ code: 500, msg: "Disk full" }, "failed: Disk full"],
  [{ data: { pay: { __typename: "CardError", message: "Expired" } } }, "refused: Expired"],
  [{ d: { Success: false, ErrorMessage: "Locked" } }, "refused: Locked"],
  [{ payment: { id: 7, failure_message: "Declined" } }, "refused: Declined"],
  [{ errcode: 40001, errmsg: "Bad token" }, "refused: Bad token"],
  [{ data: { update_users: { affected_rows: 0 } } }, "refused: affected_rows: 0"],
  [{ message: "Something went wrong" }, "refused: Something went wrong"],
  [{ redirect: "/user/login" }, "refused: Redirected to /user/login"],
  [[{ result: {} }, { error: { message: "Locked" } }], "failed: Locked"],
  [{ html: "<form><p>Too long</p></form>" }, "unreadable"],
  [false, "unreadable"],
  [{ message: "Permission denied" }, "unreadable"],
  [{ arguments: {}, result: "invalid or corrupt torrent file" }, "unreadable"],
  [{ arguments: {}, result: "success" }, "accepted"],
  [{ id: 7, status: "expired" }, "accepted"],
  [{ errors: [], error: null, ok: true }, "accepted"],
  [{ errors: { name: [] }, error_code: 0 }, "accepted"],
  [{ errcode: 0, errmsg: "ok" }, "accepted"],
  [{ data: { code: 404, type: "error" } }, "accepted"],
  [{ alert: { type: "error", code: 500 } }, "accepted"],
  [{ matchedCount: 1, modifiedCount: 0 }, "accepted"],
  [{ id: 7, message: "Something went wrong" }, "accepted"],
  [{ id: 1, lastRun: { status: "failed" } }, "accepted"],
  [{ redirect: "/items/4" }, "accepted"],
  [[RUN, RUN], "accepted"],
])("a write's 200 with %j is %s", (body, ending) => {
  expect(answered(body)).toBe(ending);
});

test.each([
  ["", "text/html", "accepted"],
  ["OK", "text/html", "accepted"],
  ["Item 4 added", "text/plain", "accepted"],
  ["ERROR: no such row", "text/plain", "refused: ERROR: no such row"],
  ["Something went wrong", "text/plain", "refused: Something went wrong"],
  ["Error report sent", "text/plain", "unreadable"],
  ["Permission denied", "text/plain", "unreadable"],
  ["<br />\n<b>Fatal error</b>:  Out of memory", "text/html", "failed: Fatal error : Out of memory"],
  ["<response><error>No stock</error></response>", "text/xml", "refused: No stock"],
  ["<li>A comment on Fatal error: what now?</li>", "text/html", "unreadable"],
  ["<!doctype html><title>Saved</title>", "text/html", "unreadable"],
  ['$("#form").html("Too long")', "text/javascript", "unreadable"],
  [new Uint8Array([8, 1, 200]), "application/octet-stream", "unreadable"],
  [new Uint8Array([8, 1, 200]), undefined, "unreadable"],
  ['{"id": 4, "err', "application/json", "unreadable"],
  ['\ufeff{"error":"No stock"}', "text/html", "refused: No stock"],
  [')]}\'\n{"error":"No stock"}', "application/json", "refused: No stock"],
  ['{"done":1}\n{"error":"Disk full"}\n{"done":2}\n', "application/x-ndjson", "failed: Disk full"],
  ['{"done":1}\n{"done":2}\n', "application/x-ndjson", "accepted"],
  ["event: error\ndata: Overloaded\n\n", "text/event-stream", "failed: Overloaded"],
])("a write's 200 with %j as %s is %s", (body, type, ending) => {
  expect(answered(body, { type })).toBe(ending);
});

test("a status of failure decides, whatever the body says", () => {
  expect(answered({ ok: true }, { status: 503 })).toBe("failed");
  expect(answered({ title: ["is taken"] }, { status: 422 })).toBe("refused: title: is taken");
  expect(answered("<title>403 Forbidden</title><script>key = 1</script>", { status: 403, type: "text/html" })).toBe(
    "refused: 403 Forbidden",
  );
});

test("a body that could not be read accepts nothing, unless the status does", () => {
  const states = [200, 201, 204].map((status) => endingOf(request(), { status, headers: {} }).state);
  expect(states).toEqual(["unreadable", "accepted", "accepted"]);
});

test("what the request asked for is no failure", () => {
  expect(answered({ id: 7, status: "rejected" }, { path: "/claims/7/reject" })).toBe("accepted");
  expect(answered({ id: 7, status: "rejected" }, { path: "/claims/7/submit" })).toBe("refused: status: rejected");
  expect(answered(RUN, { body: { state: "failed", error: "Timed out" } })).toBe("accepted");
  expect(answered({ message: "Something went wrong" }, { body: { text: "Something went wrong" } })).toBe("accepted");
});

test("records in answer to as many that were sent are their results", () => {
  expect(answered([RUN], { body: { runs: [{ name: "Import" }] } })).toBe("refused: Timed out");
});

test("only the top of a read's answer can report a failure", () => {
  expect(answered({ data: { error: "Timed out" } }, { method: "GET" })).toBe("accepted");
  expect(answered({ error: "Timed out" }, { method: "GET" })).toBe("refused: Timed out");
  expect(answered({ error: "Fehler" }, { method: "GET", path: "/de.json" })).toBe("accepted");
});

test("what the server said is one short line, without tokens", () => {
  const said = answered({ error: `Bad\n\x1b[31mkey sk4f9a8c7d6e5b4a3f2e1d0c9b8a ${"so ".repeat(400)}` }).slice(
    "refused: ".length,
  );
  expect(said).toMatch(/^Bad \[31mkey \[hidden\] so so/);
  expect(said).toHaveLength(500);
});

test.each([
  [302, "/items", "/items/4", "accepted"],
  [302, "/items", "/users/sign_in?next=/items", "refused"],
  [302, "/items", "/items?error=taken", "refused"],
  [303, "/items", "/access-denied", "refused"],
  [302, "/login", "/login", "refused"],
  [302, "/login", "/login/second-factor", "unreadable"],
  [302, "/logout", "/login", "accepted"],
  [302, "/wiki.php?do=logout", "/login", "accepted"],
  [301, "/items", "/items/", "unreadable"],
  [307, "/items", "/v2/items", "handshake"],
  [307, "/items", "/login", "refused"],
])("a form's %i from %s to %s is %s", (status, path, to, state) => {
  const form = request({ path, headers: FORM, isNavigation: true });
  expect(endingOf(form, { status, headers: {}, redirectedTo: `https://shop.test${to}` }).state).toBe(state);
});

const graphql = (query, more) => ({ body: { query, ...more } });

test.each([
  [{ method: "GET" }, undefined, true],
  [{ path: "/search", body: { query: "shoes" } }, undefined, false],
  [{ path: "/admin-ajax.php?action=save_post" }, "save_post", false],
  [{ path: "/index.php?route=/table/replace" }, "/table/replace", false],
  [{ path: "/rpc", body: { method: "torrent-stop", arguments: {} } }, "torrent-stop", false],
  [{ headers: FORM, body: "action=Call+the+plumber" }, undefined, false],
  [{ headers: FORM, body: "_method=delete" }, "DELETE", false],
  [{ method: "GET", path: "/items/4?_method=DELETE" }, "DELETE", false],
  [{ method: "DELETE", path: "/items/4?_method=GET" }, "GET", false],
  [{ headers: { "x-http-method-override": "GET" } }, "GET", true],
  [{ path: "/items/_search" }, undefined, true],
  [graphql("{ me { id } }"), "me", true],
  [graphql('# mutation Old { a }\nquery Find($a: In = { b: "}" }) { find(text: "mutation { a }") }'), "Find", true],
  [graphql('query Find { find(text: """ " } mutation { \\""" """) }'), "Find", true],
  [graphql("fragment F on Item { id } mutation Add { add { ...F } }"), "Add", false],
  [graphql('query A { a(text: "\\\\") } mutation B { b }'), "A", false],
  [graphql('query A { a(text: "") } mutation B { b }'), "A", false],
  [graphql("query A { a } # \\\nmutation B { b }"), "A", false],
  [graphql("query A { a } mutation B { b }", { operationName: "B" }), "B", false],
  [graphql("query A { a } mutation B { b }", { operationName: "A" }), "A", true],
  [graphql("{ me }", { title: "A query to save" }), undefined, false],
  [graphql('{"match_all":{}}'), undefined, false],
  [{ body: [{ query: "{ me }" }, { query: "mutation { add }" }] }, "add", false],
  [{ body: [{ query: "{ me }" }, { add: 4 }] }, undefined, false],
  [{ body: { operationName: "Me", extensions: { persistedQuery: { sha256Hash: "ab" } } } }, "Me", false],
  [{ method: "GET", path: "/graphql?query=mutation{add}" }, "add", false],
])("%j is named %s, and a read: %s", (sent, name, isRead) => {
  const operation = operationOf(request(sent));
  expect([operation.name, operation.isRead]).toEqual([name, isRead]);
});

// Neither can be had from a registry that we use. The shapes follow Livewire's source and Elasticsearch's clients.
test("Livewire's errors, redirects and markup are read from its components", () => {
  const snapshot = (errors) => JSON.stringify({ data: {}, memo: { errors } });
  const livewire = (errors, effects, calls = [{ method: "save", params: [] }], before = []) =>
    answered(
      { components: [{ snapshot: snapshot(errors), effects }], assets: [] },
      { body: { components: [{ snapshot: snapshot(before), updates: {}, calls }] } },
    );
  const errors = { title: ["Too long"] };
  expect(livewire([], { returns: [null], html: "<li>Milk</li>" })).toBe("accepted");
  expect(livewire(errors, {})).toBe("refused: title: Too long");
  expect(livewire(errors, {}, [], errors)).toBe("accepted");
  expect(livewire([], { redirect: "/login" })).toBe("refused: Redirected to /login");
  expect(livewire([], { dispatches: [{ name: "notify", params: { type: "error", message: "No stock" } }] })).toBe(
    "refused: No stock",
  );
  expect(livewire([], { html: '<p class="alert">No stock</p>' })).toBe("unreadable");
});

test("Elasticsearch's bulk answer is read item by item", () => {
  const [created, conflict] = [
    { index: { status: 201 } },
    { create: { status: 409, error: { type: "version_conflict_engine_exception", reason: "It exists" } } },
  ];
  const lists = [[created], [conflict], [created, conflict]];
  expect(lists.map((items) => answered({ took: 3, errors: items.includes(conflict), items }))).toEqual([
    "accepted",
    "refused: It exists",
    "failed: It exists",
  ]);
});
