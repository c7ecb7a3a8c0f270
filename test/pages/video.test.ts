import * as fc from "fast-check";
import sharp from "sharp";
import { expect, test } from "vitest";
import { addFrame } from "../../lib/browser/capture/animation.ts";
import { LIMITS } from "../../lib/contract/limits.ts";
import { codesOf, serviceAndSite } from "../support/running.ts";

const { api, site } = await serviceAndSite();
const click = { action: "click", selector: "button" };
const wait = (ms) => ({ action: "wait", ms });
const SMALL = { width: 400, height: 300, record: true };
const PANEL = "position:fixed;inset:100px 0 0;background:#0f0";
const TOAST = `<button onclick="o.hidden = false; setTimeout(() => o.hidden = true, 500)">Save</button>
  <div id=o hidden style="${PANEL}">Saved</div>`;

/** The colours that the video's middle goes through. */
async function coloursOf({ url, width, height }) {
  const video = sharp(Buffer.from(await (await fetch(url)).arrayBuffer()), { animated: true });
  const { data, info } = await video.removeAlpha().raw().toBuffer({ resolveWithObject: true });
  expect(info.width).toBe(width);
  const colours = Array.from({ length: info.height / height }, (_, page) => {
    const at = ((page * height + (height >> 1)) * width + (width >> 1)) * 3;
    return [...data.subarray(at, at + 3)].map((channel) => (channel > 127 ? "f" : "0")).join("");
  });
  return colours.filter((colour, index) => colour !== colours[index - 1]);
}

test("the video holds a message that came and went, also after a step that watches the screen", async () => {
  const steps = [{ action: "hover", selector: "button" }, { action: "wait_for_change", timeoutSec: 0.1 }, click];
  const { recording } = await api.ok("/sequence", { html: TOAST, steps: [...steps, wait(900)], ...SMALL });
  expect(await coloursOf(recording)).toEqual(["fff", "0f0", "fff"]);
});

test("the video follows a new tab, and ends at a step that fails", async () => {
  const opened = site.page(`<div id=o style="${PANEL}"></div><script>setTimeout(() => o.remove(), 700)</script>`);
  const url = site.page(`<button onclick="window.open('${opened}')">Open</button>`);
  const steps = [click, wait(1200), { action: "click", selector: "#absent", timeout: 50 }];
  const { recording, steps_completed } = await api.ok("/sequence", { url, steps, ...SMALL });
  expect([steps_completed, await coloursOf(recording)]).toEqual([2, ["fff", "0f0", "fff"]]);
});

test("what a picture of the call masks is in no frame, on a phone too", async () => {
  const steps = [click, wait(900), { action: "screenshot", mask: ["#o"] }];
  const { recording } = await api.ok("/sequence", { html: TOAST, steps, record: true, viewportDevice: "iphone_se" });
  expect(await coloursOf(recording)).toEqual(["fff", "f0f", "fff"]);
  expect(recording.height).toBe(LIMITS.videoSide);
});

test("a call with no time left for the video keeps its answer", async () => {
  const answer = await api.ok("/sequence", { html: TOAST, steps: [wait(1)], ...SMALL, totalTimeoutSec: 1.5 });
  expect([answer.steps_completed, answer.recording, codesOf(answer.warnings)]).toEqual([
    1,
    undefined,
    ["not_recorded"],
  ]);
});

test("of any number of frames, the first, the last and one that stood still are kept", async () => {
  const gaps = fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 2, maxLength: 300, size: "max" });
  const property = fc.property(gaps, fc.nat(), (times, pick) => {
    const still = pick % times.length;
    let now = 0;
    const all = times.map((ms, index) => {
      now += index === still + 1 ? 500 : ms;
      return { image: { bytes: Buffer.alloc(1) }, at: now };
    });
    const kept = [];
    for (const frame of all) addFrame(kept, frame);
    expect(kept.length).toBe(Math.min(all.length, LIMITS.videoFrames));
    for (const frame of [all[0], all[still], all.at(-1)]) expect(kept).toContain(frame);
  });
  await fc.assert(property, { seed: 18, numRuns: 50 });
});
