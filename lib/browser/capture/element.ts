// Makes one element ready for its screenshot.

import type { Box } from "../../contract/values.ts";
import { area, bottom } from "../../vision/boxes.ts";
import { fromFrame, type PlacedFrame, placedFrames, topFrame } from "../page/frames.ts";
import { waitForVisible } from "../page/locate.ts";
import { StepFailure, type Visit } from "../page/visit.ts";
import { settle } from "../settle/settle.ts";
import { layOutWhole } from "./full-page.ts";

const AFTER_SCROLLING_MS = 3000;

/** Answers with the way to measure the element on the screen, once the page is held still. */
export async function presentElement(
  visit: Visit,
  target: { selector: string; timeout?: number; fullPageScroll?: boolean },
): Promise<() => Promise<Box>> {
  const { placed, id } = await waitForVisible(visit, target);

  async function measure(): Promise<Box> {
    const now = (await placedFrames(visit)).find(({ frame }) => frame === placed.frame) ?? placed;
    const [box] = await placed.frame.call("boxesOf", [id]);
    if (!box || area(box) === 0)
      throw new StepFailure("not_actionable", `${target.selector} has no size of its own to capture`);
    return fromFrame(now, box);
  }

  await unrollOutwards(placed, id);
  const [box, { viewHeight, scrollY }] = await Promise.all([measure(), (await topFrame(visit)).call("extent")]);
  if (box.height > viewHeight)
    await layOutWhole(visit, { fullPageScroll: target.fullPageScroll, lowest: scrollY + bottom(box) });
  else {
    await placed.frame.call("scrollToElement", id, true);
    if (visit.options.waitUntil === "auto") await settle(visit, Date.now() + AFTER_SCROLLING_MS, true);
  }
  await placed.frame.call("clearBarsFrom", id);
  return measure;
}

async function unrollOutwards({ frame, holder }: PlacedFrame, id: number): Promise<void> {
  const shortfall = await frame.call("unrollAround", id);
  if (!holder) return;
  await unrollOutwards(holder.placed, holder.owner);
  if (shortfall > 0) await holder.placed.frame.call("growFrame", holder.owner, shortfall);
}
