import sharp from "sharp";
import { expect, test, vi } from "vitest";
import { grabViewport } from "../../lib/browser/capture/pixels.ts";

const png = await sharp({ create: { width: 3, height: 2, channels: 3, background: "white" } })
  .png()
  .toBuffer();
const NO_PICTURE = new Error("Protocol error (Page.captureScreenshot): Unable to capture screenshot");
const grabOver = (send) => grabViewport({ page: { tab: { session: { send }, navigatingUntil: 0 } } });

test("a capture that came before the first frame is asked for again", async () => {
  const send = vi.fn().mockRejectedValueOnce(NO_PICTURE).mockRejectedValueOnce(NO_PICTURE);
  send.mockResolvedValue({ data: png.toString("base64") });
  expect(await grabOver(send)).toMatchObject({ width: 3, height: 2 });
});

test.each([
  ["a refusal that lasts", NO_PICTURE, 8],
  ["any other error", new Error("Target closed"), 1],
])("%s is given up on", async (_, error, attempts) => {
  const send = vi.fn().mockRejectedValue(error);
  await expect(grabOver(send)).rejects.toBe(error);
  expect(send).toHaveBeenCalledTimes(attempts);
});
