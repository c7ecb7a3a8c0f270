// What an edit changed, from two snapshots of a page. Pure.
import type { ElementChange, Snapshot } from "../../../contract/diagnosis/layout.ts";

type Item = Snapshot["elements"][number];

interface Node extends Omit<Item, "style"> {
  index: number;
  style: Record<string, string>;
  children: Node[];
  /** The start of all the text inside it. */
  content: string;
}

/** `index` is its place in the later snapshot. For a removed element that is its parent's, and `lost` says what it was. */
export interface FoundChange extends Omit<ElementChange, "selector"> {
  index: number;
  lost?: string;
}

type Styles = Record<string, [from: string, to: string]>;

const MOST_CHANGES = 30;
const INHERITED =
  /^(?:color|font-|line-height|letter-|text-(?:align|transform|indent|shadow|wrap)|white-|overflow-wrap|word-|list-|border-collapse|direction|pointer-|visibility|fill|stroke)/;
/** From the surest sign that two siblings are the same element, to the weakest. */
const IDENTITIES: ((node: Node) => string | undefined)[] = [
  ({ tag, id }) => id && `${tag}#${id}`,
  ({ tag, classes, content }) => `${tag}.${classes} ${content}`,
  ({ tag, content }) => content && `${tag} ${content}`,
  ({ tag, classes }) => `${tag}.${classes}`,
  ({ tag }) => tag,
];

export function changesBetween(before: Snapshot, after: Snapshot): FoundChange[] {
  const found: { change: FoundChange; likeness: string }[] = [];
  const isCut = before.truncated || after.truncated;
  const lastPaths = new Set([before, after].flatMap((each) => (each.truncated ? pathToLast(each) : [])));

  function note(kind: FoundChange["kind"], node: Node, more: Partial<FoundChange> = {}): void {
    const change = { kind, index: node.index, text: node.content.slice(0, 60) || undefined, box: node.box, ...more };
    const likeness = kind === "text" ? node.index : kind === "style" ? more.styles : node.classes;
    found.push({ change, likeness: JSON.stringify([kind, node.tag, likeness]) });
  }

  function compare(old: Node, now: Node, outer: Styles): void {
    const all = differences(old.style, now.style);
    const styles = ownOf(all, outer);
    if (Object.keys(styles).length > 0) note("style", now, { styles });
    if (isHidden(old) || isHidden(now)) return;
    if (old.text !== now.text) note("text", now, aroundDifference(old.text, now.text));
    const pairs = pairUp(old.children, now.children);
    const moved = outOfOrder(now.children.flatMap((child) => pairs.get(child) ?? []));
    // Where a snapshot was cut off, what is missing from it may well have been there.
    const isWhole = !isCut || ![old, now].some(({ box }) => lastPaths.has(box));
    for (const child of now.children) {
      const earlier = pairs.get(child);
      if (earlier && moved.has(earlier) && takesRoom(child)) note("moved", child);
      if (earlier) compare(earlier, child, all);
      else if (isWhole && takesRoom(child)) note("added", child);
    }
    const kept = new Set(pairs.values());
    for (const child of old.children)
      if (isWhole && !kept.has(child) && takesRoom(child))
        note("removed", child, { index: now.index, lost: sketch(child) });
  }

  const [old, now] = [treeOf(before), treeOf(after)];
  if (old && now) compare(old, now, {});
  return [...Map.groupBy(found, ({ likeness }) => likeness).values()]
    .flatMap((alike) => (alike[0] ? { ...alike[0].change, count: alike.length > 1 ? alike.length : undefined } : []))
    .sort((a, b) => Number(a.kind === "text") - Number(b.kind === "text"))
    .slice(0, MOST_CHANGES);
}

function treeOf({ elements, styles }: Snapshot): Node | undefined {
  const nodes = elements.map((item, index): Node => {
    return { ...item, index, style: styles[item.style] ?? {}, children: [], content: "" };
  });
  for (const node of nodes) nodes[node.parent]?.children.push(node);
  for (const node of nodes.toReversed())
    node.content = [node.text, ...node.children.map(({ content }) => content)].filter(Boolean).join(" ").slice(0, 200);
  return nodes[0];
}

/** The boxes of the last element and of its ancestors. */
function pathToLast({ elements }: Snapshot): Item["box"][] {
  const path = [];
  for (let at = elements.at(-1); at; at = elements[at.parent]) path.push(at.box);
  return path;
}

const isHidden = ({ style }: Node): boolean => style.display === "none";
const takesRoom = (node: Node): boolean => node.box.width * node.box.height > 1 || node.children.some(takesRoom);

const sketch = ({ tag, id, classes = "" }: Node): string =>
  id ? `#${id}` : [tag, ...classes.split(/\s+/).filter(Boolean).slice(0, 2)].join(".");

/** For each of the later siblings, the earlier one that it is. */
function pairUp(old: Node[], now: Node[]): Map<Node, Node> {
  const pairs = new Map<Node, Node>();
  const free = new Set(old);
  for (const identityOf of IDENTITIES) {
    const waiting = Map.groupBy(free, identityOf);
    for (const node of now) {
      const identity = pairs.has(node) ? undefined : identityOf(node);
      const earlier = identity ? waiting.get(identity)?.shift() : undefined;
      if (earlier && free.delete(earlier)) pairs.set(node, earlier);
    }
  }
  return pairs;
}

/** The fewest that must have moved: all but the longest run that kept its order. Empty elements are all alike. */
function outOfOrder(nodes: Node[]): Set<Node> {
  const telling = nodes.filter(({ content, id }) => content || id);
  const runs: { node: Node; previous?: (typeof runs)[number] }[] = [];
  for (const node of telling) {
    const length = runs.findLastIndex((run) => run.node.index < node.index) + 1;
    runs[length] = { node, previous: runs[length - 1] };
  }
  const moved = new Set(telling);
  for (let at = runs.at(-1); at; at = at.previous) moved.delete(at.node);
  return moved;
}

function differences(old: Node["style"], now: Node["style"]): Styles {
  const names = [old, now].some(({ display }) => display === "none") ? ["display"] : Object.keys({ ...old, ...now });
  const pairs = names.map((name): [string, Styles[string]] => [name, [old[name] ?? "none", now[name] ?? "none"]]);
  return Object.fromEntries(pairs.filter(([, [from, to]]) => rounded(from) !== rounded(to)));
}

/** A script that measures the page gets slightly different fractions each time. */
const rounded = (value: string): string => value.replace(/\d+\.\d{2,}(?=px)/g, (px) => Number(px).toFixed(1));

const ratioOf = (change?: Styles[string]): number =>
  change?.every((value) => /^-?[\d.]+px$/.test(value))
    ? Number.parseFloat(change[1]) / Number.parseFloat(change[0])
    : Number.NaN;

/** Without what only follows from its parent's change, or from its own colour or font size. */
function ownOf(all: Styles, outer: Styles): Styles {
  const isDerived = (name: string, change: Styles[string]): boolean => {
    if (INHERITED.test(name) && String(outer[name]) === String(change)) return true;
    const { color } = all;
    if (name !== "color" && color && change[0].replace(...color) === change[1] && !name.endsWith("background-color"))
      return true;
    const base = name === "font-size" ? outer["font-size"] : all["font-size"];
    return Math.abs(ratioOf(change) - ratioOf(base)) < 0.005;
  };
  return Object.fromEntries(Object.entries(all).filter(([name, change]) => !isDerived(name, change)));
}

function aroundDifference(old = "", now = ""): Pick<FoundChange, "text" | "textBefore"> {
  let same = 0;
  while (same < old.length && old[same] === now[same]) same++;
  const from = same > 50 ? same - 20 : 0;
  const part = (text: string) => (from > 0 ? "…" : "") + text.slice(from, from + 80).toWellFormed();
  return { text: part(now), textBefore: part(old) };
}
