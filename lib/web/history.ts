import { html } from "hono/html";
import { history as script } from "#web";
import { FORM_STYLE, keyField } from "./key-form.ts";
import { framed, type Page } from "./page.ts";
import { VERDICTS } from "./wording.ts";

const STYLE = `${FORM_STYLE}
.columns { display: grid; grid-template-columns: minmax(0, 7fr) minmax(0, 3fr); gap: 0 3rem; align-items: start }
form { max-width: 32rem; margin-bottom: 1rem }
h2 { margin: 1.5rem 0 .5rem; font-size: 1.15rem }
.row:has(select) { align-items: baseline; justify-content: space-between }
select { width: auto; padding: .3rem .5rem }
.rows > li { grid-template-columns: 6rem minmax(0, 1fr) auto; align-items: baseline }
aside .rows > li { grid-template-columns: minmax(0, 1fr) auto }
aside .rows > li > div { grid-area: 2 / 1 / 3 / 3 }
li div > a { font-weight: 600; text-decoration: none }
li div > a:hover { text-decoration: underline }
li p { margin: 0 }
#one-session { margin: 0 0 .75rem }
#keep { display: block; margin-top: .5rem }
#keep button, li button { font-size: .875rem }
.rows:empty::before { content: attr(data-empty); color: var(--quiet) }
.rows + button { margin-top: .75rem }
meter { display: block; width: 100% }
@media (max-width: 52rem) { .columns { grid-template-columns: minmax(0, 1fr) } }
@media (max-width: 32rem) { .rows > li { grid-template-columns: minmax(0, 1fr) auto } .rows > li > div { grid-area: 2 / 1 / 3 / 3 } }
`;

/** The page holds nothing of an account. Its script asks the API, with the key that the visitor gives. */
export function historyPage(base: string): Page {
  const verdicts = Object.entries(VERDICTS).map(([value, name]) => html`<option value="${value}">${name}</option>`);
  const main = html`<h1>History</h1>
<p>What this key has done in the last seven days, newest first.</p>
<div class="columns">
<form id="form">${keyField({ offersKey: false, note: "The playground's key is used here too." })}</form>
<div id="usage"></div>
</div>
<p id="trouble" class="banner fail" role="alert" hidden></p>
<div id="account" class="columns" hidden>
<section>
  <div class="row"><h2>Verdicts</h2><select id="verdict" aria-label="Show"><option value="">All verdicts</option>${verdicts}<option value="none">Nothing expected</option></select></div>
  <p id="one-session" hidden>Only the calls of the session <code id="session-id"></code>. <a href="#">Show all</a>
    <span id="keep">Save them as a check: <button type="button" value="yaml">YAML</button> <button type="button" value="playwright">Playwright test</button></span></p>
  <ul id="reports" class="rows" data-empty="No verdicts."></ul>
  <button id="more-reports" hidden>Older verdicts</button>
</section>
<aside>
  <h2>Sessions</h2>
  <ul id="sessions" class="rows" data-empty="No session is open."></ul>
  <h2>Jobs</h2>
  <ul id="jobs" class="rows" data-empty="No jobs."></ul>
  <button id="more-jobs" hidden>Older jobs</button>
</aside>
</div>`;
  return framed(base, { title: "History · Afterimage", style: STYLE, main, script });
}
