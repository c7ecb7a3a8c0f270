// Follows the DOM from the first byte, and sorts its changes: the action's, or the page's own.

import type { Look } from "../../contract/evidence.ts";
import { ask, hear, isInWindowEvent } from "../channel.ts";
import { openClosedRoots } from "../dom/components.ts";
import { FIELDS, fieldValue, isChecked, TICKABLE } from "../dom/roles.ts";
import { lineage, parentOf, queryAll, type Root, shadowRootsIn } from "../dom/tree.ts";
import { onLeaving } from "../leaving.ts";

const MOST_REMEMBERED = 2000;
const OBSERVED = { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true };
/** Classes that frameworks set for any pointer or focus, even on a button that does nothing. */
const POINTER_STATE = /\S*(?:focus|hover|ripple|touched|pressed|waves)\S*/gi;

/** Each may change what is drawn, and no node. */
const RESTYLING =
  "scroll load error focusin focusout pointerover pointerdown input change toggle animationstart transitionrun".split(
    " ",
  );

export const changes = {
  /** Counts every sign that the page may look different, whoever caused it. */
  signs: 0,
  /** Whether an action has begun in this document. */
  acting: false,
  lastAt: Number.NEGATIVE_INFINITY,
  /** When a loop, or anything older than the action, last changed the DOM. */
  lastLoopAt: Number.NEGATIVE_INFINITY,
  /** When the action last moved a progress bar. */
  lastProgressAt: Number.NEGATIVE_INFINITY,
  /** When the action last changed the content with the answer to its write in hand. */
  lastResultAt: Number.NEGATIVE_INFINITY,
  /** The page has answered since input was last sent. */
  domChanged: false,
  /** Whether the action has changed the content before its write was answered, and after. */
  drew: new Set<Look["drew"][number]>(),
  touched: new Set<Element>(),
  ambient: new Set<Element>(),
  /** Nodes that the action put in, or rewrote. */
  written: new WeakSet<Node>(),
  /** Fields that the browser refused to submit. */
  refused: new Set<Element>(),
};

const listeners: ((element: Element) => void)[] = [];
export const onChange = (listener: (element: Element) => void): number => listeners.push(listener);

const observer = new MutationObserver(sort);
const observed = new WeakSet<Root>();
/** Of a node that an action wrote: whether typing alone caused that, and whether the server had yet to answer. */
type Origin = { mirrored: boolean; optimistic: boolean };
const origins = new WeakMap<Node, Origin>();
/** The elements that the last input changed, as against a scroll that led up to it. */
let restyled = new WeakSet<Element>();
let values = new Map<Element, string>();

/** Where each element was scrolled to when input came. The event of a scroll that led up to it may come after it. */
const scrolledTo = new WeakMap<Element, string>();
const scrollOf = (element: Element): string =>
  element === document.documentElement ? `${scrollX} ${scrollY}` : `${element.scrollLeft} ${element.scrollTop}`;

export function noteScrollAround(element: Element): void {
  for (const at of lineage(element)) scrolledTo.set(at, scrollOf(at));
}

export function followChanges(): void {
  observe(document);
  onLeaving(() => observer.disconnect());
  openClosedRoots();
  hear("shadowHost", (host) => host.shadowRoot && observe(host.shadowRoot));
}

/** Catches up with shadow roots that came in the markup, and with a document that replaced a blank one. */
export function observeAll(): void {
  for (const root of [document, ...shadowRootsIn(document)]) observe(root);
}

function observe(root: Root): void {
  if (observed.has(root)) return;
  observed.add(root);
  observer.observe(root, OBSERVED);
  const on = (type: string, take: (target: Element) => void) =>
    root.addEventListener(
      type,
      ({ target }) => take(target instanceof Element ? target : document.documentElement),
      true,
    );
  // A form that has been sent and emptied may check itself again, and has refused nothing.
  on("invalid", (field) => (values.get(field) ?? stateOf(field)) === stateOf(field) && changes.refused.add(field));
  on("toggle", (target) => note(target, false));
  // A text field reports its change when it loses the focus, which a click on a dead button also brings about.
  on("change", (field) => {
    if (!field.matches(`${TICKABLE}, select, [type=file]`)) return;
    changes.drew.add("ahead");
    note(field, false);
  });
  on("focusin", (target) => (changes.domChanged ||= target.matches(":read-write, select")));
  on("scroll", (target) => (changes.domChanged ||= !isAmbient(target) && scrolledTo.get(target) !== scrollOf(target)));
  for (const type of ["animationstart", "transitionstart"]) on(type, tellListeners);
  on("pointerdown", () => {
    restyled = new WeakSet();
  });
  for (const type of RESTYLING) on(type, () => changes.signs++);
}

function sort(records: MutationRecord[]): void {
  if (records.length === 0) return;
  changes.signs++;
  const asked = ask("cause", records.every(({ type }) => type === "attributes") ? "style" : "content");
  // Asking is an event too, which hides the one in hand from the page's world.
  const cause = asked === "ambient" && isInWindowEvent() ? "action" : asked;
  // A long loop is no reason to go on waiting, but the "Done" at the end of a progress bar is still the action's word.
  const ambient = cause === "ambient" || cause === "loop";
  if (ambient || cause === "young loop") changes.lastLoopAt = performance.now();
  // A load makes thousands of changes, and all that matters of them is when the last one came.
  if (!changes.acting && !ambient && listeners.length === 0) {
    changes.lastAt = performance.now();
    return;
  }
  const isActions = cause !== "ambient" && changes.acting;
  const origin = { mirrored: cause === "typing", optimistic: isActions && !ask("knowsAnswer") };
  for (const record of records) {
    const element =
      record.target instanceof Element
        ? record.target
        : (parentOf(record.target) ?? (record.target as ShadowRoot).host);
    if (!element || isIdle(record, element)) continue;
    if (cause === "unknown" && goesOnAsBefore(record, element)) {
      note(element, true);
      continue;
    }
    // A library may run all its animations in one loop, which an older animation began.
    if (cause === "ambient" && record.attributeName === "style" && restyled.has(element))
      Object.assign(changes, { lastAt: performance.now(), lastResultAt: Number.NEGATIVE_INFINITY });
    if (isActions && cause === "action" && window.event?.type !== "scroll" && !element.matches("html, body"))
      restyled.add(element);
    if (isActions) {
      for (const node of record.type === "characterData" ? [record.target] : record.addedNodes) {
        changes.written.add(node);
        origins.set(node, origin);
      }
      // A control that is disabled or marked busy while it waits shows no result.
      if (!origin.optimistic) changes.drew.add("in answer");
      else if (record.type !== "attributes" && !origin.mirrored) changes.drew.add("ahead");
      if (!origin.optimistic && record.type !== "attributes") changes.lastResultAt = performance.now();
      if (element.matches("progress, [role=progressbar]")) changes.lastProgressAt = performance.now();
    }
    // A toast added to the body is the toast's change, not the body's.
    const added = [...record.addedNodes].filter((node) => node instanceof Element);
    for (const each of added.length > 0 ? added : [element]) note(each, ambient);
    if (added.length > 0 && added.length < record.addedNodes.length) tellListeners(element);
  }
}

/** It changed by itself before the action, and gains no new element now, as a region for messages would. */
const goesOnAsBefore = ({ addedNodes }: MutationRecord, element: Element): boolean =>
  changes.ambient.has(element) && ![...addedNodes].some((node) => node instanceof Element);

function isIdle(
  { type, attributeName, oldValue, addedNodes, removedNodes }: MutationRecord,
  element: Element,
): boolean {
  const isRipple = (node: Node) => node instanceof Element && /ripple/i.test(node.getAttribute("class") ?? "");
  if (isRipple(element)) return true;
  if (element.closest("head")) return addedNodes.length === 0;
  if (type === "childList") return [...addedNodes, ...removedNodes].every(isRipple);
  if (type !== "attributes" || !attributeName) return false;
  const plain = (value: string | null) =>
    attributeName === "class" ? (value ?? "").replace(POINTER_STATE, "").split(/\s+/).filter(Boolean).join() : value;
  return (
    /^data-.*(?:focus|hover|pressed|active)/.test(attributeName) ||
    plain(oldValue) === plain(element.getAttribute(attributeName))
  );
}

function note(element: Element, ambient: boolean): void {
  const group = ambient ? changes.ambient : changes.touched;
  if (group.size < MOST_REMEMBERED && (ambient || changes.acting)) group.add(element);
  if (!ambient) {
    changes.lastAt = performance.now();
    changes.domChanged = true;
  }
  tellListeners(element);
}

function tellListeners(element: Element): void {
  for (const listener of listeners) listener(element);
}

/** The nearest change decides: a result inside a carousel is the action's, a clock inside a new panel is not. */
export function isAmbient(element: Element): boolean {
  if (changes.ambient.size === 0) return false;
  const nearest = lineage(element).find((at) => changes.ambient.has(at) || changes.touched.has(at));
  return nearest !== undefined && !changes.touched.has(nearest) && !nearest.matches("html, body");
}

export function originOf(node: Node): Origin | undefined {
  for (let at: Node | null = node; at && changes.acting; at = parentOf(at)) {
    const origin = origins.get(at);
    if (origin) return origin;
  }
  return undefined;
}

const stateOf = (field: Element): string => `${fieldValue(field)} ${isChecked(field)}`;

export function beginChanges(): void {
  sort(observer.takeRecords());
  observeAll();
  ask("beginAction");
  restyled = new WeakSet();
  Object.assign(changes, { acting: true, written: new WeakSet() });
  changes.touched.clear();
  changes.drew.clear();
  for (const element of changes.ambient) if (!element.isConnected) changes.ambient.delete(element);
}

/** Whether the page has answered since the last call. A script that sets a field changes no node. */
export function takeDomChanged(): boolean {
  sort(observer.takeRecords());
  const earlier = values;
  values = new Map(queryAll(FIELDS).map((field) => [field, stateOf(field)]));
  const domChanged =
    changes.domChanged || [...values].some(([element, value]) => (earlier.get(element) ?? value) !== value);
  changes.domChanged = false;
  return domChanged;
}

/** Leaves out the changes that we make ourselves. */
export function unobserved<T>(change: () => T): T {
  sort(observer.takeRecords());
  const result = change();
  changes.signs += observer.takeRecords().length;
  return result;
}
