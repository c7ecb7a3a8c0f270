import { tell } from "../channel.ts";
import { ARIA_DEFAULTS, type AriaDefaults, answerInternals, handOverRoot } from "../component-channel.ts";
import { wrap } from "./wrap.ts";

const CLICKS = /^(?:click|dblclick|mousedown|mouseup|pointerdown|pointerup|touchend)$/;
const listenedTo = new WeakSet<object>();

/** Our own world sees no shadow root being attached, no `ElementInternals` and none of the page's listeners. */
export function followElements(): void {
  wrap(Element.prototype, "attachShadow", (call, _, host) => {
    const root = call() as ShadowRoot;
    if (root.mode === "closed") handOverRoot(root);
    tell("shadowHost", host as Element);
    return root;
  });
  wrap(HTMLElement.prototype, "attachInternals", (call, _, element) => {
    const internals = call() as ElementInternals;
    const read = () => Object.fromEntries(ARIA_DEFAULTS.map((name) => [name, internals[name]])) as AriaDefaults;
    answerInternals(element as Element, read);
    return internals;
  });
  wrap(EventTarget.prototype, "addEventListener", (call, args, target) => {
    if (target instanceof Element && typeof args[0] === "string" && CLICKS.test(args[0])) listenedTo.add(target);
    return call();
  });
}

export function listClickable(root: Document | ShadowRoot = document): void {
  for (const element of root.querySelectorAll<HTMLElement>("*")) {
    if (listenedTo.has(element) || element.onclick || element.onmousedown || element.ondblclick)
      tell("clickable", element);
    if (element.shadowRoot) listClickable(element.shadowRoot);
  }
}
