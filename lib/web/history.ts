import { html } from "hono/html";
import { history as script } from "#web";
import { FORM_STYLE, keyField } from "./key-form.ts";
import { framed, type Page } from "./page.ts";
import { VERDICTS } from "./wording.ts";

const STYLE = `${FORM_STYLE}
form { max-width: 32rem }
.columns { display: grid; grid-template-columns: minmax(0, 7fr) minmax(0, 3fr); gap: 0 3rem; align-items: start }
h2 { margin: 2rem 0 .5rem; font-size: 1.15rem }
.row:has(select) { align-items: baseline; justify-content: space-between }
select { width: auto; padding: .3rem .5rem }
.rows > li { grid-template-columns: 6rem minmax(0, 1fr) auto; align-items: baseline }
aside .rows > li { grid-template-columns: minmax(0, 1fr) auto }
aside .rows > li > b { grid-column: 1 / -1 }
li a { color: inherit; text-decoration-color: var(--line); text-underline-offset: .2em }
li a:hover { text-decoration-color: inherit }
li small a { color: var(--accent); text-decoration-color: inherit }
#one-session { margin: 0 0 .75rem }
li button { font-size: .875rem }
.rows:empty::before { content: attr(data-empty); color: var(--quiet) }
.rows + button { margin-top: .75rem }
meter { display: block; width: 100% }
#trouble { margin-top: 1.5rem }
@media (max-width: 52rem) { .columns { grid-template-columns: minmax(0, 1fr) } }
@media (max-width: 32rem) { .rows > li { grid-template-columns: minmax(0, 1fr) auto } .rows > li > b { grid-column: 1 / -1 } }
`;

/** The page holds nothing of an account. Its script asks the API, with the key that the visitor gives. */
export function historyPage(base: string): Page {
  const verdicts = Object.entries(VERDICTS).map(([value, name]) => html`<option value="${value}">${name}</option>`);
  const main = html`<h1>History</h1>
<p>What this key has done in the last seven days, newest first.</p>
<form id="form">${keyField({ offersKey: false, note: "The key that you use in the playground is used here too." })}</form>
<p id="trouble" class="banner fail" role="alert" hidden></p>
<div id="account" class="columns" hidden>
<section>
  <div class="row"><h2>Verdicts</h2><select id="verdict" aria-label="Show"><option value="">All verdicts</option>${verdicts}</select></div>
  <p id="one-session" hidden>Only the calls of the session <code id="session-id"></code>. <a href="#">Show all</a></p>
  <ul id="reports" class="rows" data-empty="No verdicts."></ul>
  <button id="more-reports" hidden>Older verdicts</button>
</section>
<aside>
  <h2>Usage</h2>
  <div id="usage"></div>
  <h2>Sessions</h2>
  <ul id="sessions" class="rows" data-empty="No session is open."></ul>
  <h2>Jobs</h2>
  <ul id="jobs" class="rows" data-empty="No jobs."></ul>
  <button id="more-jobs" hidden>Older jobs</button>
</aside>
</div>`;
  return framed(base, { title: "History · Afterimage", style: STYLE, main, script });
}
