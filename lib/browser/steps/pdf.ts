import type { PdfOptions } from "../../contract/browsing/capture.ts";
import type { StepOf } from "../../contract/browsing/steps.ts";
import { ApiError, invalidRequest } from "../../contract/errors.ts";
import { LIMITS } from "../../contract/limits.ts";
import { hideBanners } from "../banners/banners.ts";
import { layOutWhole } from "../capture/full-page.ts";
import { holdStill, thenRelease } from "../capture/hold.ts";
import { warnOfMissingGlyphs } from "../capture/missing-glyphs.ts";
import type { Protocol } from "../cdp/session.ts";
import { topFrame } from "../page/frames.ts";
import type { Call, Made } from "./call.ts";

/** Width and height in inches. */
const PAPER: Record<PdfOptions["format"], [number, number]> = {
  A3: [11.69, 16.54],
  A4: [8.27, 11.69],
  A5: [5.83, 8.27],
  Letter: [8.5, 11],
  Legal: [8.5, 14],
  Tabloid: [11, 17],
};
const TEMPLATE_MARGIN = "0.6in";
const PER_INCH: Record<string, number> = { px: 96, pt: 72, mm: 25.4, cm: 2.54, in: 1 };

const inches = (length = "0"): number => Number.parseFloat(length) / (PER_INCH[length.slice(-2).toLowerCase()] ?? 96);

export async function pdf(step: StepOf<"pdf">, call: Call): Promise<Made> {
  const settings = printSettings(step);
  const { data } = await thenRelease(call, async () => {
    await layOutWhole(call, { forPaper: true });
    await hideBanners(call);
    await Promise.all([holdStill(call, true), warnOfMissingGlyphs(call)]);
    await (await topFrame(call)).call("styleUntilRelease", pageRule(step, settings));
    return call.page.tab.session.send("Page.printToPDF", settings).catch(explainRanges);
  });
  if (Buffer.byteLength(data, "base64") > LIMITS.inlineBytes)
    throw new ApiError("too_large", "The PDF is larger than 20 MB.");
  return { product: { kind: "pdf", data } };
}

function explainRanges(error: Error): never {
  if (!/page range/i.test(error.message)) throw error;
  throw invalidRequest([{ path: "pageRanges", message: "names no page of the document" }]);
}

const SIDES = ["top", "right", "bottom", "left"] as const;
const showsTemplates = ({ displayHeaderFooter, headerTemplate, footerTemplate }: PdfOptions): boolean =>
  displayHeaderFooter ?? !!(headerTemplate || footerTemplate);

/** Those that the caller gave, and room for a header or a footer, which is drawn in the margin. */
function marginsOf(options: PdfOptions): Partial<Record<(typeof SIDES)[number], string>> {
  const { margin, headerTemplate, footerTemplate } = options;
  const given = typeof margin === "string" ? Object.fromEntries(SIDES.map((side) => [side, margin])) : margin;
  if (!showsTemplates(options)) return { ...given };
  const [top, bottom] = [headerTemplate || !footerTemplate, footerTemplate || !headerTemplate];
  return { ...(top && { top: TEMPLATE_MARGIN }), ...(bottom && { bottom: TEMPLATE_MARGIN }), ...given };
}

/** Chromium lets the page's own `@page` outrank its settings. */
function pageRule(options: PdfOptions, { scale = 1 }: Protocol.Page.PrintToPDFRequest): string {
  const margins = Object.entries(marginsOf(options)).map(
    ([side, length]) => `margin-${side}: ${inches(length) / scale}in`,
  );
  const declarations = [...margins, ...(options.landscape === undefined ? [] : ["size: auto"])];
  return `@page { ${declarations.map((each) => `${each} !important`).join("; ")} }`;
}

/** A template has no styles of its own, and its text would be too small to read. */
const styled = (template = ""): string =>
  `<div style="width:100%;font:9pt sans-serif;-webkit-print-color-adjust:exact">${template}</div>`;

function printSettings(options: PdfOptions): Protocol.Page.PrintToPDFRequest {
  const { format, landscape, printBackground, scale, pageRanges, headerTemplate, footerTemplate } = options;
  const sides = marginsOf(options);
  const [marginTop, marginBottom] = [inches(sides.top), inches(sides.bottom)];
  const [marginLeft, marginRight] = [inches(sides.left), inches(sides.right)];
  const [paperWidth, paperHeight] = PAPER[format];
  const [across, down] = landscape ? [paperHeight, paperWidth] : [paperWidth, paperHeight];
  if (marginLeft + marginRight >= across || marginTop + marginBottom >= down)
    throw invalidRequest([{ path: "margin", message: `leaves no room on ${format} paper` }]);
  return {
    paperWidth,
    paperHeight,
    landscape,
    printBackground,
    scale,
    marginTop,
    marginRight,
    marginBottom,
    marginLeft,
    pageRanges,
    displayHeaderFooter: showsTemplates(options),
    ...((headerTemplate || footerTemplate) && {
      headerTemplate: styled(headerTemplate),
      footerTemplate: styled(footerTemplate),
    }),
  };
}

const KEEPS_DRAWINGS = `{
  const { prototype } = HTMLCanvasElement;
  prototype.getContext = new Proxy(prototype.getContext, {
    apply: (getContext, canvas, [kind, settings]) =>
      getContext.call(canvas, kind, /webgl/.test(kind) ? { ...settings, preserveDrawingBuffer: true } : settings),
  });
}`;

/** WebGL throws its drawing away once it is on screen, and a print would find nothing. */
export const keepDrawings = ({ page }: Call): Promise<void> =>
  page.setUpTabs("drawings", ({ session }) => [
    session.send("Page.addScriptToEvaluateOnNewDocument", { source: KEEPS_DRAWINGS }),
  ]);
