// Waits until an element is visible, enabled, still and not covered, and finds the point to click.

import type { Point } from "../../../contract/browsing/pointer.ts";
import type { Input } from "../../../contract/evidence.ts";
import type { Purpose } from "../../../injected/input/aim.ts";
import { hideBanners } from "../../banners/banners.ts";
import { fromFrame, type PlacedFrame, placedFrames, qualify, reread, topFrame } from "../../page/frames.ts";
import { type Match, Obstacle, type Target, waitForElement } from "../../page/locate.ts";
import { StepFailure } from "../../page/visit.ts";
import type { Call } from "../call.ts";
import { movePointer } from "./devices.ts";

/** In CSS pixels from the screen's top left. */
export type Spot = Match & Point & { isUnseen?: boolean };

export async function spotOn(call: Call, match: Match, purpose: Purpose, offset?: Point): Promise<Spot | Obstacle> {
  let aim = await match.placed.frame.call("aim", match.id, purpose, offset);
  if ("trigger" in aim && aim.trigger !== undefined) {
    const trigger = await spotOn(call, { ...match, id: aim.trigger }, "point");
    if (trigger instanceof Obstacle) return trigger;
    await moveOnto(call, trigger, { purpose: "point" });
    aim = await match.placed.frame.call("aim", match.id, purpose, offset);
  }
  if ("obstacle" in aim) {
    await Promise.all([hideBanners(call), match.placed.frame.call("leaveListOver", match.id)]);
    return new Obstacle(aim.obstacle);
  }
  if (!match.placed.holder && !call.page.screen.mobile) return { ...match, x: aim.x, y: aim.y, isUnseen: aim.isUnseen };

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
  return { ...match, placed, x, y, isUnseen: aim.isUnseen };
}

export interface Aiming {
  purpose: Purpose;
  /** From the element's top left corner or, without one, from the screen's. */
  offset?: Point;
  /** A finger does not hover on its way. */
  byTouch?: boolean;
  /** The pointer must have brought it out, if it was transparent. */
  mustBeSeen?: boolean;
  /** Runs before the pointer moves. */
  enter?: (spot: Spot) => Promise<void>;
}

/** Brings the pointer to the element, and checks a frame later that it is still there. */
export async function approach(call: Call, match: Match, aiming: Aiming): Promise<Spot | Obstacle> {
  const { purpose, offset } = aiming;
  const first = await spotOn(call, match, purpose, offset);
  if (first instanceof Obstacle) return first;
  await moveOnto(call, first, aiming);
  const second = await spotOn(call, match, purpose, offset);
  if (second instanceof Obstacle) return second;
  if (aiming.mustBeSeen && second.isUnseen) return new Obstacle("is transparent, also under the pointer");
  return Math.hypot(second.x - first.x, second.y - first.y) > 0.5 ? new Obstacle("is still moving") : second;
}

async function moveOnto(call: Call, spot: Spot, { enter, byTouch }: Aiming): Promise<void> {
  await enter?.(spot);
  await Promise.all([byTouch || movePointer(call, spot), (await topFrame(call)).call("nextFrame")]);
}

/** Waits for an element and approaches it or, without a selector, goes to a point of the screen. */
export async function reachWithPointer(
  call: Call,
  { selector, nth, timeout }: Partial<Target>,
  aiming: Aiming,
): Promise<Spot> {
  const sendsInput = aiming.purpose !== "point";
  if (selector !== undefined)
    return waitForElement(call, { selector, nth, timeout, sendsInput }, 1, (match) => approach(call, match, aiming));
  const { x, y } = aiming.offset ?? { x: 0, y: 0 };
  return reread(call, async () => {
    const [placed] = await placedFrames(call);
    const id = await placed.frame.call("elementAt", { x, y });
    if (id === undefined) {
      const { viewWidth, viewHeight } = await placed.frame.call("extent");
      const size = `${Math.round(viewWidth)} by ${Math.round(viewHeight)} px`;
      throw new StepFailure("not_actionable", `The point ${x}, ${y} is outside the viewport of ${size}: scroll first`);
    }
    const spot: Spot = { placed, id, visibility: 2, x, y };
    await moveOnto(call, spot, aiming);
    return spot;
  });
}

/** What evidence says of the element that a step acted on. */
export async function targetOf(call: Call, { placed, id }: Match): Promise<Input["target"]> {
  if (!call.gathersEvidence) return undefined;
  const target = await placed.frame.call("targetFacts", id);
  if (placed.holder) await qualify([], placed, [target]);
  return { ...target, box: fromFrame(placed, target.box) };
}
