// Navigations, forms that post, and actions in several stages.
import {
  CONTENT,
  click,
  element,
  fails,
  fill,
  isCaught,
  isUncertain,
  neverPasses,
  onClick,
  passes,
  press,
  request,
  type Scenario,
  saveAnswers,
  text,
  url,
} from "../scenario.ts";

const form = (action: string, fields = "<input id=field name=title value=Roadmap>") =>
  `<h1>Edit</h1><form method=post action="${action}">${fields}<button id=go>Submit</button></form>`;
const LOGIN = `<label>Email <input name=email value=user@example.test></label>
  <label>Password <input type=password name=password value=example></label>`;
const lands = (path: string, html: string, status = 200) => ({
  server: { "/submit": { redirect: path }, [path.replace(/\?.*/, "")]: { html, status } },
});
const AUTOSAVE = `<h1>Notes</h1><textarea id=note></textarea><div id=out>All changes saved</div><script>let timer;
  note.oninput = () => { say("Saving…"); clearTimeout(timer);
  timer = setTimeout(async () => { await post(); say("All changes saved") }, 600) }</script>`;
const typing = { steps: [fill("#note", "Agenda")], expect: [text("All changes saved")] };
const CART = onClick(
  `count.textContent = "1"; const cart = await (await post("/cart/add")).json();
  count.textContent = cart.item_count`,
  "<p>Cart: <b id=count>0</b></p>",
  "Add to cart",
);
const inCart = [element("#count", { text: "1" })];
const DELETE = onClick(
  `if (!confirm("Delete this draft?")) return; await post("/api/delete"); row.remove()`,
  "<p id=row>Spring newsletter</p>",
  "Delete",
);
const RENAME = `<h1>Board</h1><input id=field><p id=label></p><script>fetch("/api/board").then((r) => r.json())
  .then((b) => label.textContent = b.title); field.onkeydown = async (e) => { if (e.key !== "Enter") return;
  label.textContent = field.value; await post() }</script>`;
const renamed = {
  expect: [text("Launch", { within: "#label" })],
  steps: [
    fill("#field", "Launch"),
    press("Enter", "#field"),
    { action: "wait", ms: 300 },
    { action: "reload" },
  ] satisfies Scenario["steps"],
};
const retitled = { steps: [fill("#field", "Launch plan"), click("#go")], expect: [text("Launch plan")] };

export const flows = [
  passes("Rails redirects to the new record", form("/submit"), {
    expect: [url("/articles/*")],
    ...lands("/articles/14", `<p id=notice style="color:green">Article was successfully created.</p>${CONTENT}`),
  }),
  neverPasses("redirect to the list carries a refusal", form("/submit"), {
    expect: [url("/articles")],
    ...lands("/articles", `<p class="flash alert">You are not authorized to perform this action.</p>${CONTENT}`),
  }),
  neverPasses("Django admin redraws the form with errors", form("/admin/book/add/"), {
    server: {
      "/admin/book/add/": {
        html: `<p class=errornote>Please correct the error below.</p><ul class=errorlist>
      <li>Book with this Title already exists.</ul>${form("/admin/book/add/")}`,
      },
    },
    expect: [request("/admin/book/add/", { method: "POST" })],
  }),
  neverPasses("a form comes back still filled in, under a preview of its text", form("/submit"), {
    ...retitled,
    server: { "/submit": { html: `<h2>Launch plan</h2>${CONTENT}${form("/submit", "<input value='Launch plan'>")}` } },
  }),
  passes("a form comes back empty, under the text that it saved", form("/submit"), {
    ...retitled,
    server: { "/submit": { html: `<h2>Launch plan</h2>${CONTENT}${form("/submit", "<input>")}` } },
  }),
  passes("WordPress settings come back with a plugin notice", form("/submit"), {
    expect: [text("Settings saved")],
    ...lands(
      "/wp-admin/options.php?settings-updated=true",
      `<div id=setting-error-settings_updated
      class="notice notice-success settings-error"><p><strong>Settings saved.</strong></p></div>
      <div class="notice notice-warning"><p>A new version is available. Please update now.</p></div>${CONTENT}`,
    ),
  }),
  neverPasses("login lands on a second factor", form("/submit", LOGIN), {
    ...lands(
      "/session/check",
      `<h1>Check your phone</h1><label>Enter the 6-digit code we sent you
      <input autocomplete=one-time-code inputmode=numeric></label><button>Verify</button>`,
    ),
    expect: [element("input[type=password]", { not: true })],
  }),
  passes("login lands on security settings", form("/submit", LOGIN), {
    expect: [url("/account/security")],
    ...lands(
      "/account/security",
      `<h1>Security</h1><a href=/logout>Sign out</a><p>Two-factor authentication is off.
      </p><h2>Change password</h2><label>New password <input type=password autocomplete=new-password></label>`,
    ),
  }),
  passes("logout lands on the login form", form("/submit", "<p>End this session?</p>"), {
    expect: [url("/login")],
    ...lands("/login", `<p role=status>You have been signed out.</p><h1>Sign in</h1><form>${LOGIN}</form>`),
  }),
  neverPasses("wildcard also matches the login return address", form("/submit"), {
    expect: [url("*dashboard*")],
    ...lands("/Account/Login?ReturnUrl=%2Fdashboard", `<h1>Log in</h1><form>${LOGIN}<button>Log in</button></form>`),
  }),
  isCaught("Laravel page expired", form("/profile"), "http_error", {
    server: { "/profile": { status: 419, html: "<title>Page Expired</title><p>419 | PAGE EXPIRED</p>" } },
  }),
  neverPasses(
    "client route changes and the app goes blank",
    `<div id=root><a id=go href=/reports>Reports</a>${CONTENT}
    </div><script>go.onclick = (e) => { e.preventDefault(); history.pushState({}, "", "/reports");
    root.innerHTML = ""; window.report.rows.map(String) }</script>`,
    { expect: [url("/reports")] },
  ),
  neverPasses(
    "client route draws its not found view",
    onClick(
      `history.pushState({}, "", "/invoices/88");
    document.body.innerHTML = "<h1>404</h1><h2>This page could not be found.</h2>"`,
      CONTENT,
      "Open invoice",
    ),
    { expect: [url("/invoices/88")] },
  ),
  passes("article about an error code opens", `<h1>Guides</h1><a id=go href=/guides/502>Read the guide</a>`, {
    server: {
      "/guides/502": {
        html: `<title>Fixing 502 Bad Gateway</title><article><h1>Fixing 502 Bad Gateway</h1>
      <p>A proxy gives this answer when the service behind it is down.</p><pre>connect() failed</pre></article>
      ${CONTENT}`,
      },
    },
    expect: [url("/guides/502")],
  }),
  passes("autosave returns to its resting words", AUTOSAVE, typing),
  isUncertain("autosave returns to its resting words over a 503", AUTOSAVE, {
    ...typing,
    ...saveAnswers({ status: 503 }),
  }),
  passes("optimistic cart count is confirmed", CART, {
    server: { "/cart/add": { ms: 1000, json: { item_count: 1 } } },
    expect: inCart,
  }),
  neverPasses("optimistic cart count is taken back", CART, {
    server: { "/cart/add": { ms: 1000, json: { item_count: 0 } } },
    expect: inCart,
  }),
  passes("accepted confirm deletes the draft", DELETE, {
    dialogs: "accept",
    expect: [text("Spring newsletter", { not: true })],
  }),
  neverPasses(
    "row is hidden, then put back by the refetch",
    onClick(
      `row.hidden = true; await post("/api/delete");
    row.hidden = !(await (await fetch("/api/drafts")).json()).length`,
      "<p id=row>Spring newsletter</p>",
      "Delete",
    ),
    { server: { "/api/drafts": { ms: 700, json: [{ id: 1 }] } }, expect: [text("Spring newsletter", { not: true })] },
  ),
  passes("new title survives a reload", RENAME, {
    ...renamed,
    server: { "/api/board": [{ json: { title: "Untitled" } }, { json: { title: "Launch" } }] },
  }),
  neverPasses("new title is lost on reload", RENAME, {
    ...renamed,
    server: { "/api/board": { json: { title: "Untitled" } } },
  }),
  passes(
    "newer search aborts the older one",
    onClick(
      `const stop = new AbortController();
    fetch("/api/search?q=la", { signal: stop.signal }).catch(() => {}); await sleep(100); stop.abort();
    await fetch("/api/search?q=lamp"); say("3 results for lamp")`,
      "",
      "Search",
    ),
    { server: { "/api/search": { ms: 400, json: { total: 3 } } }, expect: [text("results for lamp")] },
  ),
  passes("order goes through although a picture is missing", form("/submit"), {
    expect: [text("Thank you")],
    ...lands("/orders/31", `<h1>Thank you for your order</h1><img src=/media/lamp.png alt=Lamp>${CONTENT}`),
  }),
  isUncertain(
    "wizard step was in the stepper all along",
    `<h1>Checkout</h1><ol><li>Address<li>Payment<li>Review</ol>
    <label>Street <input></label><button id=go type=button>Continue</button>`,
    { expect: [text("Payment")] },
  ),
  fails(
    "consent layer covers the button",
    `${onClick(`say("Saved")`)}<div style="position:fixed;inset:0;
    background:#0008;color:#fff;padding:120px">We value your privacy <button>Accept all</button></div>`,
    { steps: [{ ...click("#go"), timeout: 800 }], problem: "step_failed" },
  ),
  passes(
    "save succeeds beside a live feed",
    onClick(
      `await post(); say("Saved")`,
      `<p id=feed></p><script>let n = 0;
    new EventSource("/api/events").onmessage = () => feed.textContent = "Visitors today: " + ++n</script>`,
    ),
    { server: { "/api/events": { stream: "visit" } } },
  ),
] satisfies Scenario[];
