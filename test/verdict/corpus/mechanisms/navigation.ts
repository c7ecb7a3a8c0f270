// Forms that post, redirects, new tabs, and what may stand at the end of them.
import {
  CONTENT,
  click,
  element,
  fails,
  fill,
  isCaught,
  isUncertain,
  isWronglyDoubted,
  neverPasses,
  onClick,
  passes,
  type Reply,
  request,
  type Setting,
  text,
  url,
} from "../scenario.ts";

const FORM = "<form method=post action=/submit><input id=name name=name><button id=go>Send</button></form>";
const SIGN_IN =
  "<form method=post action=/submit><input id=name><input id=word type=password><button id=go>Sign in</button></form>";
const CODE = "<label>Code from your app <input autocomplete=one-time-code></label>";
const CAPTCHA = `<div class=g-recaptcha style="width:300px;height:70px;border:1px solid">I am not a robot</div>`;
const submitting = (home: Reply, to = "/home"): Setting => ({
  steps: [fill("#name", "Kim"), click("#go")],
  server: { "/submit": { redirect: to }, [to.split("?")[0] ?? ""]: home },
  expect: [url("/home")],
});
const signingIn = (home: Reply, to?: string): Setting => ({
  ...submitting(home, to),
  steps: [fill("#name", "kim"), fill("#word", "tulip-garden-9"), click("#go")],
});
const HOME = { html: `<h1>Home</h1>${CONTENT}` };
const NEW_TAB = "<a id=go href=/home target=_blank>Open</a>";

export const navigation = [
  passes("a form that posts and is redirected", FORM, {
    ...submitting(HOME),
    expect: [url("/home"), request("/submit", { method: "POST" })],
  }),
  passes("a form that comes back to its page with a notice", FORM, {
    ...submitting({ html: `<p role=alert>Saved</p>${FORM}` }),
    expect: [text("Saved")],
  }),
  passes("a sign-in that lands", SIGN_IN, signingIn(HOME)),
  passes(
    "a sign-in that lands on settings with a password field",
    SIGN_IN,
    signingIn({
      html: `${CONTENT}<form><input type=password autocomplete=new-password><button>Change</button></form>`,
    }),
  ),
  isWronglyDoubted(
    "a page that is about errors",
    FORM,
    submitting({
      html: `<h1>Handling errors</h1>${CONTENT}<p>If a request failed, try again.</p><ul><li><a href=#>Could not connect to the database</a></ul>`,
    }),
  ),
  passes(
    "a landing page with a newsletter captcha far below",
    FORM,
    submitting({ html: `<h1>Home</h1>${CONTENT}<footer style="margin-top:2000px">${CAPTCHA}</footer>` }),
  ),
  passes("a link that opens a tab", NEW_TAB, { server: { "/home": HOME }, expect: [url("/home"), text("Billing")] }),
  passes("a route in the fragment", onClick(`location.hash = "/orders/17"; say("Order 17")`), {
    expect: [url("/#/orders/*")],
  }),
  passes(
    "a toast, and then another page",
    onClick(`await post(); say("Saved"); await sleep(400); location = "/home"`),
    { server: { "/home": HOME }, expect: [text("Saved"), url("/home")], transient: true },
  ),
  passes("a sign-out that ends at the sign-in form", onClick(`await post(); location = "/login"`, "", "Sign out"), {
    server: { "/login": { html: SIGN_IN } },
    expect: [url("/login")],
  }),
  passes("an expected second factor", SIGN_IN, {
    ...signingIn({ html: CODE }),
    expect: [element("[autocomplete=one-time-code]")],
  }),
  passes("an expected refusal of a sign-in", SIGN_IN, {
    ...signingIn(HOME),
    server: { "/submit": { status: 401, html: `<p style=color:red>Wrong password</p>${SIGN_IN}` } },
    expect: [text("Wrong password")],
  }),
  passes(
    "a change that survives a reload",
    onClick(`localStorage.name = "Kim"`, `<script>say(localStorage.name ?? "")</script>`),
    { steps: [click("#go"), { action: "reload" }], expect: [text("Kim")] },
  ),

  fails("a change that a reload loses", onClick(`say("Kim")`), {
    steps: [click("#go"), { action: "reload" }],
    expect: [text("Kim")],
  }),
  fails("a sign-in that is sent back", SIGN_IN, {
    ...signingIn({ html: SIGN_IN }, "/login?next=/home"),
    next: "escalate",
  }),
  neverPasses(
    "a landing that a script bounces",
    SIGN_IN,
    signingIn({ html: `<h1>Home</h1><script>setTimeout(() => location.replace("/"), 600)</script>` }),
  ),
  neverPasses(
    "a landing that a refresh bounces",
    SIGN_IN,
    signingIn({ html: `<meta http-equiv=refresh content="1;url=/"><h1>Home</h1>` }),
  ),
  isUncertain("the right address, with a sign-in form", FORM, {
    ...submitting({ html: SIGN_IN }),
    problem: "challenge",
  }),
  isUncertain("a sign-in form at an address that starts like auth", FORM, {
    ...submitting({ html: SIGN_IN }, "/authors"),
    expect: [url("/authors")],
    problem: "challenge",
  }),
  isUncertain("the right address, with a captcha", FORM, { ...submitting({ html: CAPTCHA }), problem: "challenge" }),
  isUncertain("Login successful, and a code still to give", SIGN_IN, {
    ...signingIn({ html: `<p>Login successful</p>${CODE}` }),
    expect: [text("Login successful")],
    problem: "challenge",
  }),
  isUncertain("the right address, answering 403", FORM, {
    ...submitting({ status: 403, html: CONTENT }),
    problem: "http_error",
  }),
  isUncertain("the right address, saying not found under a 200", FORM, {
    ...submitting({ html: `<h1>Page not found</h1>${CONTENT}` }),
    problem: "error_message",
  }),
  isUncertain("the right address, with a plain notice of failure", FORM, {
    ...submitting({ html: `<p>Your changes could not be saved.</p>${CONTENT}` }),
    problem: "error_message",
  }),
  isUncertain("the right path, with an error in its query", FORM, submitting(HOME, "/home?error=access_denied")),
  isUncertain(
    "the right address, with its script missing",
    FORM,
    submitting({ html: "<div id=app></div><script src=/app.js></script>" }),
  ),
  isUncertain("a tab that opens on a 500", NEW_TAB, {
    server: { "/home": { status: 500, html: CONTENT } },
    expect: [url("/home")],
    problem: "http_error",
  }),
  neverPasses("a form whose connection drops", FORM, {
    ...submitting(HOME),
    server: { "/submit": { drop: "at once" } },
    expect: [url("/submit")],
    next: "escalate",
  }),
  neverPasses(
    "a row that is gone because the whole page is",
    onClick(`document.body.innerHTML = ""`, `<p>Old invoice</p>${CONTENT}`),
    { expect: [text("Old invoice", { not: true })] },
  ),
  isCaught("six boxes for a code", onClick(`out.innerHTML = "<input maxlength=1 size=1>".repeat(6)`), "challenge"),
];
