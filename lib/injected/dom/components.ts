// What a web component keeps to itself: its closed shadow root, and the ARIA properties of its `ElementInternals`.
import { type AriaDefaults, askInternals, receiveRoots } from "../component-channel.ts";

const closedRoots = new WeakMap<Element, ShadowRoot>();

/** From here on, our own world sees a closed shadow root as an open one. The page's world has other prototypes. */
export const openClosedRoots = (): void => receiveRoots(takeIn);

let isPatched = false;

function takeIn(root: ShadowRoot): void {
  closedRoots.set(root.host, root);
  if (isPatched) return;
  isPatched = true;
  orElse(Element.prototype, "shadowRoot", (host) => closedRoots.get(host));
  for (const prototype of [Element.prototype, Text.prototype])
    orElse<Element | Text>(prototype, "assignedSlot", closedSlotOf);
}

function closedSlotOf(node: Element | Text): HTMLSlotElement | undefined {
  const root = node.parentElement && closedRoots.get(node.parentElement);
  return [...(root?.querySelectorAll("slot") ?? [])].find((slot) => slot.assignedNodes().includes(node));
}

function orElse<Owner extends Node>(
  prototype: Owner,
  name: keyof Owner,
  find: (node: Owner) => Node | undefined,
): void {
  const native = Object.getOwnPropertyDescriptor(prototype, name)?.get;
  Object.defineProperty(prototype, name, {
    get(this: Owner) {
      return native?.call(this) ?? find(this) ?? null;
    },
  });
}

/** What an event happened to. Its own path stops at the host of a closed shadow root. */
export function targetOf(event: Event): EventTarget | undefined {
  let [target] = event.composedPath();
  const point = event instanceof TouchEvent ? event.changedTouches[0] : event instanceof MouseEvent ? event : undefined;
  while (target instanceof Element && target.shadowRoot && isPatched) {
    const root: ShadowRoot = target.shadowRoot;
    const inner = point ? root.elementFromPoint(point.clientX, point.clientY) : root.activeElement;
    if (!inner || !root.contains(inner)) break;
    target = inner;
  }
  return target;
}

export const isCustom = (element: Element): boolean => element.localName.includes("-");

/** An ARIA attribute or, without it, the default that a custom element has given itself. */
export const aria = (element: Element, name: keyof AriaDefaults): string | null =>
  element[name] ?? (isCustom(element) ? (askInternals(element)?.[name] ?? null) : null);

const [LEAST_WIDTH_PX, LEAST_HEIGHT_PX] = [40, 12];

/** It takes up room with nothing that we can see in it, as does a closed root that came in the markup or before us. */
export function hidesItsContent(element: Element): boolean {
  if (!isCustom(element) || element.shadowRoot || element.hasChildNodes()) return false;
  const { width, height } = element.getBoundingClientRect();
  const { backgroundImage, maskImage, flexGrow } = getComputedStyle(element);
  const drawings = [backgroundImage, maskImage, getComputedStyle(element, "::before").content];
  return (
    width >= LEAST_WIDTH_PX &&
    height >= LEAST_HEIGHT_PX &&
    flexGrow === "0" &&
    drawings.every((each) => each === "none")
  );
}
