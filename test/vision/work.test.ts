import { expect, test } from "vitest";
import { deadlineAt } from "../../lib/contract/deadline.ts";
import { VISION_RESULTS } from "../../lib/contract/workers/vision-task.ts";
import { decode } from "../../lib/vision/decode.ts";
import { visionWork } from "../../lib/vision/work.ts";
import { BLUE, noise, open, picture, writing } from "./pictures.ts";

async function run(task, deadline = deadlineAt(Date.now() + 55_000)) {
  const stored = [];
  const result = await visionWork(task, {
    deadline,
    read: async ({ data }) => Buffer.from(data, "base64"),
    putImage({ bytes, ...facts }) {
      stored.push(bytes);
      return { id: "img", sizeBytes: bytes.length, ...facts };
    },
  });
  return { ...VISION_RESULTS[task.task].parse(result), stored };
}

const inline = async (pixels, format = "png") => ({
  data: (await open(pixels).toFormat(format).toBuffer()).toString("base64"),
});

test("store keeps a file as it came, or as a PNG on request", async () => {
  const image = await inline(picture(30, 20), "jpeg");
  const kept = await run({ task: "store", image });
  expect([kept.image.contentType, kept.stored[0].toString("base64")]).toEqual(["image/jpeg", image.data]);
  const converted = await run({ task: "store", image, png: true });
  expect(converted.image).toMatchObject({
    contentType: "image/png",
    width: 30,
    data: converted.stored[0].toString("base64"),
  });
});

test("a picture past the inline limit is stored, but not inlined", async () => {
  const { image, stored } = await run({ task: "store", image: await inline(noise(2800, 2800, 1)), png: true });
  expect([image.data, stored.length]).toEqual([undefined, 1]);
});

test("view crops, shrinks and never enlarges", async () => {
  const image = await inline(picture(800, 400, [[700, 300, 100, 100, BLUE]]));
  expect(await run({ task: "view", image, maxSide: 200 })).toMatchObject({ width: 200, height: 100, stored: [] });
  const part = await run({ task: "view", image, maxSide: 200, region: { x: 750, y: 360, width: 500, height: 500 } });
  expect(await decode(Buffer.from(part.data, "base64"))).toMatchObject(picture(50, 40, [], BLUE));
});

test.each(["view", "read"])("%s refuses a region outside the image", async (task) => {
  const request = {
    task,
    image: await inline(picture(30, 20)),
    maxSide: 100,
    region: { x: 30, y: 0, width: 5, height: 5 },
  };
  await expect(run(request)).rejects.toMatchObject({
    code: "invalid_request",
    message: "region: lies outside the 30x20 image",
  });
});

test("read refuses more than 12 megapixels, but takes a region of them", async () => {
  const image = await inline(picture(4000, 3001));
  await expect(run({ task: "read", image })).rejects.toMatchObject({ code: "too_large" });
  expect((await run({ task: "read", image, region: { x: 0, y: 0, width: 500, height: 500 } })).lines).toEqual([]);
});

test("read finds nothing in noise or in a single pixel", async () => {
  for (const pixels of [noise(600, 400, 1), picture(1, 1)])
    expect((await run({ task: "read", image: await inline(pixels) })).lines).toEqual([]);
});

test("read stops at the deadline, and the next call works", async () => {
  const scrawl = Array.from({ length: 400 }, (_, line) => writing(line, 10, 10 + line * 24, 120)).flat();
  const long = { task: "read", image: await inline(picture(1200, 9700, scrawl)) };
  await expect(run(long, deadlineAt(Date.now() + 1500))).rejects.toMatchObject({ code: "timeout" });
  await expect(run({ ...long, region: { x: 0, y: 0, width: 200, height: 30 } })).resolves.toHaveProperty("lines");
});
