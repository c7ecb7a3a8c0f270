import { offsetOf, type PointerOptions, type PointerTarget } from "../../../contract/browsing/pointer.ts";
import type { StepOf } from "../../../contract/browsing/steps.ts";
import type { Purpose } from "../../../injected/input/aim.ts";
import { isGone } from "../../cdp/commands.ts";
import { watchLinkAnswers } from "../../page/downloads/links.ts";
import { countdown } from "../../page/locate.ts";
import { StepFailure } from "../../page/visit.ts";
import type { Call } from "../call.ts";
import { beforeInput } from "../input.ts";
import { aFrameLater, unlessLeaving } from "../leaving.ts";
import { holding, isByTouch, movePointer, sendClicks } from "./devices.ts";
import { reachWithPointer, type Spot, targetOf } from "./reach.ts";

export interface ClickOptions extends PointerOptions {
  purpose?: Purpose;
  clicks?: number;
  mustBeSeen?: boolean;
}

export async function click(step: StepOf<"click" | "dblclick">, call: Call, index: number): Promise<undefined> {
  const { button, modifiers } = step;
  await clickTarget(call, step, index, {
    button,
    modifiers,
    mustBeSeen: true,
    clicks: step.action === "dblclick" ? 2 : step.clickCount,
  });
}

/** The click is sent again only when it was intercepted, or it was never sent. */
export async function clickTarget(
  call: Call,
  target: PointerTarget,
  index: number,
  how: ClickOptions = {},
): Promise<void> {
  const { selector, nth } = target;
  const aiming = {
    purpose: how.purpose ?? "click",
    offset: offsetOf(target),
    byTouch: isByTouch(call, how),
    mustBeSeen: how.mustBeSeen,
  };
  for (const left = countdown(target); ; ) {
    const spot = await reachWithPointer(call, { selector, nth, timeout: left() }, aiming);
    if (await clickSpot(call, spot, index, how, selector !== undefined)) return;
    if (left() === 0)
      throw new StepFailure(
        "not_actionable",
        `${selector ?? "The page"} kept moving away from the pointer, and was not clicked`,
      );
  }
}

/** False if the page has not received the click. Without interception, it goes to whatever lies at the spot. */
export async function clickSpot(
  call: Call,
  spot: Spot,
  index: number,
  how: ClickOptions,
  intercepts = true,
): Promise<boolean> {
  const { purpose = "click", clicks = 1 } = how;
  const { frame } = spot.placed;
  try {
    await beforeInput(call, { step: index, commits: true, target: await targetOf(call, spot) });
    if (intercepts && (await frame.call("expectClick", spot.id, purpose)).downloads) await watchLinkAnswers(call.page);
  } catch (error) {
    if (isGone(error)) return false;
    throw error;
  }
  await holding(call, how, () => sendClicks(call, spot, how, clicks));
  const missed = () => frame.call("clickMissed");
  // A tap becomes a click only after the finger has been lifted.
  return !(await (isByTouch(call, how) ? aFrameLater(call, missed) : unlessLeaving(call, missed())));
}

export async function hover(step: StepOf<"hover">, call: Call, index: number): Promise<undefined> {
  const enter = async (spot: Spot) =>
    beforeInput(call, { step: index, commits: false, target: await targetOf(call, spot) });
  const spot = await reachWithPointer(call, step, { purpose: "point", offset: offsetOf(step), enter });
  if (step.modifiers?.length) await holding(call, step, () => movePointer(call, spot, step));
  call.page.tab.pointer = { x: spot.x, y: spot.y, hovers: true };
}
