// Reads text as it appears, and tells Node at once: a toast may be gone, or the document replaced, by the next look.
import type { Passage } from "../../contract/evidence.ts";
import { changes, observeAll, onChange } from "../changes/changes.ts";
import { type Appearances, readAppearances } from "../dom/appearance.ts";
import { contains, parentOf, queryAll } from "../dom/tree.ts";
import { SIGHTING } from "../names.ts";
import { describer } from "../selectors/describe.ts";
import { resolveScopes, type Scope } from "../selectors/scopes.ts";
import { holderOf, passageReader } from "../text/passages.ts";
import { readRuns } from "../text/text-runs.ts";
import { DIALOGS } from "./landmarks.ts";

const SOONEST_MS = 12;
const MOST_A_SAMPLE = 150;
const MOST_COVERS = 500;

const dirty = new Set<Element>();
/** What each element has been seen to say. */
const known = new Set<string>();
let scopes: Scope[] | undefined;
let start: (() => void) | undefined;
let scheduled = false;
let restMs = SOONEST_MS;

export const signature = ({ key, text }: Passage): string => `${key} ${text}`;

/** Sets what is no news: the text of the last look. */
export function knowOnly(passages: Passage[]): void {
  known.clear();
  for (const passage of passages) if (!passage.doubtful) known.add(signature(passage));
}

const isKnown = (passage: Passage): boolean => known.has(signature(passage));

export const isStriking = ({ markedAs, colour, role, message }: Passage): boolean =>
  !!(markedAs ?? colour ?? message) || role === "alert" || role === "status";

export function watch(within: Scope[]): void {
  if (!scopes) onChange(mark);
  scopes = within;
}

/** For a document that arrives while steps run. Text before its scripts have run is not yet the page's word. */
export function watchFromStart(within: Scope[]): void {
  start = () => {
    start = undefined;
    observeAll();
    watch(scopes ?? within);
    mark(document.documentElement);
  };
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", () => setTimeout(() => start?.(), 50));
  else start();
}

/** For text that may be about to go. */
export function sampleNow(): void {
  start?.();
  sample();
}

function mark(element: Element | null): void {
  if (element) dirty.add(element);
  if (scheduled) return;
  scheduled = true;
  // A timer, not an animation frame: on a busy machine it still runs before the page's own timer removes the toast.
  setTimeout(() => {
    scheduled = false;
    sample();
  }, restMs);
}

export function sample(): void {
  // A new tab keeps this script from its blank document, while the next one may still be empty.
  if (!scopes || dirty.size === 0 || !document.documentElement) return;
  const started = performance.now();
  const appearanceOf = readAppearances();
  const changed =
    dirty.size > 200
      ? [document.documentElement]
      : [...dirty].filter((element) => element.isConnected && element.ownerDocument === document);
  const blocks = [...new Set(changed.map((element) => lineAround(element, appearanceOf)))];
  const roots = blocks.filter((block) => !blocks.some((other) => other !== block && contains(other, block)));
  dirty.clear();
  // A cover may have come with the text, and must be known before the text is read.
  const arrivals = changed.flatMap((element) => [...element.querySelectorAll("*")]);
  for (const element of [...changed, ...arrivals.slice(0, MOST_COVERS)]) appearanceOf(element);

  const read = passageReader({ appearanceOf, dialogs: queryAll(DIALOGS, [document]), scopes: resolveScopes(scopes) });
  const describe = describer();
  const runs = roots.flatMap((root) => readRuns(root, appearanceOf)).filter((run) => !run.doubtful);
  const fresh = runs.map((run) => ({ run, passage: read(run) })).filter(({ passage }) => !isKnown(passage));
  for (const { passage } of fresh) known.add(signature(passage));
  const told = fresh
    .sort((a, b) => Number(isStriking(b.passage)) - Number(isStriking(a.passage)))
    .slice(0, MOST_A_SAMPLE);
  // Writing selectors for a whole new page would slow it down; only a message needs one.
  const named = told.map(({ run, passage }) =>
    changes.acting && fresh.length <= 20 ? { ...passage, selector: describe(holderOf(run)) } : passage,
  );
  if (named.length > 0) Reflect.get(globalThis, SIGHTING)?.(JSON.stringify(named));

  restMs = Math.max(SOONEST_MS, (performance.now() - started) * 2);
  // Text that fades or slides in is not yet visible when its element changes.
  const arriving = (root: Element) =>
    root
      .getAnimations({ subtree: true })
      .some((each) => each.playState === "running" && Number.isFinite(each.effect?.getComputedTiming().endTime));
  for (const root of roots.filter(arriving)) mark(root);
}

/** "Not" may stand in a sibling of the element that says "saved". */
function lineAround(element: Element, appearanceOf: Appearances): Element {
  const parent = parentOf(element);
  if (!parent || parent === document.documentElement) return element;
  const { display, position } = appearanceOf(element).style;
  const inRow =
    parent.childElementCount <= 6 && parent !== document.body && appearanceOf(parent).style.display.includes("flex");
  const inLine = display.startsWith("inline") || display === "contents";
  if (position === "fixed" || !(inLine || inRow)) return element;
  return inLine ? lineAround(parent, appearanceOf) : parent;
}
