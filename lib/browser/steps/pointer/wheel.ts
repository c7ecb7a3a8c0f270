import { offsetOf } from "../../../contract/browsing/pointer.ts";
import type { StepOf } from "../../../contract/browsing/steps.ts";
import { unlessGone } from "../../cdp/commands.ts";
import { topFrame } from "../../page/frames.ts";
import type { Call } from "../call.ts";
import { beforeInput } from "../input.ts";
import { nextFrame } from "../leaving.ts";
import { bitsOf, holding } from "./devices.ts";
import { reachWithPointer, type Spot, targetOf } from "./reach.ts";

/** Turns the wheel over an element, a point, or the middle of the screen. */
export async function turnWheel(step: StepOf<"scroll">, call: Call, index: number): Promise<undefined> {
  const { viewWidth, viewHeight } = await (await topFrame(call)).call("extent");
  const middle = step.selector === undefined ? { x: viewWidth / 2, y: viewHeight / 2 } : undefined;
  const enter = async (spot: Spot) =>
    beforeInput(call, { step: index, commits: false, target: await targetOf(call, spot) });
  const { x, y } = await reachWithPointer(call, step, { purpose: "point", offset: offsetOf(step) ?? middle, enter });
  const turn = { x, y, deltaX: step.dx ?? 0, deltaY: step.dy ?? 0, modifiers: bitsOf(step.modifiers) };
  const { session } = call.page.tab;
  await holding(call, step, () =>
    unlessGone(session.send("Input.dispatchMouseEvent", { type: "mouseWheel", ...turn })),
  );
  // The compositor scrolls in one frame, and tells the page in the next.
  await nextFrame(call);
  await nextFrame(call);
}
