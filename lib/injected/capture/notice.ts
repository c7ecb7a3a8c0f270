import { unobserved } from "../changes/changes.ts";
import { screenEdges } from "../dom/scrolling.ts";
import { forceStyle } from "../dom/styles.ts";
import { undoOnRelease } from "./stillness.ts";

/** Writes across the top of the screen, above even a modal dialog, until the next screenshot has been taken. */
export function showNotice(text: string): void {
  const notice = document.createElementNS("http://www.w3.org/1999/xhtml", "div");
  notice.popover = "manual";
  notice.attachShadow({ mode: "closed" }).textContent = text.slice(0, 400);
  const { left, top, right } = screenEdges();
  forceStyle(notice, {
    all: "initial",
    position: "fixed",
    inset: `${top}px auto auto ${left}px`,
    width: `${right - left}px`,
    "box-sizing": "border-box",
    padding: "0.6em 0.85em",
    background: "#b42318",
    color: "#fff",
    // A phone that has zoomed out would shrink the words too.
    font: `bold ${14 / (visualViewport?.scale ?? 1)}px/1.4 sans-serif`,
    "overflow-wrap": "anywhere",
  });
  unobserved(() => document.documentElement?.append(notice));
  notice.showPopover();
  undoOnRelease(() => notice.remove());
}
