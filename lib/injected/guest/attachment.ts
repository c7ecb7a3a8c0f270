// The agent in somebody else's browser, from its arrival to its leaving.
import { hideCaret, keepCaret, release } from "../capture/stillness.ts";
import { ask } from "../channel.ts";
import { removeStyles } from "../dom/styles.ts";
import { leave, onLeaving, untilDetached } from "../leaving.ts";
import { AGENT } from "../names.ts";
import { restoreSpans } from "../text/spans.ts";
import { hearInput } from "./input.ts";

/** This world is ours alone, so every listener that is added in it can be made to end when we detach. */
export function removeListenersOnDetach(): void {
  const { prototype } = EventTarget;
  const { addEventListener: add } = prototype;
  prototype.addEventListener = function (this: EventTarget | undefined, type, listener, options) {
    const given = typeof options === "object" ? options : { capture: options };
    add.call(this ?? window, type, listener, { signal: untilDetached, ...given });
  };
  onLeaving(() => {
    prototype.addEventListener = add;
  });
}

export function beGuest(): void {
  removeEventListener("focusin", hideCaret, true);
  keepCaret();
  hearInput();
}

export function leavePage(): void {
  release();
  restoreSpans();
  removeStyles();
  ask("leave");
  leave();
  Reflect.deleteProperty(globalThis, AGENT);
}

/** What Node cannot know of a document that came before it, on a screen that it did not choose. */
export const standing = () => ({
  readyState: document.readyState,
  windowWidth: innerWidth,
  isZoomed: visualViewport?.scale !== 1,
  hasTouch: navigator.maxTouchPoints > 0,
});
