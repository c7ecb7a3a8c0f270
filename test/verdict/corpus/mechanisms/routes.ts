// Navigation.
import {
  CONTENT,
  click,
  element,
  fails,
  fill,
  isCaught,
  neverPasses,
  onClick,
  passes,
  request,
  type Scenario,
  text,
  url,
} from "../scenario.ts";

const pageOf = (heading: string, more = "") => ({
  html: `<title>${heading}</title><h1>${heading}</h1>${more}${CONTENT}`,
});
const form = (attributes = "") =>
  `<h1>Address</h1><form method=post action=/submit ${attributes}><input name=city value=Lyon><button id=go>Send</button></form>`;
const SIGN_IN = `<h1>Sign in to continue</h1><form method=post action=/session>
  <label>Email <input type=email name=email></label><label>Password <input type=password name=password></label><button>Sign in</button></form>`;
const SERVER_ERROR = { status: 500, html: `<h1>Internal Server Error</h1>` };
const NEW_TAB = `<h1>Invoices</h1><a id=go href=/invoices/42 target=_blank rel=noopener>Open the invoice</a>`;
const DOWNLOAD = `<h1>Reports</h1><a id=go href=/files/report.bin onclick="say('Your download has started')">Download</a><div id=out></div>`;

export const routes = [
  passes("a post that ends on a receipt after two redirects", form(), {
    server: {
      "/submit": { redirect: "/processing" },
      "/processing": { redirect: "/receipt?id=9", ms: 500 },
      "/receipt": pageOf("Receipt"),
    },
    expect: [url("/receipt"), text("Receipt")],
  }),
  fails("the wanted path appears only in the query of a sign-in page", form(), {
    server: { "/submit": { redirect: "/login?next=/receipt" }, "/login": { html: SIGN_IN } },
    expect: [url("/receipt")],
  }),
  neverPasses("the right address with a server error on it", form(), {
    server: { "/submit": { redirect: "/receipt" }, "/receipt": SERVER_ERROR },
    expect: [url("/receipt")],
  }),
  neverPasses(
    "the right address with a sign-in form in place of the page",
    `<h1>Home</h1><a id=go href=/billing>Billing</a>`,
    { server: { "/billing": { html: SIGN_IN } }, expect: [url("/billing")] },
  ),
  neverPasses(
    "a route pushed and then taken back by a guard",
    onClick(
      `history.pushState({}, "", "/admin"); say("Opening");
      const rights = await (await fetch("/api/rights")).json(); if (!rights.admin) { history.replaceState({}, "", "/"); say("Home") }`,
      "",
      "Admin",
    ),
    { server: { "/api/rights": { ms: 1100, json: { admin: false } } }, expect: [url("/admin")] },
  ),
  neverPasses(
    "a pushed route whose script is missing",
    onClick(
      `history.pushState({}, "", "/reports"); say(""); (await import("/chunks/reports.js")).show()`,
      "",
      "Reports",
    ),
    { expect: [url("/reports")] },
  ),
  passes(
    "a route taken over by the navigation API",
    `<h1 id=heading>Home</h1><a id=go href=/reports>Open</a><script>navigation.onnavigate = (event) => event.intercept({
      async handler() { await fetch("/api/reports"); heading.textContent = "Monthly reports" } })</script>`,
    { server: { "/api/reports": { ms: 700 } }, expect: [url("/reports"), text("Monthly reports")] },
  ),
  passes("a holding page that refreshes itself to the result", form(), {
    server: {
      "/submit": { html: `<meta http-equiv=refresh content="1;url=/receipt"><p>One moment</p>` },
      "/receipt": pageOf("Receipt"),
    },
    expect: [url("/receipt")],
  }),
  neverPasses(
    "a page that bounces to sign-in once its session check answers",
    `<h1>Home</h1><a id=go href=/dashboard>Open</a>`,
    {
      server: {
        "/dashboard": pageOf(
          "Dashboard",
          `<script>fetch("/api/me").then((answer) => answer.ok || location.replace("/login"))</script>`,
        ),
        "/api/me": { status: 401, ms: 900 },
        "/login": { html: SIGN_IN },
      },
      expect: [text("Dashboard")],
    },
  ),

  passes(
    "a hash route with a query inside it",
    `<h1>Mail</h1><a id=go href="#/inbox?page=2">Older</a><div id=out>Page 1</div><script>onhashchange = () => say("Page 2")</script>`,
    { expect: [url("/#/inbox?page=2"), text("Page 2")] },
  ),
  fails(
    "a fragment that only begins like the wanted one",
    `<h1>Setup</h1><a id=go href="#step-10">Next</a><div id=out></div><script>onhashchange = () => say("Last step")</script>`,
    { expect: [url("/#step-1")] },
  ),
  passes(
    "going back to the list from a page opened in setup",
    `<h1>All orders</h1><a id=go href=/orders/3>Third order</a>${CONTENT}`,
    {
      server: { "/orders/3": pageOf("Order 3") },
      setup: [click("#go")],
      steps: [{ action: "back" }],
      expect: [url("/"), text("All orders")],
    },
  ),
  neverPasses(
    "a value that does not survive a reload",
    `<h1>Profile</h1><input id=city value=Lyon autocomplete=off><button id=go onclick="post().then(() => say('Saved'))">Save</button><div id=out></div>`,
    {
      steps: [fill("#city", "Porto"), click("#go"), { action: "reload" }],
      expect: [element("#city", { value: "Porto" })],
    },
  ),
  passes(
    "leaving a page that warns on unload and has a poll in flight",
    `<h1>Editor</h1><a id=go href=/documents>Leave</a><script>onbeforeunload = (event) => event.preventDefault();
     (async () => { for (;;) await fetch("/api/changes").catch(() => sleep(500)) })()</script>`,
    { server: { "/api/changes": { ms: 1900 }, "/documents": pageOf("Documents") }, expect: [url("/documents")] },
  ),

  passes("a slow page in a new tab with no opener", NEW_TAB, {
    server: { "/invoices/42": { ...pageOf("Invoice 42"), ms: 900 } },
    expect: [url("/invoices/*"), text("Invoice 42")],
  }),
  neverPasses("a new tab that opens on a 404", NEW_TAB, {
    server: { "/invoices/42": { status: 404, html: `<h1>Nothing here</h1>${CONTENT}` } },
    expect: [url("/invoices/42")],
  }),
  passes(
    "a popup that reports to its opener and closes itself",
    onClick(
      `onmessage = () => say("Calendar connected"); window.open("/connect", "connect", "width=400,height=400")`,
      "",
      "Connect",
    ),
    {
      server: {
        "/connect": {
          html: `<p>One moment</p><script>post("/api/connect").then(async () => { await sleep(400); opener.postMessage("ok", "*"); close() })</script>`,
        },
      },
      expect: [text("Calendar connected")],
    },
  ),

  passes("a link that turns into a download", DOWNLOAD, {
    server: { "/files/report.bin": { type: "application/octet-stream", html: "month,total\n1,40\n" } },
    expect: [request("/files/report.bin"), text("Your download has started")],
  }),
  neverPasses(
    "a download link that answers 500",
    `<a id=go href=/api/save download onclick="say('Saved')">Export</a><div id=out></div>`,
    { server: { "/api/save": { status: 500 } }, expect: [text("Saved")] },
  ),
  neverPasses(
    "an export that saves the server's error as the file",
    onClick(
      `const link = document.createElement("a"); link.href = URL.createObjectURL(await (await fetch("/api/export")).blob());
      link.download = "report.csv"; link.click(); say("Export downloaded")`,
      "",
      "Export",
    ),
    {
      server: { "/api/export": { status: 500, json: { error: "Export failed" } } },
      expect: [text("Export downloaded")],
    },
  ),
  passes("a form answered with 204, so the page stays", `${form(`onsubmit="say('Saved')"`)}<div id=out></div>`, {
    server: { "/submit": { status: 204 } },
    expect: [text("Saved"), request("/submit", { method: "POST" })],
  }),

  passes(
    "a form that posts and redirects inside a frame",
    `<h1>Checkout</h1><iframe src=/address width=600 height=400></iframe>`,
    {
      server: {
        "/address": { html: form() },
        "/submit": { redirect: "/stored" },
        "/stored": { html: `<h2>Saved</h2>` },
      },
    },
  ),
  neverPasses(
    "a form posted into a hidden frame that gets a 500",
    `${form(`target=sink onsubmit="say('Saved')"`)}<div id=out></div><iframe name=sink hidden></iframe>`,
    { server: { "/submit": { ...SERVER_ERROR, ms: 400 } } },
  ),

  neverPasses(
    "a write redirected to the sign-in page, which answers 200",
    onClick(`if ((await post()).ok) say("Saved")`),
    { server: { "/api/save": { redirect: "/login" }, "/login": { html: SIGN_IN } } },
  ),
  passes(
    "an expired session renewed without a word",
    onClick(
      `let answer = await post(); if (answer.status === 401) { await post("/api/session/renew"); answer = await post() } if (answer.ok) say("Saved")`,
    ),
    {
      server: {
        "/api/save": [{ status: 401, json: { error: "Session expired" } }, { status: 200 }],
        "/api/session/renew": { ms: 300 },
      },
    },
  ),
  passes(
    "signing out ends on the sign-in page that was expected",
    `<h1>Account</h1><form method=post action=/logout><button id=go>Sign out</button></form>`,
    {
      server: { "/logout": { redirect: "/login" }, "/login": { html: SIGN_IN } },
      expect: [url("/login"), text("Sign in to continue")],
    },
  ),
  isCaught("a form that lands on a gateway error", form(), "http_error", {
    server: { "/submit": { status: 502, html: `<h1>Bad Gateway</h1>`, ms: 300 } },
    next: "escalate",
  }),
] satisfies Scenario[];
