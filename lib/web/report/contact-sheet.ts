// A sweep's report: every page at every width, with its faults and changes boxed and numbered.
import { html } from "hono/html";
import type { SweptPage } from "../../contract/diagnosis/sweep.ts";
import type { StoredSweep } from "../../storage/sweeps.ts";
import { changeLine, faultLine } from "../../text/sweep-lines.ts";
import { framed, type Page } from "../page.ts";
import { type Row, spaced, warningRow } from "../wording.ts";
import { dateOf, type Html, listSection, rowList } from "./parts.ts";

const STYLE = `
body { max-width: 100rem }
.banner { margin-top: 1rem }
h2 { margin: 2rem 0 .5rem; font-size: 1.05rem }
.sheet { display: flex; flex-wrap: wrap; gap: 1.5rem; align-items: start }
figure { flex: 0 1 42rem; min-width: 0; margin: 0 }
figure.narrow { flex-basis: 20rem }
figure > div { max-height: 36rem; margin: .25rem 0 .5rem; overflow: auto; outline: 1px solid var(--line) }
figcaption { font-size: .875rem; color: var(--quiet) }
svg { display: block; width: 100% }
svg .fail { --ink: #e11d2e }
svg .quiet { --ink: #2563eb }
rect { fill: color-mix(in srgb, var(--ink) 8%, transparent); stroke: var(--ink); stroke-width: 2; vector-effect: non-scaling-stroke }
text { font-weight: 700; fill: var(--ink); stroke: #fff; stroke-width: 5; paint-order: stroke }
line { stroke: #e11d2e; stroke-dasharray: 6; vector-effect: non-scaling-stroke }
figure .rows > li { grid-template-columns: minmax(0, 1fr); font-size: .875rem }
`;

export function contactSheet({ summary, pages, warnings, created_at }: StoredSweep, base: string): Page {
  const hasFaults = pages.some(({ problems, layout }) => problems.length + layout.length > 0);
  const sections = [...Map.groupBy(pages, ({ url }) => url)].map(
    ([url, ofUrl]) => html`<section><h2><bdi>${url}</bdi></h2><div class="sheet">${ofUrl.map(figure)}</div></section>`,
  );
  const main = html`<header class="banner ${hasFaults ? "fail" : "pass"}">
    <h1>Sweep</h1><p>${summary}</p><small>${dateOf(created_at)}</small>
  </header>
  ${sections}
  ${listSection("Warnings", warnings.map(warningRow))}`;
  return framed(base, { title: "Sweep · Afterimage", style: STYLE, main });
}

function figure({ width, image, problems, layout, changes = [] }: SweptPage): Html {
  const labelOf = (kind: string, isNew?: boolean) => `${spaced(kind)}${isNew ? " (new)" : ""}`;
  const boxed = [
    ...layout.map((each) => ({
      ...each,
      tone: "fail" as const,
      label: labelOf(each.kind, each.new),
      text: faultLine(each),
    })),
    ...changes.map((each) => ({ ...each, tone: "quiet" as const, label: each.kind, text: changeLine(each) })),
  ];
  const rows: Row[] = [
    ...problems.map(
      (each): Row => ({
        tone: "fail",
        label: labelOf(each.code, each.new),
        text: each.message,
        detail: each.stack?.join(" ← "),
      }),
    ),
    ...boxed.map(({ tone, label, text }, index) => ({ tone, label: `${index + 1}. ${label}`, text })),
  ];
  const size = Math.max(18, (image?.width ?? 0) / 40);
  const marks = boxed.map(
    ({ tone, box: { x, y, width, height } }, index) =>
      html`<g class="${tone}"><rect x="${x}" y="${y}" width="${width}" height="${height}"/><text x="${Math.max(x, 0) + 2}" y="${Math.max(y - 4, size)}" font-size="${size}">${index + 1}</text></g>`,
  );
  const edge = image && image.width > width && html`<line x1="${width}" x2="${width}" y1="0" y2="${image.height}"/>`;
  const picture =
    image &&
    html`<div tabindex="0"><svg viewBox="0 0 ${image.width} ${image.height}" role="img" aria-label="The page at ${width} px"><image href="${image.url}" width="${image.width}" height="${image.height}"/>${edge}${marks}</svg></div>`;
  return html`<figure class="${width < 700 ? "narrow" : ""}">
    <figcaption>${width} px${image && html` · <a href="${image.url}">open at full size</a>`}</figcaption>
    ${picture}${rowList(rows)}
  </figure>`;
}
