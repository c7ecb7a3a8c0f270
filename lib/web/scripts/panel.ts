// Draws a view in the playground's right half.
import type { Row } from "../wording.ts";
import { byId, make } from "./dom.ts";
import type { View } from "./views.ts";

const LONGEST_SHOWN = 2000;

const rowItem = ({ tone, label, text, detail = "" }: Row): HTMLElement =>
  make(
    "li",
    { className: tone },
    make("b", {}, label),
    make("div", {}, make("bdi", {}, text), make("small", {}, detail)),
  );

/** A tall picture keeps its width, and scrolls. */
function figure(caption: string, url: string): HTMLElement {
  const frame = make("div", {}, make("img", { alt: caption, src: url }));
  const open = make("a", { href: url, target: "_blank" }, "open at full size");
  return make("figure", {}, frame, make("figcaption", {}, `${caption} · `, open));
}

/** `whole` is the answer as it came, once there is one. */
export function show(view: View, whole?: unknown, drawOutline = (text: string): (Node | string)[] => [text]): void {
  const { tone, headline, summary, aside = "", links = [], rows = [], outline, pictures = [] } = view;
  byId("outcome").className = `banner ${tone}`;
  for (const [id, textContent] of Object.entries({ headline, summary, aside })) byId(id).textContent = textContent;
  byId("links").replaceChildren(...links.map(({ text, ...link }) => make("a", { ...link, target: "_blank" }, text)));
  byId("findings").replaceChildren(...rows.map(rowItem));
  byId("outline").replaceChildren(...(outline ? drawOutline(outline) : []));
  byId("pictures").replaceChildren(
    ...pictures.flatMap(([caption, image]) => (image ? figure(caption, image.url) : [])),
  );
  const short = (_: string, value: unknown) =>
    typeof value === "string" && value.length > LONGEST_SHOWN ? `${value.slice(0, 60)}…` : value;
  byId("json").textContent = JSON.stringify(whole, short, 2) ?? "";
  byId("whole").hidden = whole === undefined;
}
