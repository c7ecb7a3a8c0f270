import type { PdfOptions } from "../../contract/capture.ts";
import { ApiError, invalidRequest } from "../../contract/errors.ts";
import { LIMITS } from "../../contract/limits.ts";
import type { StepOf } from "../../contract/steps.ts";
import { hideBanners } from "../banners/banners.ts";
import { layOutWhole } from "../capture/full-page.ts";
import { holdStill, thenRelease } from "../capture/hold.ts";
import type { Protocol } from "../cdp/session.ts";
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
const PER_INCH: Record<string, number> = { px: 96, pt: 72, mm: 25.4, cm: 2.54, in: 1 };

const inches = (length = "0"): number => Number.parseFloat(length) / (PER_INCH[length.slice(-2).toLowerCase()] ?? 96);

export async function pdf(step: StepOf<"pdf">, call: Call): Promise<Made> {
  const settings = printSettings(step);
  const { data } = await thenRelease(call, async () => {
    await layOutWhole(call, { forPaper: true });
    await hideBanners(call);
    await holdStill(call, true);
    return call.page.tab.session.send("Page.printToPDF", settings);
  });
  if (Buffer.byteLength(data, "base64") > LIMITS.inlineBytes)
    throw new ApiError("too_large", "The PDF is larger than 20 MB.");
  return { product: { kind: "pdf", data } };
}

function printSettings({
  format,
  landscape,
  printBackground,
  margin,
  scale,
}: PdfOptions): Protocol.Page.PrintToPDFRequest {
  const sides = typeof margin === "object" ? margin : { top: margin, right: margin, bottom: margin, left: margin };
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
  };
}
