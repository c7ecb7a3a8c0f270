import { html } from "hono/html";
import type { ApiError } from "../contract/errors.ts";
import { framed, type Page } from "./page.ts";

export function deadLinkPage(base: string, { message, details }: ApiError): Page {
  const main = html`<h1>${message}</h1>
${details.hint && html`<p>${details.hint}</p>`}
<p>With the key, <a href="${base}/history">the history</a> has a link to each report that is still kept.</p>`;
  return framed(base, { title: "Link not valid · Afterimage", main });
}
