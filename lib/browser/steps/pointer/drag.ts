import { offsetOf, type Point, type PointerOptions } from "../../../contract/browsing/pointer.ts";
import type { StepOf } from "../../../contract/browsing/steps.ts";
import { unlessGone } from "../../cdp/commands.ts";
import type { Protocol } from "../../cdp/session.ts";
import { fromFrame, placedFrames, reread, topFrame } from "../../page/frames.ts";
import { findAll, Obstacle, waitForElement } from "../../page/locate.ts";
import { chooseMatch } from "../../page/matches/choose.ts";
import type { Call } from "../call.ts";
import { beforeInput } from "../input.ts";
import { nextFrame } from "../leaving.ts";
import { bitsOf, holding, isByTouch, movePointer, sendButton, sendTouch } from "./devices.ts";
import { reachWithPointer, type Spot, targetOf } from "./reach.ts";

type Drag = StepOf<"drag">;
/** Leads a pointer that is down from where it is to where it is let go. */
type Route = (moveTo: (point: Point) => Promise<void>) => Promise<void>;

const MOVES = 8;
/** Pages and Chromium take a shorter move for a click. */
const FIRST_MOVE_PX = 6;

export async function drag(step: Drag, call: Call, index: number): Promise<undefined> {
  const { path, to } = step;
  // Native dragging, which `to` may need, does not begin by touch.
  const byTouch = path !== undefined && isByTouch(call, step);
  // Asked now, since a drag cannot be taken back. The zone itself may appear only once the drag has begun.
  if (typeof to === "string")
    await reread(call, async () =>
      chooseMatch(await findAll(await placedFrames(call), to), { selector: to, sendsInput: true }),
    );
  const from = await reachWithPointer(call, step, { purpose: "click", offset: path?.[0] ?? offsetOf(step), byTouch });
  await beforeInput(call, { step: index, commits: true, target: await targetOf(call, from) });
  const route = to === undefined ? alongPath(from, path ?? []) : towards(call, from, to, step.timeout);
  await (byTouch ? swipe(call, from, route) : holding(call, step, () => dragMouse(call, from, step, route)));
}

function towards(call: Call, from: Point, to: string | Point, timeout?: number): Route {
  return async (moveTo) => {
    const start = { x: from.x + FIRST_MOVE_PX, y: from.y + FIRST_MOVE_PX };
    await moveTo(start);
    // Looked up only now: a drop zone may appear, or shift, once the drag has begun.
    const end = await dropPoint(call, to, timeout);
    for (let move = 1; move <= MOVES; move++) await moveTo(between(start, end, move / MOVES));
    // A zone is told that it was entered at one move, and may accept the drop only at the next.
    await moveTo(end);
  };
}

/** Passes through every point, and through some between them where there are few. */
function alongPath(from: Spot, [first = from, ...rest]: Point[]): Route {
  const { scale } = from.placed;
  const points = rest.map(({ x, y }) => ({ x: from.x + (x - first.x) * scale, y: from.y + (y - first.y) * scale }));
  const moves = Math.ceil(MOVES / points.length);
  return async (moveTo) => {
    for (const [index, end] of points.entries())
      for (let move = 1; move <= moves; move++) await moveTo(between(points[index - 1] ?? from, end, move / moves));
    await moveTo(points.at(-1) ?? from);
  };
}

async function swipe(call: Call, from: Point, route: Route): Promise<void> {
  await sendTouch(call, "touchStart", from);
  try {
    await route(async (point) => void (await Promise.all([sendTouch(call, "touchMove", point), nextFrame(call)])));
  } finally {
    await sendTouch(call, "touchEnd", from);
  }
}

async function dragMouse(call: Call, from: Point, how: PointerOptions, route: Route): Promise<void> {
  const { session } = call.page.tab;
  // A native drag belongs to the operating system, so Chromium hands it over and we deliver its events.
  let native: Protocol.Input.DragData | undefined;
  const takeOver = ({ data }: Protocol.Input.DragInterceptedEvent) => {
    native = data;
  };
  let at: Point = { x: from.x, y: from.y };
  let entered = false;
  const deliver = (type: Protocol.Input.DispatchDragEventRequest["type"], data: Protocol.Input.DragData) =>
    unlessGone(session.send("Input.dispatchDragEvent", { type, ...at, data, modifiers: bitsOf(how.modifiers) }));

  async function moveTo({ x, y }: Point): Promise<void> {
    call.deadline.signal.throwIfAborted();
    at = { x, y };
    if (native) {
      await deliver(entered ? "dragOver" : "dragEnter", native);
      entered = true;
    } else await movePointer(call, at, how, true);
    await nextFrame(call);
  }

  session.on("Input.dragIntercepted", takeOver);
  await session.send("Input.setInterceptDrags", { enabled: true });
  await sendButton(call, "mousePressed", at, how);
  let arrived = false;
  try {
    await route(moveTo);
    arrived = true;
  } finally {
    if (native) await deliver(arrived ? "drop" : "dragCancel", native);
    else await sendButton(call, "mouseReleased", at, how);
    session.off("Input.dragIntercepted", takeOver);
    await unlessGone(session.send("Input.setInterceptDrags", { enabled: false }));
  }
}

const between = (start: Point, end: Point, share: number): Point => ({
  x: start.x + (end.x - start.x) * share,
  y: start.y + (end.y - start.y) * share,
});

/** A point of the document, or the middle of a drop zone. What is being dragged may well cover it. */
async function dropPoint(call: Call, to: string | Point, timeout?: number): Promise<Point> {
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
