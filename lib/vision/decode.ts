import sharp from "sharp";
import { ApiError } from "../contract/errors.ts";
import { LIMITS } from "../contract/limits.ts";

export interface Pixels {
  /** RGBA, 8 bits a channel, sRGB, upright. */
  data: Buffer;
  width: number;
  height: number;
  /** Set if the file was compressed with loss, so that a comparison expects noise. */
  lossy?: boolean;
}

/** Checked before any decoder sees the file: libvips would also parse SVG and formats of its own. */
const SIGNATURES = {
  "image/png": /^\x89PNG/,
  "image/jpeg": /^\xff\xd8\xff/,
  "image/webp": /^RIFF.{4}WEBP/s,
  "image/gif": /^GIF8[79]a/,
  "image/tiff": /^(?:II[*+]\0|MM\0[*+])/,
  "image/avif": /^.{4}ftyp(?:.{4})*?avi[fs]/s,
};

const LOOKALIKES: [RegExp, string][] = [
  [/^$/, "is empty"],
  [/<!doctype html|<html/i, "is a web page, not an image"],
  [/<svg/i, "is an SVG, which has no pixels until it is opened as a page"],
  [/^%PDF/, "is a PDF, not an image"],
  [/^.{4}ftyp(?:hei|mif1)/s, "is a HEIC image, which is not supported"],
  [/^BM/, "is a BMP image, which is not supported"],
];

// No file is decoded twice, so libvips's cache would only hold on to memory.
sharp.cache(false);

const decodedAhead = new WeakMap<Buffer, Promise<Pixels>>();

/** For a picture that will be decoded again: its pixels are kept for as long as these bytes are. */
export function decodeAndKeep(bytes: Buffer): Promise<Pixels> {
  const pixels = decodedAhead.get(bytes) ?? decode(bytes);
  decodedAhead.set(bytes, pixels);
  return pixels;
}

/** `name` is the request's field, for error messages. Of an animation or a TIFF, the first picture is taken. */
export async function decode(bytes: Buffer, name = "image"): Promise<Pixels> {
  const kept = decodedAhead.get(bytes);
  if (kept) return kept;
  const lossy = isLossy(bytes, contentTypeOf(bytes, name));
  const damaged = (cause: Error): never => {
    const hint = "Check that the whole file was sent.";
    throw new ApiError("invalid_image", `${name} is damaged or truncated.`, { hint }, { cause });
  };
  const image = sharp(bytes, { autoOrient: true, failOn: "error", limitInputPixels: false });
  checkSize((await image.metadata().catch(damaged)).autoOrient, name);
  const rgba = image.toColourspace("srgb").ensureAlpha().raw({ depth: "uchar" });
  const { data, info } = await rgba.toBuffer({ resolveWithObject: true }).catch(damaged);
  return { data, width: info.width, height: info.height, lossy };
}

function isLossy(bytes: Buffer, contentType: string): boolean {
  return contentType === "image/webp" ? !bytes.includes("VP8L") : ["image/jpeg", "image/avif"].includes(contentType);
}

export function contentTypeOf(bytes: Buffer, name = "image"): string {
  const head = bytes.toString("latin1", 0, 512);
  const known = Object.entries(SIGNATURES).find(([, signature]) => signature.test(head));
  if (known) return known[0];
  const fault = LOOKALIKES.find(([signature]) => signature.test(head))?.[1] ?? "is not an image";
  throw new ApiError("invalid_image", `${name} ${fault}.`, { hint: "Send a PNG, JPEG, WebP, GIF, TIFF or AVIF." });
}

export function checkSize({ width, height }: { width: number; height: number }, name: string): void {
  if (width * height <= LIMITS.imagePixels && Math.max(width, height) <= LIMITS.imageSide) return;
  const limit = `${LIMITS.imagePixels / 1e6} megapixels and ${LIMITS.imageSide} pixels a side`;
  throw new ApiError("too_large", `${name} is ${width}x${height}; the limit is ${limit}.`, {
    hint: "Crop it or scale it down.",
  });
}
