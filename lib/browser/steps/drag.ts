import type { StepOf } from "../../contract/steps.ts";
import { unlessGone } from "../cdp/commands.ts";
import type { Protocol } from "../cdp/session.ts";
import { fromFrame, placedFrames, topFrame } from "../page/frames.ts";
import { Obstacle, waitForElement } from "../page/locate.ts";
import type { Call } from "./call.ts";
import { beforeInput } from "./input.ts";
import { movePointer, type Point, reachWithPointer, targetOf } from "./reach.ts";

const MOVES = 8;
/** Pages and Chromium take a shorter move for a click. */
const FIRST_MOVE_PX = 6;
const BUTTON = { button: "left", clickCount: 1 } as const;

export async function drag(step: StepOf<"drag">, call: Call, index: number): Promise<undefined> {
  const from = await reachWithPointer(call, step, "press");
  await beforeInput(call, { step: index, commits: true, target: await targetOf(call, from) });

  const { session } = call.page.tab;
  const top = await topFrame(call);
  // A native drag belongs to the operating system, so Chromium hands it over and we deliver its events.
  let native: Protocol.Input.DragData | undefined;
  const takeOver = ({ data }: Protocol.Input.DragInterceptedEvent) => {
    native = data;
  };
  let at: Point = { x: from.x, y: from.y };
  let entered = false;
  const deliver = (type: Protocol.Input.DispatchDragEventRequest["type"], data: Protocol.Input.DragData) =>
    unlessGone(session.send("Input.dispatchDragEvent", { type, ...at, data }));

  async function moveTo(point: Point): Promise<void> {
    at = point;
    if (native) {
      await deliver(entered ? "dragOver" : "dragEnter", native);
      entered = true;
    } else await movePointer(call, at, true);
    await top.call("nextFrame");
  }

  session.on("Input.dragIntercepted", takeOver);
  await session.send("Input.setInterceptDrags", { enabled: true });
  await session.send("Input.dispatchMouseEvent", { type: "mousePressed", ...at, buttons: 1, ...BUTTON });
  let arrived = false;
  try {
    await moveTo({ x: at.x + FIRST_MOVE_PX, y: at.y + FIRST_MOVE_PX });
    // Looked up only now: a drop zone may appear, or shift, once the drag has begun.
    const [start, end] = [at, await dropPoint(call, step)];
    for (let move = 1; move <= MOVES; move++) await moveTo(between(start, end, move / MOVES));
    // A zone is told that it was entered at one move, and may accept the drop only at the next.
    await moveTo(end);
    arrived = true;
  } finally {
    if (native) await deliver(arrived ? "drop" : "dragCancel", native);
    else await unlessGone(session.send("Input.dispatchMouseEvent", { type: "mouseReleased", ...at, ...BUTTON }));
    session.off("Input.dragIntercepted", takeOver);
    await unlessGone(session.send("Input.setInterceptDrags", { enabled: false }));
  }
}

const between = (start: Point, end: Point, share: number): Point => ({
  x: start.x + (end.x - start.x) * share,
  y: start.y + (end.y - start.y) * share,
});

/** A point of the document, or the middle of a drop zone. What is being dragged may well cover it. */
async function dropPoint(call: Call, { to, timeout }: StepOf<"drag">): Promise<Point> {
  if (typeof to !== "string") {
    const { scrollX, scrollY } = await (await topFrame(call)).call("extent");
    return { x: to.x - scrollX, y: to.y - scrollY };
  }
  return waitForElement(call, { selector: to, timeout }, 1, async ({ placed: { frame }, id }) => {
    await frame.call("scrollToElement", id, true);
    const [[own], frames] = await Promise.all([frame.call("boxesOf", [id]), placedFrames(call)]);
    const placed = frames.find((each) => each.frame === frame);
    if (!own || !placed) return new Obstacle("is not visible");
    const { x, y, width, height } = fromFrame(placed, own);
    return { x: x + width / 2, y: y + height / 2 };
  });
}
