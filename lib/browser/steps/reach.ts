// Waits until an element is visible, enabled, still and not covered, and finds the point to press.

import type { Input } from "../../contract/evidence.ts";
import type { Purpose } from "../../injected/input/aim.ts";
import { hideBanners } from "../banners/banners.ts";
import { fromFrame, type PlacedFrame, placedFrames, qualify, topFrame } from "../page/frames.ts";
import { type Match, Obstacle, type Target, waitForElement } from "../page/locate.ts";
import type { Call } from "./call.ts";

/** In CSS pixels from the screen's top left. */
export interface Point {
  x: number;
  y: number;
}

export type Spot = Match & Point;

export async function spotOn(call: Call, match: Match, purpose: Purpose): Promise<Spot | Obstacle> {
  const aim = await match.placed.frame.call("aim", match.id, purpose);
  if ("obstacle" in aim) {
    await hideBanners(call);
    return new Obstacle(aim.obstacle);
  }
  if (!match.placed.holder && !call.page.screen.mobile) return { ...match, x: aim.x, y: aim.y };

  // Aiming may have scrolled the frames round it, or panned a phone's screen.
  const placed = (await placedFrames(call)).find(({ frame }) => frame === match.placed.frame);
  if (!placed) return new Obstacle("was removed from the page");
  const { x, y } = fromFrame(placed, { ...aim, width: 0, height: 0 });
  for (let inner: PlacedFrame = placed; inner.holder; inner = inner.holder.placed) {
    const { placed: outer, owner } = inner.holder;
    const cover = await outer.frame.call(
      "coverOfFrame",
      owner,
      (x - outer.x) / outer.scale,
      (y - outer.y) / outer.scale,
    );
    if (!cover) continue;
    await placed.frame.call("scrollToElement", match.id, false);
    return new Obstacle(cover);
  }
  return { ...match, placed, x, y };
}

export const movePointer = ({ page }: Call, { x, y }: Point, held = false): Promise<unknown> =>
  page.tab.session.send("Input.dispatchMouseEvent", {
    type: "mouseMoved",
    x,
    y,
    ...(held && { button: "left", buttons: 1 }),
  });

/** Brings the pointer to the element, and checks a frame later that it is still there. `enter` runs before the pointer moves. */
export function reachWithPointer(
  call: Call,
  target: Target,
  purpose: Purpose,
  enter?: (spot: Spot) => Promise<void>,
): Promise<Spot> {
  return waitForElement(call, target, 1, async (match) => {
    const first = await spotOn(call, match, purpose);
    if (first instanceof Obstacle) return first;
    await enter?.(first);
    await Promise.all([movePointer(call, first), (await topFrame(call)).call("nextFrame")]);
    const second = await spotOn(call, match, purpose);
    if (second instanceof Obstacle) return second;
    return Math.hypot(second.x - first.x, second.y - first.y) > 0.5 ? new Obstacle("is still moving") : second;
  });
}

/** What evidence says of the element that a step acted on. */
export async function targetOf(call: Call, { placed, id }: Match): Promise<Input["target"]> {
  if (!call.gathersEvidence) return undefined;
  const target = await placed.frame.call("targetFacts", id);
  if (placed.holder) await qualify([], placed, [target]);
  return { ...target, box: fromFrame(placed, target.box) };
}
