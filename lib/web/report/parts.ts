import { html } from "hono/html";
import type { ImageReference } from "../../contract/values.ts";
import type { Row } from "../wording.ts";

export type Html = ReturnType<typeof html>;

export const rowList = (rows: Row[]): Html =>
  html`<ul class="rows">${rows.map(
    ({ tone, label, text, detail }) =>
      html`<li class="${tone}"><b>${label}</b><div><bdi>${text}</bdi>${detail && html`<small>${detail}</small>`}</div></li>`,
  )}</ul>`;

export const section = (title: string, ...body: (Html | false | undefined)[]): Html =>
  html`<section><h2>${title}</h2>${body}</section>`;

export const listSection = (title: string, rows: Row[]): Html | false =>
  rows.length > 0 && section(title, rowList(rows));

/** A browser opens no `data:` address from a link, and the file would hold each picture twice. */
export const canOpen = ({ url }: ImageReference): boolean => !url.startsWith("data:");

export function picture(alt: string, image: ImageReference): Html {
  const img = html`<img src="${image.url}" alt="${alt}" width="${image.width}" height="${image.height}">`;
  return canOpen(image) ? html`<a href="${image.url}">${img}</a>` : img;
}

const DATE = new Intl.DateTimeFormat("en-US", { dateStyle: "medium", timeStyle: "long", timeZone: "UTC" });

/** For a page without a script, which cannot know its reader's time zone. */
export const dateOf = (iso: string): Html => html`<time datetime="${iso}">${DATE.format(new Date(iso))}</time>`;
