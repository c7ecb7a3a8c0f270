import { crc32 } from "node:zlib";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { decode } from "../../lib/vision/decode.ts";
import { BLUE, noise, open, picture, reread } from "./pictures.ts";

const GREY = [120, 120, 120];
const TEAL = [60, 140, 150];
const source = (colour) => open(picture(32, 16, [], colour));

test.each([
  ["grey", GREY, (image) => image.removeAlpha().toColourspace("b-w").png(), 0],
  ["grey with alpha", [...GREY, 128], (image) => image.toColourspace("b-w").png(), 1],
  ["16-bit grey", GREY, (image) => image.removeAlpha().toColourspace("grey16").png(), 1],
  ["16-bit colour", TEAL, (image) => image.toColourspace("rgb16").png(), 0],
  ["palette", TEAL, (image) => image.png({ palette: true }), 0],
  ["interlaced", TEAL, (image) => image.png({ progressive: true }), 0],
  ["Display P3", TEAL, (image) => image.withIccProfile("p3").png(), 2],
  // The way to inks and back is not exact.
  ["CMYK", TEAL, (image) => image.removeAlpha().withIccProfile("cmyk").toColourspace("cmyk").jpeg(), 16],
  ["JPEG", TEAL, (image) => image.jpeg({ progressive: true }), 3],
  ["WebP", TEAL, (image) => image.webp({ lossless: true }), 0],
  ["GIF", TEAL, (image) => image.gif(), 0],
  ["TIFF", TEAL, (image) => image.tiff({ compression: "lzw" }), 0],
  ["AVIF", TEAL, (image) => image.avif({ effort: 0 }), 4],
])("a %s image gives its sRGB colours", async (_, [red, green, blue, alpha = 255], save, tolerance) => {
  const { data, width, height } = await reread(save(source([red, green, blue, alpha])));
  expect([width, height, data.length]).toEqual([32, 16, 32 * 16 * 4]);
  const errors = [red, green, blue, alpha].map((value, channel) => Math.abs(data[channel] - value));
  expect(Math.max(...errors)).toBeLessThanOrEqual(tolerance);
});

test("EXIF orientation is applied", async () => {
  const { data, width, height } = await reread(
    open(picture(32, 16, [[0, 0, 1, 1, BLUE]]))
      .withMetadata({ orientation: 6 })
      .png(),
  );
  expect([width, height, ...data.subarray(15 * 4, 15 * 4 + 3)]).toEqual([16, 32, ...BLUE]);
});

test.each(["png", "jpeg", "webp", "gif", "tiff", "avif"])("half of a %s file is refused by name", async (format) => {
  const bytes = await open(noise(120, 120, 1))
    .toFormat(format)
    .toBuffer();
  const refusal = { code: "invalid_image", message: "b is damaged or truncated." };
  await expect(decode(bytes.subarray(0, bytes.length >> 1), "b")).rejects.toMatchObject(refusal);
});

test.each([
  ["", /is empty/],
  ['<?xml version="1.0"?><svg width="9" height="9"/>', /SVG/],
  ["<!DOCTYPE html><title>Sign in</title>", /web page/],
  ["%PDF-1.7", /PDF/],
  ["hello", /not an image/],
])("%j is refused for what it is", async (text, message) => {
  await expect(decode(Buffer.from(text))).rejects.toMatchObject({
    code: "invalid_image",
    message: expect.stringMatching(message),
  });
});

test.each([
  [7000, 6000],
  [32_001, 1],
  [900_000, 900_000],
])("a header that claims %ix%i is refused without its pixels", async (width, height) => {
  const bytes = await source(GREY).png().toBuffer();
  bytes.writeUInt32BE(width, 16);
  bytes.writeUInt32BE(height, 20);
  bytes.writeUInt32BE(crc32(bytes.subarray(12, 29)), 29);
  await expect(decode(bytes, "a")).rejects.toMatchObject({
    code: "too_large",
    message: expect.stringContaining(`a is ${width}x${height}`),
  });
});

test("a corrupted file is decoded or refused, and never an internal error", async () => {
  const files = await Promise.all(
    ["png", "jpeg", "webp", "gif", "tiff"].map((format) =>
      open(noise(20, 20, 1))
        .toFormat(format)
        .toBuffer(),
    ),
  );
  const property = fc.asyncProperty(fc.constantFrom(...files), fc.nat(), fc.nat(255), async (file, at, value) => {
    const bytes = Buffer.from(file);
    bytes[at % bytes.length] = value;
    const outcome = await decode(bytes).then(
      ({ data, width, height }) => data.length === width * height * 4,
      (error) => error.code,
    );
    expect([true, "invalid_image", "too_large"]).toContain(outcome);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
