// An admin theme, Swagger UI and popular widgets from npm, with faults at their servers and in their handlers.
import {
  type App,
  click,
  element,
  fails,
  fill,
  isCaught,
  isUncertain,
  neverPasses,
  onClick,
  passes,
  type Reply,
  request,
  type Setting,
  saveAnswers,
  text,
  url,
} from "../scenario.ts";

const admin = (page: string, script = ""): App => ({
  path: `/npm/startbootstrap-sb-admin-2/${page}.html`,
  inject: `<script>${script}</script>`,
});
const SEARCH = { steps: [fill("#dataTable_filter input", "Tokyo")], expect: [text("Showing 1 to 5 of 5 entries")] };
const LOG_OUT = { setup: [click("#userDropdown")], steps: [click("[data-target='#logoutModal']")] };
const SIGNS_IN = admin(
  "login",
  `$("a.btn-primary").click(async (event) => { event.preventDefault(); const answer = await post();
     answer.status === 401 ? $("form").prepend("<div class='alert alert-danger'>Those details do not ring a bell</div>") : (location = "blank.html") })`,
);
const SIGN_IN = {
  steps: [
    fill("#exampleInputEmail", "kim@example.com"),
    fill("#exampleInputPassword", "tulip-garden-9"),
    click("a.btn-primary"),
  ],
  expect: [url("*/blank.html")],
};

const library = (script: string, style = "") =>
  `<script src="/npm/${script}"></script>${style && `<link rel=stylesheet href="/npm/${style}">`}`;
const SPEC = {
  openapi: "3.0.0",
  info: { title: "Pets", version: "1" },
  paths: { "/api/save": { post: { responses: { 200: { description: "Pet stored" } } } } },
};
const SWAGGER = `<div id=ui></div>${library("swagger-ui-dist/swagger-ui-bundle.js", "swagger-ui-dist/swagger-ui.css")}
  <script>SwaggerUIBundle({ dom_id: "#ui", validatorUrl: null, spec: ${JSON.stringify(SPEC)} })</script>`;
const tryingOut = (reply: Reply): Setting => ({
  ...saveAnswers(reply),
  setup: [click(".opblock-summary-control"), click(".try-out__btn")],
  steps: [click(".execute")],
  expect: [text("Server response")],
});

const consent = (onConsent: string) =>
  `<h1>News</h1>${library("vanilla-cookieconsent/dist/cookieconsent.umd.js", "vanilla-cookieconsent/dist/cookieconsent.css")}
   <script>CookieConsent.run({ hideFromBots: false, categories: { necessary: {} }, onFirstConsent() { ${onConsent} }, language: { default: "en",
     translations: { en: { consentModal: { title: "We use cookies", acceptAllBtn: "Accept all" }, preferencesModal: { sections: [] } } } } })</script>`;
const ACCEPT = { steps: [click("text=Accept all")], expect: [text("We use cookies", { not: true })] };

const SWEET = library("sweetalert2/dist/sweetalert2.all.js");
const ASKS = onClick(
  `if ((await Swal.fire({ title: "Delete it?", text: "Deleted files are gone for good", showCancelButton: true })).isConfirmed) { await post(); Swal.fire("Deleted!", "", "success") }`,
  SWEET,
);
const DELETE = { steps: [click("#go"), click(".swal2-confirm")], expect: [text("Deleted")] };
const toast = (script: string) =>
  onClick(script, library("toastify-js/src/toastify.js", "toastify-js/src/toastify.css"));
const HTMX = `${library("htmx.org/dist/htmx.js")}<ul><li>Old invoice <button id=go hx-post=/api/save hx-target="closest li" hx-swap=outerHTML>Archive</button></ul>`;

export const libraryApps = [
  passes("DataTables: a search narrows the table", admin("tables"), SEARCH),
  passes("DataTables: the next page", admin("tables"), {
    steps: [click("#dataTable_next a")],
    expect: [text("Showing 11 to 20")],
  }),
  neverPasses(
    "DataTables: the search is not wired",
    admin("tables", `addEventListener("load", () => setTimeout(() => $("#dataTable_filter input").off()))`),
    { ...SEARCH, expect: [text("Tokyo")] },
  ),
  passes("Bootstrap: an expected modal", admin("blank"), {
    ...LOG_OUT,
    expect: [{ type: "dialog", text: "Ready to Leave" }],
  }),
  isCaught("Bootstrap: a modal in the way of signing out", admin("blank"), "unexpected_dialog", LOG_OUT),
  passes("SB Admin: a sign-in that lands", SIGNS_IN, SIGN_IN),
  fails("SB Admin: a sign-in that is refused", SIGNS_IN, {
    ...SIGN_IN,
    ...saveAnswers({ status: 401 }),
    problem: "error_message",
  }),
  isUncertain("SB Admin: a sign-in that lands despite a 500", SIGNS_IN, {
    ...SIGN_IN,
    ...saveAnswers({ status: 500 }),
    problem: "request_failed",
  }),
  isUncertain("SB Admin: a link to its not-found page", admin("blank"), {
    steps: [click("a[href='404.html']")],
    expect: [element("#content")],
    problem: "error_message",
  }),
  passes("Swagger UI: a call that works", SWAGGER, {
    ...tryingOut({ json: { id: 1 } }),
    expect: [text("Server response"), request("/api/save")],
  }),
  isUncertain("Swagger UI: a call that answers 500", SWAGGER, {
    ...tryingOut({ status: 500 }),
    problem: "request_failed",
  }),
  isUncertain("Swagger UI: a 200 that reports errors", SWAGGER, {
    ...tryingOut({ json: { errors: ["No such pet"] } }),
    problem: "request_failed",
  }),
  passes("CookieConsent: accepted and recorded", consent("post()"), ACCEPT),
  isUncertain("CookieConsent: accepted and not recorded", consent("post()"), {
    ...ACCEPT,
    ...saveAnswers({ status: 503 }),
    problem: "request_failed",
  }),
  passes("SweetAlert2: asked, confirmed and deleted", ASKS, DELETE),
  isUncertain("SweetAlert2: Deleted, over a 409", ASKS, {
    ...DELETE,
    ...saveAnswers({ status: 409 }),
    problem: "request_failed",
  }),
  neverPasses("SweetAlert2: still asking", ASKS, { ...DELETE, steps: [click("#go")], problem: "unexpected_dialog" }),
  neverPasses("SweetAlert2: cancelled", ASKS, { ...DELETE, steps: [click("#go"), click(".swal2-cancel")] }),
  passes("Toastify: a short toast", toast(`await post(); Toastify({ text: "Saved", duration: 900 }).showToast()`)),
  isUncertain(
    "Toastify: Saved, and a red toast in Dutch",
    toast(
      `say("Saved"); Toastify({ text: "Dat ging niet goed", duration: 900, style: { background: "linear-gradient(#e53935, #c62828)" } }).showToast()`,
    ),
    { problem: "error_message" },
  ),
  passes("htmx: a row is swapped", HTMX, {
    ...saveAnswers({ html: "<li>Archived", type: "text/html" }),
    expect: [text("Archived"), text("Old invoice", { not: true })],
  }),
  isUncertain("htmx: a row is swapped for an error", HTMX, {
    ...saveAnswers({ html: "<li class=error>The invoice is locked", type: "text/html" }),
    expect: [text("Old invoice", { not: true })],
    problem: "error_message",
  }),
];
