// Gets PNG pixels out of Chromium.
import { setTimeout as sleep } from "node:timers/promises";
import sharp from "sharp";
import type { Box } from "../../contract/values.ts";
import type { EncodedImage } from "../../contract/workers/work.ts";
import type { Extent } from "../../injected/dom/scrolling.ts";
import { clip, contains } from "../../vision/boxes.ts";
import { encodePng } from "../../vision/encode.ts";
import { isCaptureUnavailable } from "../cdp/commands.ts";
import type { Protocol } from "../cdp/session.ts";
import { topFrame } from "../page/frames.ts";
import { isNavigating } from "../page/tab.ts";
import { StepFailure, type Visit } from "../page/visit.ts";

/** Past 16,384 px Chromium repeats the top of the page, and says nothing. */
const TALLEST_SLICE_PX = 8192;
const MASK_COLOUR = "#ff00ff";
const CAPTURE_ATTEMPTS = 8;
const FRAME_MS = 17;

export function pngImage(bytes: Buffer): EncodedImage {
  return { bytes, contentType: "image/png", width: bytes.readUInt32BE(16), height: bytes.readUInt32BE(20) };
}

/** Image pixels for each CSS pixel. A phone zooms out on a page that is not made for it. */
export const pixelScale = ({ page: { screen } }: Visit, { viewWidth }: Pick<Extent, "viewWidth">): number =>
  screen.scale * (screen.mobile ? screen.width / viewWidth : 1);

/** Chromium refuses until a document has drawn its first frame, which on a busy machine is after its load. */
async function capture({ page }: Visit, settings: Protocol.Page.CaptureScreenshotRequest): Promise<EncodedImage> {
  const { session } = page.tab;
  for (let attempt = 1; ; attempt++) {
    try {
      const { data } = await session.send("Page.captureScreenshot", { ...settings, optimizeForSpeed: true });
      return pngImage(Buffer.from(data, "base64"));
    } catch (error) {
      if (!isCaptureUnavailable(error) || attempt === CAPTURE_ATTEMPTS || isNavigating(page.tab)) throw error;
      await sleep(attempt * FRAME_MS);
    }
  }
}

export const grabViewport = (visit: Visit): Promise<EncodedImage> => capture(visit, {});

export const viewOf = ({ scrollX: x, scrollY: y, viewWidth: width, viewHeight: height }: Extent): Box => ({
  x,
  y,
  width,
  height,
});

/** `area` is in CSS pixels from the document's top left. */
export async function grabArea(visit: Visit, area: Box, extent: Extent): Promise<EncodedImage> {
  const scale = pixelScale(visit, extent);
  if (!visit.page.owner.mayEmulate) return cutFromViewport(visit, area, extent, scale);
  const captureBeyondViewport = !contains(viewOf(extent), area);
  if (captureBeyondViewport) await (await topFrame(visit)).call("expectResizes");
  // A multiple of 8 CSS pixels is a whole number of image pixels at every usual scale.
  const step = Math.floor(TALLEST_SLICE_PX / scale / 8) * 8;
  // Chromium drops a clip's fractions before it scales it, and captures nothing of less than a pixel.
  const whole = (length: number) => Math.max(Math.round(length), Math.ceil(1 / scale));
  const slices: EncodedImage[] = [];
  for (let top = 0; top < area.height; top += step) {
    const slice = {
      x: area.x + extent.hiddenLeft,
      y: area.y + top,
      width: whole(area.width),
      height: whole(Math.min(step, area.height - top)),
      scale: scale / visit.page.screen.scale,
    };
    slices.push(await capture(visit, { clip: slice, captureBeyondViewport }));
  }
  return stack(slices);
}

/** A capture with a clip ends whatever emulation the page's owner has set. */
async function cutFromViewport(visit: Visit, area: Box, extent: Extent, scale: number): Promise<EncodedImage> {
  const screen = await grabViewport(visit);
  const [x, y, width, height] = [area.x - extent.scrollX, area.y - extent.scrollY, area.width, area.height].map(
    (length) => Math.round(length * scale),
  ) as [number, number, number, number];
  const part = clip({ x, y, width, height }, screen);
  if (part.width < 1 || part.height < 1) throw new StepFailure("not_actionable", "The area is outside the screen");
  const cut = sharp(screen.bytes).extract({ left: part.x, top: part.y, width: part.width, height: part.height });
  return pngImage(await cut.png({ compressionLevel: 2 }).toBuffer());
}

/** Joins slices of one width, from top to bottom. */
export async function stack(slices: EncodedImage[]): Promise<EncodedImage> {
  const [first] = slices as [EncodedImage];
  if (slices.length === 1) return first;
  const rows = await Promise.all(slices.map(({ bytes }) => sharp(bytes).ensureAlpha().raw().toBuffer()));
  const height = slices.reduce((sum, slice) => sum + slice.height, 0);
  return encodePng({ data: Buffer.concat(rows), width: first.width, height });
}

/** `boxes` are in the image's own pixels. */
export async function paintOver(image: EncodedImage, boxes: Box[]): Promise<EncodedImage> {
  if (boxes.length === 0) return image;
  const rects = boxes
    .map((box) => clip(box, image))
    .map(({ x, y, width, height }) => `<rect x="${x}" y="${y}" width="${width}" height="${height}"/>`);
  const input = Buffer.from(
    `<svg xmlns="http://www.w3.org/2000/svg" width="${image.width}" height="${image.height}" fill="${MASK_COLOUR}">${rects.join("")}</svg>`,
  );
  return pngImage(await sharp(image.bytes).composite([{ input }]).png({ compressionLevel: 2 }).toBuffer());
}
