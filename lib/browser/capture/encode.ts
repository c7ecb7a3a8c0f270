// Turns a captured PNG into what the caller asked for.
import sharp from "sharp";
import type { ScreenshotOptions } from "../../contract/browsing/capture.ts";
import { LIMITS } from "../../contract/limits.ts";
import type { EncodedImage } from "../../contract/workers/work.ts";

type Encoding = Pick<ScreenshotOptions, "format" | "quality" | "maxImageWidth">;

export const TALLEST = { png: LIMITS.imageSide, jpeg: LIMITS.imageSide, webp: 16_383 } as const;

export async function encode(
  png: EncodedImage,
  { format, quality, maxImageWidth = png.width }: Encoding,
): Promise<EncodedImage> {
  if (format === "png" && png.width <= maxImageWidth) return png;
  return write(sharp(png.bytes).resize({ width: maxImageWidth, withoutEnlargement: true }), { format, quality });
}

async function write(image: ReturnType<typeof sharp>, { format, quality }: Encoding): Promise<EncodedImage> {
  const opaque = format === "jpeg" ? image.flatten({ background: "#fff" }) : image;
  const { data, info } = await opaque
    .toFormat(format, format === "png" ? {} : { quality })
    .toBuffer({ resolveWithObject: true });
  return { bytes: data, contentType: `image/${format}`, width: info.width, height: info.height };
}

/** Pieces from top to bottom, each small enough for a vision model to take without scaling it down. */
export async function cutIntoTiles(png: EncodedImage, encoding: Encoding): Promise<EncodedImage[]> {
  const fitted = sharp(png.bytes).resize({
    width: Math.min(LIMITS.tileSide, encoding.maxImageWidth ?? png.width),
    withoutEnlargement: true,
  });
  const { data, info } = await fitted.raw().toBuffer({ resolveWithObject: true });
  const tops = Array.from({ length: Math.ceil(info.height / LIMITS.tileSide) }, (_, index) => index * LIMITS.tileSide);
  const raw = { width: info.width, height: info.height, channels: info.channels };
  return Promise.all(
    tops.map((top) =>
      write(
        sharp(data, { raw }).extract({
          left: 0,
          top,
          width: raw.width,
          height: Math.min(LIMITS.tileSide, raw.height - top),
        }),
        encoding,
      ),
    ),
  );
}
