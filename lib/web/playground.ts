import { html } from "hono/html";
import { playground as script } from "#web";
import { operationExamples } from "../contract/examples.ts";
import { OPERATIONS } from "../contract/operations.ts";
import { PLANS } from "../contract/resources/plans.ts";
import { FORM_STYLE, keyField } from "./key-form.ts";
import { framed, type Page } from "./page.ts";
import { written } from "./written.ts";

const STYLE = `${FORM_STYLE}
.columns { display: grid; grid-template-columns: minmax(0, 5fr) minmax(0, 7fr); gap: 2rem; align-items: start }
.pair { display: grid; grid-template-columns: minmax(0, 3fr) minmax(0, 2fr); gap: .5rem }
.row:has(#reset) { align-items: baseline; justify-content: space-between }
textarea { display: block; field-sizing: content; min-height: 12rem; max-height: 70vh; margin-bottom: 1rem; resize: vertical; background: var(--well) }
#run { flex: 1; color: var(--paper); background: var(--accent) }
#session { margin-top: 1.5rem; padding-top: 1rem; border-top: 1px solid var(--line) }
#session .row { flex-wrap: wrap; gap: 0 1rem }
#session b { margin-right: auto }
.ref { padding: 0 .4rem; margin: 1px 0; border-radius: 4px }
#held { margin-top: .75rem; padding: .75rem 1.25rem; border: 2px solid var(--tone); border-radius: 8px }
#held-writes { max-height: 16rem; overflow: auto }
#send-held { color: var(--paper); background: var(--accent) }
pre:empty { display: none }
#links { display: flex; flex-wrap: wrap; gap: 0 1rem; margin: .75rem 0 }
#findings { max-height: 32rem; margin-bottom: .75rem; overflow: auto }
#outline, #page { max-height: 24rem; overflow: auto }
#pictures { display: grid; grid-template-columns: 1fr 1fr; gap: .75rem; margin-bottom: .5rem }
figure { min-width: 0; margin: 0; font-size: .875rem; color: var(--quiet) }
figure:first-child, figure:last-child:nth-child(even) { grid-column: 1 / -1 }
figure > div { width: fit-content; max-height: 36rem; overflow: auto; border: 1px solid var(--line); border-radius: 6px }
img { display: block; max-width: 100% }
#json { max-height: 28rem; overflow: auto }
@media (max-width: 52rem) { .columns { grid-template-columns: minmax(0, 1fr) } textarea { font-size: 16px } }
`;

export function playgroundPage(base: string, signupOpen: boolean): Page {
  const groups = Object.entries(operationExamples(base)).map(([route, examples]) => {
    const options = Object.entries(examples).map(
      ([name, { summary, value }]) =>
        html`<option value="${route}/${name}" data-route="${route}" data-request="${written(value)}">${summary}</option>`,
    );
    return html`<optgroup label="/${route}">${options}</optgroup>`;
  });
  const routes = Object.keys(OPERATIONS).map((route) => html`<option value="${route}">/${route}</option>`);
  const note = signupOpen
    ? `A free key has ${PLANS.free.callsPerMonth} calls a month.`
    : "Sign-up is closed. Ask this service's operator for a key.";
  const main = html`<h1>Did the click work?</h1>
<p>Afterimage acts in a real browser, sees what changed, and gives a verdict with its evidence.
Try it on the demo page, or put in an address of your own. The route /open gives a page to drive step by step.</p>
<div class="columns">
<form id="form" autocomplete="off">
  ${keyField({ offersKey: signupOpen, note })}
  <div class="pair">
    <div><label for="example">Example</label><select id="example">${groups}</select></div>
    <div><label for="route">Route</label><select id="route">${routes}</select></div>
  </div>
  <div class="row"><label for="request">Request</label><button id="reset" class="plain" type="button" hidden>Undo my edits</button></div>
  <textarea id="request" rows="11" spellcheck="false" autocapitalize="off"></textarea>
  <div class="row"><button id="run">Run</button><button id="copy" type="button">Copy as curl</button></div>
  <small id="copy-note" role="status"></small>
  <pre id="curl" hidden></pre>
  <section id="session" aria-label="Live session" hidden>
    <div class="row"><b>The live page</b><button id="read-page" class="plain" type="button">Read it now</button>
      <a id="session-calls">Its verdicts</a><button id="end-session" class="plain" type="button">End</button></div>
    <small>Press a ref to add its step to the request, then Run. The page stays open between calls.</small>
    <pre id="page"></pre>
  </section>
</form>
<section aria-label="Answer">
  <div id="outcome" class="banner quiet" role="status">
    <h2 id="headline">Nothing has run yet</h2>
    <p id="summary">Pick an example and press Run. The second one says “Settings saved” though the server refused.</p>
    <small id="aside"></small>
  </div>
  <section id="held" class="uncertain" aria-label="Held writes" hidden>
    <b>The page wants to send</b>
    <pre id="held-writes" tabindex="0"></pre>
    <div class="row"><button id="send-held" type="button">Send</button><button id="drop-held" type="button">Drop</button></div>
  </section>
  <div id="links"></div>
  <ul id="findings" class="rows"></ul>
  <pre id="outline"></pre>
  <div id="pictures"></div>
  <details id="whole" hidden><summary>The whole answer</summary><pre id="json" tabindex="0"></pre></details>
</section>
</div>`;
  return framed(base, { title: "Afterimage", style: STYLE, main, script });
}
