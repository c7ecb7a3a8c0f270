import sharp, { type Sharp } from "sharp";
import type { EncodedImage } from "../contract/workers/work.ts";
import type { Pixels } from "./decode.ts";

export function toSharp({ data, width, height }: Pixels): Sharp {
  return sharp(data, { raw: { width, height, channels: 4 } });
}

export async function encodePng(pixels: Pixels): Promise<EncodedImage> {
  const bytes = await toSharp(pixels).png({ compressionLevel: 2 }).toBuffer();
  return { bytes, contentType: "image/png", width: pixels.width, height: pixels.height };
}
