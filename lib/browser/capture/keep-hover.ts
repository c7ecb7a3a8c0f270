// A full page is scrolled from under the pointer. What a hover step has brought out must stay for the screenshot.
import { unlessGone } from "../cdp/commands.ts";
import { topFrame } from "../page/frames.ts";
import type { Visit } from "../page/visit.ts";

/** In quirks mode `:hover` alone matches only links. */
const HOVERED = ":hover:nth-child(n)";

export async function keepingHover<T>(visit: Visit, capture: () => Promise<T>): Promise<T> {
  const { session, pointer } = visit.page.tab;
  if (!pointer?.hovers) return capture();
  const top = await topFrame(visit);
  const moveTo = (x: number, y: number) => session.send("Input.dispatchMouseEvent", { type: "mouseMoved", x, y });
  try {
    const { root } = await session.send("DOM.getDocument", { depth: 0 });
    await session.send("CSS.enable");
    const { nodeIds } = await session.send("DOM.querySelectorAll", { nodeId: root.nodeId, selector: HOVERED });
    // A node that the page has removed meanwhile has no hover to keep.
    const force = (nodeId: number) => session.send("CSS.forcePseudoState", { nodeId, forcedPseudoClasses: ["hover"] });
    await Promise.allSettled([...nodeIds.map(force), top.call("mutePointer", true)]);
    await moveTo(-1, -1);
    return await capture();
  } finally {
    const restore = async () => {
      await top.call("nextFrame");
      await moveTo(pointer.x, pointer.y);
      await top.call("mutePointer", false);
    };
    await unlessGone(restore());
    await unlessGone(Promise.all([session.send("CSS.disable"), session.send("DOM.disable")]));
  }
}
