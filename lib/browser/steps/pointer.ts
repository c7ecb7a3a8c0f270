import type { StepOf } from "../../contract/steps.ts";
import type { Purpose } from "../../injected/input/aim.ts";
import { isGone, unlessGone } from "../cdp/commands.ts";
import { countdown, type Target } from "../page/locate.ts";
import { isNavigating } from "../page/tab.ts";
import { holds, StepFailure } from "../page/visit.ts";
import type { Call } from "./call.ts";
import { beforeInput } from "./input.ts";
import { reachWithPointer, type Spot, targetOf } from "./reach.ts";

export async function click(step: StepOf<"click" | "dblclick">, call: Call, index: number): Promise<undefined> {
  await press(call, step, index, { clicks: step.action === "dblclick" ? 2 : 1 });
}

/** The press is sent again only when the page's guard swallowed it, or it was never sent. */
export async function press(
  call: Call,
  target: Target,
  index: number,
  { purpose = "press", clicks = 1 }: { purpose?: Purpose; clicks?: number } = {},
): Promise<void> {
  const { selector } = target;
  for (const left = countdown(target); ; ) {
    const spot = await reachWithPointer(call, { selector, timeout: left() }, purpose);
    const { frame } = spot.placed;
    try {
      await beforeInput(call, { step: index, commits: true, target: await targetOf(call, spot) });
      await frame.call("expectPress", spot.id, purpose);
    } catch (error) {
      if (isGone(error)) continue;
      throw error;
    }
    await sendClicks(call, spot, clicks);
    if (!(await unlessLeaving(call, frame.call("pressMissed")))) return;
    if (left() === 0)
      throw new StepFailure("not_actionable", `${selector} kept moving from under the pointer, and was not clicked`);
  }
}

async function sendClicks({ page: { tab } }: Call, { x, y }: Spot, clicks: number): Promise<void> {
  for (let clickCount = 1; clickCount <= clicks; clickCount++) {
    const events = (["mousePressed", "mouseReleased"] as const).map((type) =>
      tab.session.send("Input.dispatchMouseEvent", {
        type,
        x,
        y,
        button: "left",
        buttons: type === "mousePressed" ? 1 : 0,
        clickCount,
      }),
    );
    await unlessGone(Promise.all(events));
  }
}

/** Asks the page something after input, unless that input took the page away: the answer would wait for the next one. */
export async function unlessLeaving<T>(call: Call, question: Promise<T>): Promise<T | undefined> {
  const { tab, journal } = call.page;
  let answered = false;
  const answer = unlessGone(question).finally(() => {
    answered = true;
    journal.wake();
  });
  return Promise.race([
    answer,
    holds(call, call.deadline.at, () => answered || isNavigating(tab)).then(() => (answered ? answer : undefined)),
  ]);
}

export async function hover(step: StepOf<"hover">, call: Call, index: number): Promise<undefined> {
  await reachWithPointer(call, step, "point", async (spot) =>
    beforeInput(call, { step: index, commits: false, target: await targetOf(call, spot) }),
  );
}
