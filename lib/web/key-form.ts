// What the playground and the history share: the key's field, and the look of their controls.
import { html } from "hono/html";
import type { Html } from "./page.ts";

export const FORM_STYLE = `
label { display: block; margin: 1rem 0 .3rem; font-weight: 600 }
label[for=key] { margin-top: 0 }
input, select, textarea { width: 100%; min-width: 0; padding: .55rem .7rem; color: inherit; background: var(--paper);
  border: 1px solid light-dark(#8b959f, #59636e); border-radius: 6px }
input, select, button { font: inherit }
.row { display: flex; gap: .5rem; align-items: center }
.row + small { margin-top: .3rem }
button { padding: .55rem 1rem; white-space: nowrap; font-weight: 600; color: var(--accent); background: none;
  border: 1px solid var(--accent); border-radius: 6px; cursor: pointer }
button.plain { padding: 0; font-weight: 400; text-decoration: underline; border: 0 }
[aria-disabled=true] { opacity: .6; cursor: progress }
`;

export function keyField({ offersKey, note }: { offersKey: boolean; note: string }): Html {
  return html`<label for="key">Key</label>
  <div class="row">
    <input id="key" type="password" autocomplete="off" placeholder="Paste a key" aria-describedby="key-note">
    <button id="get-key" type="button" ${!offersKey && "hidden"}>Get a free key</button>
  </div>
  <small><span id="key-note" role="status">${note}</span> <button id="show-key" class="plain" type="button" hidden>Show the key</button></small>`;
}
