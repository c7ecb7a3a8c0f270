// A ref names one element, together with what that element stood for when the outline showed it.
import { indexNames, type NameIndex } from "../dom/aria-name.ts";
import { FIELDS } from "../dom/roles.ts";
import { childrenOf, closest, contains, lineage, parentOf, squeeze } from "../dom/tree.ts";
import { ROWS } from "../selectors/actionable.ts";
import { nameFor, roleFor } from "./naming.ts";
import { noteTyping, type Place, placeReader } from "./place.ts";

/** What a control says of itself. */
interface Own {
  /** Its role, and where it leads. */
  kind: string;
  name: string;
  /** Of one that goes by its title, or by nothing: the words that it may show under the pointer. */
  hiddenWords?: string;
  wasHovered: boolean;
}

interface Meaning {
  element: WeakRef<Element>;
  own: Own;
  place: Place;
  /** The row, card or dialog that says which record it acts on. */
  record?: { holder: WeakRef<Element>; texts: string[]; siblings: number };
}

export interface Named {
  element: Element;
  role: string;
  name: string;
}

const DIALOGS = "dialog, [role$=dialog]";
const NOT_OF_RECORD = `${FIELDS}, button, [role=button], [role=alert], [role=status], [role=tooltip], [contenteditable], time, script, style`;
const KEYS = ["data-id", "data-key", "data-row-key", "data-row-id"];
const MOST_TEXTS = 24;
const TICKS = /\bago\b|^(?:just )?now$|^\d+ ?(?:s|m|sec|min)\w*$|^\d+:\d\d(?::\d\d)?$/i;
const AMOUNT = /^(?:\d{1,2}|\p{Sc} ?[\d.,]+|[\d., ]+\p{Sc})$/u;

const meanings = new Map<number, Meaning>();
const numbers = new WeakMap<Element, number>();
let lastUsed: WeakRef<Element> | undefined;

function noteUse(event: Event): void {
  const [target] = event.composedPath();
  if (event.isTrusted && target instanceof Element) lastUsed = new WeakRef(target);
}

/** The page may shift an element from under the pointer before a step has clicked it. */
const hovered = new WeakSet<EventTarget>();

function noteHover(event: Event): void {
  if (event.isTrusted) for (const target of event.composedPath()) hovered.add(target);
}

export function elementOfRef(ref: number): Element | undefined {
  const element = meanings.get(ref)?.element.deref();
  return element?.isConnected ? element : undefined;
}

/** Whether its element is still there, and now refers to something else. */
export function hasChangedMeaning(ref: number): boolean {
  const [element, meaning] = [elementOfRef(ref), meanings.get(ref)];
  if (!element || !meaning) return false;
  // What is hidden has no words. It is asked again when it shows.
  const isHidden = !element.checkVisibility({ visibilityProperty: true });
  const own = isHidden ? meaning.own : ownOf(named(element, indexNames(), meaning.own.kind.startsWith("pane ")));
  return placeReader().hasLeft(meaning.place, element) || !stillMeans(meaning, element, own, recordReader());
}

export function named(element: Element, names: NameIndex, isPane: boolean): Named {
  const role = roleFor(element, isPane);
  return { element, role, name: nameFor(element, role, names) };
}

/** Styles may add a tick or an arrow to a name, or change its case, as its control is used. */
const gistOf = (text: string): string => squeeze(text.replace(/[^\p{L}\p{N}+-]+/gu, " ")).toLowerCase() || text;

function ownOf({ element, role, name }: Named): Own {
  const showsWords = name !== "" && name !== squeeze(element.getAttribute("title"));
  return {
    kind: `${role} ${element.getAttribute("href") ?? ""}`,
    name: gistOf(name),
    hiddenWords: showsWords || role === "pane" ? undefined : gistOf(squeeze(element.textContent)),
    wasHovered: !showsWords && (hovered.has(element) || element.matches(":hover")),
  };
}

/** The pointer may bring out a label, and a script's tooltip may take the title away. Neither makes another control. */
function isSame(a: Own, b: Own): boolean {
  const reveals = (one: Own, other: Own) => one.hiddenWords === other.name && other.hiddenWords === undefined;
  const lostTitle = (one: Own, other: Own) => one.hiddenWords !== undefined && other.name === "" && other.wasHovered;
  return a.kind === b.kind && (a.name === b.name || reveals(a, b) || reveals(b, a) || lostTitle(a, b));
}

/** Gives each control, in page order, the ref that it had or, if it is new or has changed its meaning, the next one. */
export function giveRefs(controls: Named[], next: number): { refs: Map<Element, number>; next: number } {
  for (const type of ["click", "input"]) addEventListener(type, noteUse, true);
  addEventListener("mouseover", noteHover, true);
  addEventListener("input", noteTyping, true);
  for (const [ref, { element }] of meanings) if (!element.deref()) meanings.delete(ref);
  const [read, { placeOf, hasLeft }] = [recordReader(), placeReader()];
  const refs = new Map<Element, number>();
  const current = new Map<Element, Meaning>();
  const described = controls.map((control) => ({ element: control.element, own: ownOf(control) }));
  for (const twins of Map.groupBy(described, ({ own }) => `${own.kind} ${own.name}`).values())
    for (const [index, { element, own }] of twins.entries()) {
      const earlier = meanings.get(numbers.get(element) ?? 0);
      if (!earlier || hasLeft(earlier.place, element) || !stillMeans(earlier, element, own, read))
        numbers.delete(element);
      const neighbours = [twins[index - 1], twins[index + 1]].flatMap((twin) => twin?.element ?? []);
      const kept = numbers.has(element) ? earlier?.record?.holder.deref() : undefined;
      current.set(element, {
        element: new WeakRef(element),
        own,
        place: placeOf(element),
        record: recordOf(element, neighbours, kept, read),
      });
    }
  for (const { element } of controls) {
    const ref = numbers.get(element) ?? next++;
    numbers.set(element, ref);
    meanings.set(ref, current.get(element) as Meaning);
    refs.set(element, ref);
  }
  return { refs, next };
}

type Read = (holder: Element) => { texts: string[]; siblings: number };

function recordOf(element: Element, twins: Element[], kept: Element | undefined, read: Read): Meaning["record"] {
  const row = closest(element, ROWS);
  const card = twins.length > 0 ? ownPart(element, twins) : kept;
  const holder = [row, card].find((each) => each && read(each).texts.length > 0);
  if (holder) return { holder: new WeakRef(holder), ...read(holder) };
  const dialog = element.matches(FIELDS) ? undefined : closest(element, DIALOGS);
  return dialog && { holder: new WeakRef(dialog), ...read(dialog) };
}

/** The largest part of the page that holds this control and none that reads the same. */
function ownPart(element: Element, twins: Element[]): Element | undefined {
  const shared = new Set(twins.flatMap((twin) => [...lineage(twin)]));
  return lineage(element).find((at) => shared.has(parentOf(at) as Element));
}

function stillMeans({ own, record }: Meaning, element: Element, ownNow: Own, read: Read): boolean {
  if (!isSame(own, ownNow)) return false;
  if (!record) return true;
  const holder = record.holder.deref();
  if (!holder || !contains(holder, element)) return false;
  const now = read(holder);
  const missing = record.texts.filter((text) => !now.texts.includes(text));
  if (missing.length === 0) return true;
  // A quantity or a total follows what was just done in its own row.
  const used = lastUsed?.deref();
  const isAdjusted = used && contains(holder, used) && now.siblings === record.siblings;
  return !!isAdjusted && missing.length < record.texts.length && missing.every((text) => AMOUNT.test(text));
}

/** Each holder is read once, so the answers hold only while the page's scripts do not run. */
function recordReader(): Read {
  const known = new Map<Element, ReturnType<Read>>();
  const counts = new Map<Element | null, number>();
  return (holder) => {
    const parent = holder.parentElement;
    if (!counts.has(parent)) counts.set(parent, parent?.childElementCount ?? 0);
    if (!known.has(holder)) {
      // Past its title and its question, a dialog's text changes as it is filled in.
      const texts = textsIn(holder).take(holder.matches(DIALOGS) ? 2 : MOST_TEXTS);
      const keys = KEYS.flatMap((name) => (holder.hasAttribute(name) ? `${name} ${holder.getAttribute(name)}` : []));
      known.set(holder, { texts: [...keys, ...texts], siblings: counts.get(parent) ?? 0 });
    }
    return known.get(holder) as ReturnType<Read>;
  };
}

function* textsIn(element: Element): Generator<string> {
  for (const child of childrenOf(element)) {
    if (child instanceof Element && !child.matches(NOT_OF_RECORD)) yield* textsIn(child);
    const text = child instanceof Text ? squeeze(child.data).slice(0, 200) : "";
    if (text && !TICKS.test(text)) yield text;
  }
}
