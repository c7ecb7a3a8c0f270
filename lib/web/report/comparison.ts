import { html } from "hono/html";
import type { Changes, VerifyAnswer } from "../../contract/browsing/verify.ts";
import { counted, dotted, type Row } from "../wording.ts";
import { canOpen, type Html, rowList } from "./parts.ts";

/** Between a region and its outline, which would otherwise hide small text. */
const PAD = 6;

/** The earlier picture lies over the left of the later one, as far as the slider says. */
export function comparison(images: VerifyAnswer["images"], { regions }: Changes): Html {
  const { before, after } = images;
  const [width, height] = [Math.max(before.width, after.width), Math.max(before.height, after.height)];
  const changed = `${counted(regions.length, "region")} changed`;
  const outlines = regions.map(
    (box) =>
      html`<rect x="${box.x - PAD}" y="${box.y - PAD}" width="${box.width + 2 * PAD}" height="${box.height + 2 * PAD}"><title>${box.kind} ${box.selector}</title></rect>`,
  );
  const links = Object.entries(images).map(
    ([name, image]) => canOpen(image) && html` · <a href="${image.url}">${name}</a>`,
  );
  return html`<div class="slider">
  <input id="slider" type="range" min="0" max="100" step="any" value="0" autocomplete="off" aria-label="How much of the earlier screenshot to show">
  <div id="sides"><span>Before</span><span>After</span></div>
  <svg id="comparison" viewBox="0 0 ${width} ${height}" width="${width}" role="img" aria-label="The page before and after. ${changed}.">
    <image href="${after.url}" width="${after.width}" height="${after.height}"/>
    <svg id="before" width="0" height="${height}"><image href="${before.url}" width="${before.width}" height="${before.height}"/></svg>
    ${outlines}
    <line id="edge" x1="0" x2="0" y1="0" y2="${height}"/>
  </svg>
</div>
<small>Drag across it to see the page before. ${changed}${links}</small>
${rowList(regions.map(regionRow))}`;
}

function regionRow({ kind, selector, textBefore, textAfter, x, y, width, height }: Changes["regions"][number]): Row {
  const texts = [...new Set([textBefore, textAfter])].filter(Boolean).map((text) => `“${text}”`);
  const place = `${width}×${height} at ${x}, ${y}`;
  return { tone: "quiet", label: kind, text: selector ?? place, detail: dotted(texts.join(" → "), selector && place) };
}

export function changeRows({ url, title, textAdded, textRemoved }: Changes): Row[] {
  return [
    ...Object.entries({ url, title }).flatMap(([label, move]): Row[] =>
      move ? [{ tone: "quiet", label, text: move.to, detail: `was ${move.from}` }] : [],
    ),
    ...textAdded.map((text): Row => ({ tone: "pass", label: "added", text })),
    ...textRemoved.map((text): Row => ({ tone: "fail", label: "removed", text })),
  ];
}
