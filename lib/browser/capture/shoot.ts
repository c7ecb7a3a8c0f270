// Takes a screenshot of the viewport, an element, a box or the whole page, with the page held still.

import type { ScreenshotOptions } from "../../contract/browsing/capture.ts";
import type { Box } from "../../contract/values.ts";
import type { EncodedImage } from "../../contract/workers/work.ts";
import type { Extent } from "../../injected/dom/scrolling.ts";
import { bottom, intersection } from "../../vision/boxes.ts";
import { hideBanners } from "../banners/banners.ts";
import { inBackground } from "../cdp/commands.ts";
import { fromFrame, topFrame } from "../page/frames.ts";
import { boxesOf } from "../page/locate.ts";
import type { Visit } from "../page/visit.ts";
import { settle } from "../settle/settle.ts";
import { presentElement } from "./element.ts";
import { layOutWhole } from "./full-page.ts";
import { holdStill, thenRelease } from "./hold.ts";
import { keepingHover } from "./keep-hover.ts";
import { withinLimits } from "./limits.ts";
import { grabArea, grabViewport, paintOver, pixelScale, stack, viewOf } from "./pixels.ts";

export type Framing = Partial<
  Pick<
    ScreenshotOptions,
    "fullPage" | "fullPageScroll" | "fullPageMaxHeight" | "selector" | "clip" | "mask" | "omitBackground"
  >
> & {
  timeout?: number;
  /** The most rows that the screenshot's format can hold. */
  tallest?: number;
  /** Leave finite animations to run: finishing one could end a toast that evidence needs. */
  undisturbed?: boolean;
};

export interface Shot {
  image: EncodedImage;
  /** What the mask painted over, in the image's pixels. */
  masked: Box[];
  /** The mask's selectors that found nothing. */
  unmatched: string[];
}

const EACH_SCREEN_MS = 500;

export const shoot = (visit: Visit, framing: Framing = {}): Promise<Shot> =>
  framing.fullPage ? keepingHover(visit, () => shootHeld(visit, framing)) : shootHeld(visit, framing);

function shootHeld(visit: Visit, framing: Framing): Promise<Shot> {
  return thenRelease(visit, async () => {
    if (!framing.omitBackground) return frameAndGrab(visit, framing);
    const { session } = visit.page.tab;
    await session.send("Emulation.setDefaultBackgroundColorOverride", { color: { r: 0, g: 0, b: 0, a: 0 } });
    try {
      return await frameAndGrab(visit, framing);
    } finally {
      inBackground(session.send("Emulation.setDefaultBackgroundColorOverride"));
    }
  });
}

async function frameAndGrab(visit: Visit, framing: Framing): Promise<Shot> {
  const { selector, clip, fullPage, fullPageScroll, tallest, mask = [] } = framing;
  const maxHeight = fullPage ? framing.fullPageMaxHeight : undefined;
  await hideBanners(visit);
  const measure = selector === undefined ? undefined : await presentElement(visit, { ...framing, selector });
  const lowest = clip ? bottom(clip) : maxHeight;
  const drawsOnlyInView = fullPage && !measure && (await layOutWhole(visit, { fullPageScroll, lowest }));
  // The tour may have caused one.
  if (fullPage) await hideBanners(visit);

  const extent = await holdAndMeasure(visit, !framing.undisturbed);
  const view = viewOf(extent);
  const whole = { x: 0, y: 0, width: extent.width, height: extent.height };
  const wanted = measure ? fromFrame({ ...view, scale: 1 }, await measure()) : (clip ?? (fullPage ? whole : view));
  const field = measure ? "selector" : clip && "clip";
  const taken = withinLimits(visit, wanted, extent, { tallest, maxHeight, field });
  const isBeyondView = taken.y < view.y - 1 || bottom(taken) > bottom(view) + 1;
  if (drawsOnlyInView || (!visit.page.owner.mayEmulate && isBeyondView))
    return grabByScreens(visit, taken, extent, mask);
  const isViewport = wanted === view && taken.height >= view.height;
  return grabMasked(visit, taken, extent, mask, () =>
    isViewport ? grabViewport(visit) : grabArea(visit, taken, extent),
  );
}

async function holdAndMeasure(visit: Visit, finish: boolean): Promise<Extent> {
  const top = await topFrame(visit);
  // Sent together, and in this order: an animation's end may change the page's size.
  const [, extent] = await Promise.all([holdStill(visit, finish), top.call("extent")]);
  return extent;
}

async function grabMasked(
  visit: Visit,
  taken: Box,
  extent: Extent,
  mask: string[],
  grab: () => Promise<EncodedImage>,
): Promise<Shot> {
  const scale = pixelScale(visit, extent);
  const toImage = { x: (extent.scrollX - taken.x) * scale, y: (extent.scrollY - taken.y) * scale, scale };
  const found = await Promise.all(mask.map((selector) => boxesOf(visit, [selector])));
  const masked = found.flat().map((box) => fromFrame(toImage, box));
  const unmatched = mask.filter((_, index) => found[index]?.length === 0);
  return { image: await paintOver(await grab(), masked), masked, unmatched };
}

async function grabByScreens(visit: Visit, taken: Box, { viewHeight }: Extent, mask: string[]): Promise<Shot> {
  const top = await topFrame(visit);
  const step = Math.max(8, Math.floor(viewHeight / 8) * 8);
  const shots: Shot[] = [];
  for (let y = taken.y; y < bottom(taken); y += step) {
    await top.call("tourTo", y);
    await settle(visit, Date.now() + EACH_SCREEN_MS);
    if (y > 0) await top.call("clearPinned");
    const extent = await holdAndMeasure(visit, true);
    const part = intersection(taken, { ...taken, y, height: step });
    const shot = await grabMasked(visit, part, extent, mask, () => grabArea(visit, part, extent));
    const above = (y - taken.y) * pixelScale(visit, extent);
    shots.push({ ...shot, masked: shot.masked.map((box) => ({ ...box, y: box.y + above })) });
  }
  return {
    image: await stack(shots.map(({ image }) => image)),
    masked: shots.flatMap(({ masked }) => masked),
    unmatched: mask.filter((selector) => shots.every(({ unmatched }) => unmatched.includes(selector))),
  };
}
