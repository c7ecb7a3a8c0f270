// How the page's own world hands ours what a web component keeps to itself. It goes by events on the component's own
// element, since the shared channel turns an element inside a shadow root into that root's host.
import { untilDetached } from "./leaving.ts";

/** What a custom element may set on its `ElementInternals`. */
export const ARIA_DEFAULTS = [
  "role",
  "ariaLabel",
  "ariaChecked",
  "ariaPressed",
  "ariaExpanded",
  "ariaSelected",
  "ariaDisabled",
  "ariaValueNow",
] as const;
export type AriaDefaults = Record<(typeof ARIA_DEFAULTS)[number], string | null>;

const { addEventListener, removeEventListener, dispatchEvent } = EventTarget.prototype;
const { apply } = Reflect;
const { parse, stringify } = JSON;
const [Message, Pointer, wire] = [CustomEvent, FocusEvent, visualViewport];
const [ASK, ANSWER, PROBE, INSIDE] = ["ask", "answer", "probe", "inside"].map(
  (name) => `afterimage:component:${name}`,
) as [string, string, string, string];

export function answerInternals(element: Element, read: () => AriaDefaults): void {
  const reply = () => apply(dispatchEvent, element, [new Message(ANSWER, { detail: stringify(read()) })]);
  apply(addEventListener, element, [ASK, reply, { signal: untilDetached }]);
}

export function askInternals(element: Element): AriaDefaults | undefined {
  let answer: string | undefined;
  const take = ({ detail }: CustomEvent<string>) => {
    answer = detail;
  };
  apply(addEventListener, element, [ANSWER, take]);
  apply(dispatchEvent, element, [new Message(ASK)]);
  apply(removeEventListener, element, [ANSWER, take]);
  return answer ? parse(answer) : undefined;
}

/** No event can carry a closed root. An element that both worlds know can be inside it, before the page has seen it. */
export function handOverRoot(root: ShadowRoot): void {
  const probe = document.createElement("template");
  apply(dispatchEvent, wire, [new Pointer(PROBE, { relatedTarget: probe })]);
  root.append(probe);
  apply(dispatchEvent, probe, [new Message(INSIDE)]);
  probe.remove();
}

export function receiveRoots(take: (root: ShadowRoot) => void): void {
  const follow = ({ relatedTarget: probe }: FocusEvent) =>
    probe?.addEventListener(INSIDE, () => {
      const root = probe instanceof Node ? probe.getRootNode() : undefined;
      if (root instanceof ShadowRoot) take(root);
    });
  apply(addEventListener, wire, [PROBE, follow, { signal: untilDetached }]);
}
