import { html } from "hono/html";
import type { Field, variantsOf } from "../contract/fields.ts";
import { framed, type Html, type Page } from "./page.ts";
import { BASICS, referenceFacts, shapeOf, typeOf } from "./reference-facts.ts";

const STYLE = `
main { max-width: 56rem; margin: auto }
main nav { display: flex; flex-wrap: wrap; gap: .25rem 1rem }
h2 { margin: 2.75rem 0 .25rem; font-size: 1.25rem }
h2 + p:not(.prose), dd span { margin: 0; color: var(--quiet) }
li { margin: .3rem 0 }
dl { margin: .5rem 0 }
dl div { display: grid; grid-template-columns: 13rem minmax(0, 1fr); gap: 0 1rem; padding: .4rem 0; border-top: 1px solid var(--line) }
dt code { font-weight: 700 }
dd { margin: 0 }
dd span { display: block; font-size: .875rem }
@media (max-width: 36rem) { dl div { grid-template-columns: minmax(0, 1fr) } }
`;

export function referencePage(base: string): Page {
  const { operations, guides, pageOptions, steps, expectations, routes, errors } = referenceFacts(base);
  const sections: [id: string, title: string, body: Html][] = [
    ...operations.map(({ name, summary, fields, answer, curl }): [string, string, Html] => [
      name,
      `POST /${name}`,
      html`<p>${summary}. It also takes the <a href="#page-options">page options</a>.</p>
${curl && html`<pre>${curl}</pre>`}${fieldList(fields)}
<details><summary>The answer</summary>${fieldList(answer, ({ schema }) => typeOf(schema))}</details>`,
    ]),
    ...guides.map(({ title, blocks }): [string, string, Html] => [
      title.toLowerCase().replaceAll(" ", "-"),
      title,
      html`${blocks.map((block) => (typeof block === "string" ? html`<p class="prose">${block}</p>` : html`<pre>${block.code}</pre>`))}`,
    ]),
    ["steps", "Steps", variantList("action", steps)],
    ["expectations", "Expectations", variantList("type", expectations)],
    ["page-options", "Page options", fieldList(pageOptions)],
    [
      "routes",
      "Other routes",
      list(routes.map(({ method, path, summary, access }) => [`${method} ${path}`, summary, ACCESS[access]])),
    ],
    ["errors", "Errors", list(errors.map(({ status, codes }) => [String(status), codes]))],
    [
      "mcp",
      "MCP",
      html`<p>Point an MCP client at <code>${base}/mcp</code>, with the key in <code>x-api-key</code>.</p>`,
    ],
  ];
  const main = html`<h1>API reference</h1>
<p>Also as <a href="${base}/openapi.json">OpenAPI 3.1</a>, and as <a href="${base}/llms.txt">plain text for a model</a>.</p>
<nav aria-label="Contents">${sections.map(([id, title]) => html`<a href="#${id}">${title.replace("POST ", "")}</a>`)}</nav>
<ul>${BASICS.map((line) => html`<li>${line}</li>`)}</ul>
${sections.map(([id, title, body]) => html`<section><h2 id="${id}">${title}</h2>${body}</section>`)}`;
  return framed(base, { title: "API reference · Afterimage", style: STYLE, main });
}

const ACCESS = { anyone: "Needs no key.", key: undefined, operator: "Needs the operator's key." };

const list = (rows: [term: string, meaning?: string, note?: string][]): Html =>
  html`<dl>${rows.map(([term, meaning, note]) => html`<div><dt><code>${term}</code></dt><dd>${meaning} <span>${note}</span></dd></div>`)}</dl>`;

const fieldList = (fields: Field[], shape = shapeOf): Html =>
  list(fields.map((field) => [field.name, field.schema.description, shape(field)]));

function variantList(discriminator: string, { variants, shared }: ReturnType<typeof variantsOf>): Html {
  const spelled = (fields: Field[]) => fields.map((field) => `${field.name} (${shapeOf(field)})`).join(", ");
  return html`<p>Named by <code>${discriminator}</code>. Each also takes ${spelled(shared)}.</p>
${list(variants.map(({ name, description, fields }) => [name, description, spelled(fields)]))}`;
}
