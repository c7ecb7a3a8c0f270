// What back ends answer, behind pages that do or do not listen.
import {
  click,
  element,
  isCaught,
  isUncertain,
  neverPasses,
  onClick,
  passes,
  type Reply,
  request,
  type Scenario,
  saveAnswers,
  text,
} from "../scenario.ts";

const at = (path: string, ...replies: Reply[]) => ({ server: { [path]: replies } });
/** Says "Saved" whatever the answer is. */
const trusting = (path = "/api/save", body = {}) =>
  onClick(`await (await post("${path}", ${JSON.stringify(body)})).text(); say("Saved")`);
const MUTATION = { query: "mutation Rename { projectUpdate(id: 7, title: $title) { project { id } } }" };
const RPC = { jsonrpc: "2.0", id: 4, method: "settings.update", params: { locale: "en" } };
const xml = (body: string): Reply => ({ type: "text/xml", html: `<?xml version="1.0"?>${body}` });

export const servers = [
  isUncertain(
    "GraphQL payload lists userErrors",
    trusting("/graphql", MUTATION),
    at("/graphql", {
      json: {
        data: { projectUpdate: { project: null, userErrors: [{ field: ["title"], message: "Title is taken" }] } },
      },
    }),
  ),
  passes(
    "GraphQL payload with empty userErrors",
    trusting("/graphql", MUTATION),
    at("/graphql", {
      json: { data: { projectUpdate: { project: { id: 7 }, userErrors: [] } }, extensions: { cost: { actual: 10 } } },
    }),
  ),
  isUncertain(
    "JSON-RPC batch with one refused write",
    trusting("/rpc", [RPC, { ...RPC, id: 5 }]),
    at("/rpc", {
      json: [
        { jsonrpc: "2.0", id: 4, result: true },
        { jsonrpc: "2.0", id: 5, error: { code: -32602, message: "Bad" } },
      ],
    }),
  ),
  passes(
    "RPC answer with a null error",
    trusting("/rpc", RPC),
    at("/rpc", { json: { id: 4, result: { locale: "en" }, error: null } }),
  ),
  isUncertain(
    "tRPC batch answers 207 with a conflict",
    trusting("/api/trpc/post.update,tag.set?batch=1"),
    at("/api/trpc/post.update,tag.set", {
      status: 207,
      json: [
        { error: { json: { message: "Slug in use", code: -32009, data: { code: "CONFLICT", httpStatus: 409 } } } },
        { result: { data: { json: { count: 2 } } } },
      ],
    }),
  ),
  isUncertain(
    "WordPress ajax reports an expired nonce",
    trusting("/wp-admin/admin-ajax.php", { action: "save_menu" }),
    at("/wp-admin/admin-ajax.php", { type: "text/html", html: '{"success":false,"data":"The link has expired."}' }),
  ),
  passes(
    "WordPress ajax answers a bare 1",
    trusting("/wp-admin/admin-ajax.php", { action: "meta-box-order" }),
    at("/wp-admin/admin-ajax.php", { type: "text/html", html: "1" }),
  ),
  isUncertain(
    "ASP.NET web method wraps its failure in d",
    trusting("/Profile.aspx/Update"),
    at("/Profile.aspx/Update", { json: { d: { Success: false, ErrorMessage: "The record is locked." } } }),
  ),
  passes(
    "ASP.NET result with empty error fields",
    trusting(),
    saveAnswers({ json: { Succeeded: true, HasErrors: false, Errors: [], ErrorCode: 0, ErrorMessage: "" } }),
  ),
  neverPasses(
    "XML-RPC fault under a 200",
    trusting("/xmlrpc.php"),
    at(
      "/xmlrpc.php",
      xml(
        `<methodResponse><fault><value><struct><member><name>faultString</name>
     <value>You are not allowed to edit this post.</value></member></struct></value></fault></methodResponse>`,
      ),
    ),
  ),
  passes(
    "XML answer with an empty errors element",
    trusting("/service/update"),
    at("/service/update", xml(`<response><status>OK</status><errors count="0"/><id>81</id></response>`)),
  ),
  neverPasses(
    "PHP fatal error printed under a 200",
    trusting("/save.php"),
    at("/save.php", {
      type: "text/html",
      html: "<br />\n<b>Fatal error</b>:  Uncaught PDOException: SQLSTATE[23000] in <b>/srv/save.php</b> on line 18",
    }),
  ),
  isUncertain(
    "envelope carries code 500 under a 200",
    trusting(),
    saveAnswers({ json: { code: 500, msg: "操作失败", data: null } }),
  ),
  passes(
    "envelope carries code 20000 for success",
    trusting(),
    saveAnswers({ json: { code: 20000, message: "success", data: { id: 404 } } }),
  ),
  neverPasses("Django redirects the write to its login form", trusting(), {
    server: {
      "/api/save": { redirect: "/accounts/login/?next=/api/save" },
      "/accounts/login/": {
        html: `<title>Log in</title><form method=post><input name=username>
      <input type=password name=password><button>Log in</button></form>`,
      },
    },
  }),
  passes(
    "Laravel 419, fresh token, second try works",
    onClick(`let r = await post();
    if (r.status === 419) { await fetch("/api/csrf-cookie"); r = await post() } if (r.ok) say("Saved")`),
    saveAnswers({ status: 419, json: { message: "CSRF token mismatch." } }, { json: { id: 3 } }),
  ),
  passes("saved record describes a failed build", onClick(`await post(); say("Note saved")`, "", "Save note"), {
    ...saveAnswers({ json: { id: 52, note: "Flaky runner", build: { status: "failed", error: "exit code 1" } } }),
    expect: [text("Note saved"), request("/api/save", { method: "POST" })],
  }),
  neverPasses(
    "accepted job ends as failed",
    onClick(
      `await post("/api/exports"); say("Export started");
    await sleep(200); await fetch("/api/exports/9"); await sleep(200); await fetch("/api/exports/9");
    add("<p role=status>Export failed: storage is full</p>")`,
      "",
      "Export",
    ),
    {
      server: {
        "/api/exports": { status: 202, json: { id: 9 } },
        "/api/exports/9": [{ json: { state: "running" } }, { json: { state: "failed", error: "Storage is full" } }],
      },
      expect: [request("/api/exports", { method: "POST" })],
    },
  ),
  passes(
    "slug lookup gives 404 before the create",
    onClick(
      `if ((await fetch("/api/pages/pricing")).status !== 404)
    return; if ((await post("/api/pages", { slug: "pricing" })).ok) say("Page created")`,
      "",
      "Create page",
    ),
    {
      server: {
        "/api/pages/pricing": { status: 404, json: { detail: "Not found." } },
        "/api/pages": { status: 201, json: { slug: "pricing" } },
      },
      expect: [text("Page created")],
    },
  ),
  passes(
    "DELETE answers 204 and the row goes",
    onClick(
      `await fetch("/api/keys/2", { method: "DELETE" });
    row.remove()`,
      "<ul><li>Production key<li id=row>Staging key</ul>",
      "Revoke",
    ),
    {
      ...at("/api/keys/2", { status: 204 }),
      expect: [text("Staging key", { not: true })],
    },
  ),
  passes(
    "telemetry is throttled beside a good save",
    onClick(`await post(); say("Saved");
    post("/api/telemetry/batch", { events: [{ name: "save_clicked" }] })`),
    at("/api/telemetry/batch", { status: 429, json: { error: "Too many requests" } }),
  ),
  neverPasses(
    "channel reply refuses the sent message",
    onClick(
      `add("<p class=bubble>Standup at ten</p>");
    ws.send(JSON.stringify({ topic: "room:1", event: "new_msg", ref: "2", payload: { body: "Standup at ten" } }))`,
      `<script>const ws = new WebSocket("ws://" + location.host + "/socket")</script>`,
      "Send",
    ),
    {
      socket: {
        ms: 150,
        json: { event: "phx_reply", ref: "2", payload: { status: "error", response: "unauthorized" } },
      },
      setup: [{ action: "wait", ms: 300 }],
      steps: [click("#go")],
      expect: [element(".bubble")],
    },
  ),
  isCaught(
    "XHR PATCH is refused with a problem document",
    onClick(
      `const x = new XMLHttpRequest();
    x.open("PATCH", "/api/orders/5"); x.send("{}"); say("Order 5: shipped")`,
      "",
      "Ship",
    ),
    "request_failed",
    at("/api/orders/5", { status: 412, type: "application/problem+json", html: '{"title":"Stale version"}' }),
  ),
  passes(
    "bulk write reports no failed items",
    trusting("/api/_bulk"),
    at("/api/_bulk", {
      json: {
        took: 12,
        errors: false,
        failed: 0,
        failures: [],
        items: [{ index: { status: 201, result: "created" } }],
      },
    }),
  ),
  isUncertain(
    "first of two writes to one path is refused",
    onClick(`await post("/api/save", { field: "email" });
    await post("/api/save", { field: "timezone" }); say("Saved")`),
    saveAnswers({ status: 422, json: { errors: { email: ["has already been taken"] } } }, { json: { ok: true } }),
  ),
  passes(
    "socket acknowledges the edit",
    onClick(
      `ws.onmessage = () => say("Saved"); ws.send('{"op":"edit"}')`,
      `<script>const ws = new WebSocket("ws://" + location.host + "/live")</script>`,
    ),
    {
      socket: { ms: 500, json: { type: "ack", rev: 12, error: null } },
      setup: [{ action: "wait", ms: 300 }],
    },
  ),
] satisfies Scenario[];
