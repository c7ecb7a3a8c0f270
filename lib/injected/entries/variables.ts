// Keeps a variable's value out of other hosts' frames while it is typed, and off the screen afterwards.
// It runs beside the agent, in pages whose calls have variables.
import { isOnHost } from "../../text/hosts.ts";
import { keepStyles } from "../dom/styles.ts";
import { allRoots, queryAll, type Root } from "../dom/tree.ts";
import { AGENT } from "../names.ts";

export interface Concealed {
  value: string;
  hosts?: string[];
}

const VARIABLES = `${AGENT}Variables`;
const HIGHLIGHT = "afterimage-concealed";
const BLACKED_OUT = `::highlight(${HIGHLIGHT}) { color: #000; background: #000; text-shadow: none }`;
const AS_DOTS = "-webkit-text-security";
const KEY_EVENTS = ["keydown", "keypress", "keyup", "beforeinput", "textInput"];

let refusesKeys = false;

/** Until it is called with no hosts, a frame that is not in each of the lists hears no key. */
function keepKeysTo(hostLists: string[][]): void {
  refusesKeys = hostLists.some((hosts) => !isOnHost(origin, hosts));
}

function guardKeys(): void {
  const swallow = (event: Event) => {
    if (!refusesKeys) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of KEY_EVENTS) addEventListener(type, swallow, true);
}

let patterns: RegExp[] = [];
let observer: MutationObserver | undefined;
let isDue = false;
const dotted = new Set<HTMLElement>();

/** A field or a page may part a value into groups. */
function patternOf(value: string): RegExp {
  const characters = [...value.replace(/\s/g, "")].map((each) => `\\u{${each.codePointAt(0)?.toString(16)}}`);
  return new RegExp(characters.join("[\\s-]*"), "giu");
}

/** A page can see what is highlighted, and so test guesses. So a value that has hosts is looked for only there. */
function concealValues(variables: Concealed[]): void {
  const here = variables.filter(({ hosts }) => !hosts || isOnHost(origin, hosts));
  patterns = here.map(({ value }) => patternOf(value));
  if (patterns.length === 0) return;
  if (!observer) {
    observer = new MutationObserver(beforeNextPaint);
    addEventListener("input", beforeNextPaint, true);
  }
  conceal();
}

function beforeNextPaint(): void {
  if (!isDue) requestAnimationFrame(conceal);
  isDue = true;
}

function conceal(): void {
  isDue = false;
  const roots = allRoots();
  for (const root of roots) observer?.observe(root, { subtree: true, childList: true, characterData: true });
  // We have left somebody else's browser.
  if (!Reflect.has(globalThis, AGENT)) {
    observer?.disconnect();
    observer = undefined;
    patterns = [];
  }
  const ranges = roots.flatMap(rangesIn);
  if (ranges.length > 0) CSS.highlights.set(HIGHLIGHT, new Highlight(...ranges));
  else CSS.highlights.delete(HIGHLIGHT);
  const holdsOne = (field: HTMLInputElement) => patterns.some((pattern) => field.value.search(pattern) >= 0);
  const fields = new Set<HTMLElement>(queryAll<HTMLInputElement>("input, textarea", roots).filter(holdsOne));
  for (const field of dotted.difference(fields)) if (dotted.delete(field)) field.style.removeProperty(AS_DOTS);
  for (const field of fields.difference(dotted))
    if (dotted.add(field)) field.style.setProperty(AS_DOTS, "disc", "important");
}

/** A value may lie across several text nodes. */
function rangesIn(root: Root): Range[] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes: { node: Node; start: number }[] = [];
  let text = "";
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    nodes.push({ node, start: text.length });
    text += node.nodeValue;
  }
  const ranges = patterns
    .flatMap((pattern) => [...text.matchAll(pattern)])
    .map(({ index, 0: found }) => {
      const [range, end] = [new Range(), index + found.length];
      const [first, last] = [nodes.findLast(({ start }) => start <= index), nodes.findLast(({ start }) => start < end)];
      if (first) range.setStart(first.node, index - first.start);
      if (last) range.setEnd(last.node, end - last.start);
      return range;
    });
  if (ranges.length > 0) keepStyles(BLACKED_OUT, root);
  return ranges;
}

const variables = { concealValues, keepKeysTo };
export type Variables = typeof variables;

if (!Reflect.has(globalThis, VARIABLES)) {
  Reflect.set(globalThis, VARIABLES, variables);
  guardKeys();
}
