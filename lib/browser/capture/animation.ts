// Keeps a bounded choice of a screen's frames, and makes an animated WebP of them.
import sharp from "sharp";
import { LIMITS } from "../../contract/limits.ts";
import type { EncodedImage } from "../../contract/workers/work.ts";

export interface Frame {
  image: EncodedImage;
  /** When it came on screen, in milliseconds. */
  at: number;
}

const MOST_BYTES = 48 * 1024 * 1024;
/** Browsers play a shorter delay as 100 ms. */
const SHORTEST_MS = 20;
const LONGEST_STILL_MS = 3000;
/** The first and the last frame stay long enough to be read. */
const OPENING_MS = 600;
const CLOSING_MS = 1500;

/** Past the limits, the frame that was on screen for the shortest time goes: a message stays, and a fade is thinned. */
export function addFrame<Kept extends Frame>(frames: Kept[], frame: Kept): void {
  frames.push(frame);
  const isOver = () =>
    frames.length > LIMITS.videoFrames || frames.reduce((sum, { image }) => sum + image.bytes.length, 0) > MOST_BYTES;
  while (frames.length > 2 && isOver()) {
    const inner = timesShown(frames).slice(1, -1);
    frames.splice(inner.indexOf(Math.min(...inner)) + 1, 1);
  }
}

const timesShown = (frames: Frame[]): number[] =>
  frames.map(({ at }, index) => (frames[index + 1]?.at ?? at + CLOSING_MS) - at);

/** Every frame takes the shape of the first. */
export async function encodeAnimation(frames: [Frame, ...Frame[]], signal?: AbortSignal): Promise<EncodedImage> {
  const first = frames[0].image;
  const scale = Math.min(1, LIMITS.videoSide / Math.max(first.width, first.height));
  const [width = 1, height = 1] = [first.width, first.height].map((side) => Math.max(1, Math.round(side * scale)));
  const frameBytes = width * height * 3;
  const strip = Buffer.alloc(frameBytes * frames.length);
  for (const [index, { image }] of frames.entries()) {
    signal?.throwIfAborted();
    const sized = sharp(image.bytes).resize(width, height, { position: "left top" }).flatten({ background: "#fff" });
    (await sized.raw().toBuffer()).copy(strip, index * frameBytes);
  }
  const delay = timesShown(frames).map((ms, index) =>
    Math.round(Math.min(LONGEST_STILL_MS, Math.max(index === 0 ? OPENING_MS : SHORTEST_MS, ms))),
  );
  const raw = { width, height: height * frames.length, channels: 3, pageHeight: height } as const;
  const bytes = await sharp(strip, { raw }).webp({ quality: 80, effort: 1, delay, loop: 0 }).toBuffer();
  return { bytes, contentType: "image/webp", width, height };
}
