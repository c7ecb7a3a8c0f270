import { callInNewDocuments } from "../page/frames.ts";
import type { ContextVisit } from "../pool/context.ts";

/** The tab strip and the address bar. */
const TOOLBARS_PX = 140;

/** A person must see the whole viewport, and a caret when they type. */
export async function prepareWindow({ context: { connection }, page }: ContextVisit): Promise<void> {
  const { width, height } = page.screen;
  const { windowId } = await connection.send("Browser.getWindowForTarget", { targetId: page.tab.id });
  const bounds = { width, height: height + TOOLBARS_PX };
  await callInNewDocuments(page, "keepCaret");
  // Chromium refuses for a window that the person has maximized.
  await Promise.allSettled([connection.send("Browser.setWindowBounds", { windowId, bounds })]);
}
