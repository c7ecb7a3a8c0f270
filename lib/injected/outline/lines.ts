// Reads one document into lines of visible text and controls, in one walk.
import { type Appearances, readAppearances } from "../dom/appearance.ts";
import { indexNames } from "../dom/aria-name.ts";
import { hidesItsContent } from "../dom/components.ts";
import { isSectioned } from "../dom/drawn-widgets.ts";
import { selectBehind, widgetOfSelect } from "../dom/enhanced-selects.ts";
import { documentKey, elementOf, idOf } from "../dom/handles.ts";
import { isInert } from "../dom/inert.ts";
import type { Edges } from "../dom/rect.ts";
import { FIELDS, isEditableRoot } from "../dom/roles.ts";
import { pageScroller } from "../dom/scrolling.ts";
import { drawsText, isLaidOut, isShown, readablePart } from "../dom/sight.ts";
import { allRoots, childrenOf, contains, lineage, parentOf, squeeze } from "../dom/tree.ts";
import { cleanName } from "../dom/words.ts";
import { openDialogs } from "../look/landmarks.ts";
import { actionable, isControl, surfaceOf } from "../selectors/actionable.ts";
import { CELLS, columnCounter, type Row } from "./columns.ts";
import { type Control, controlOf } from "./controls.ts";
import { legibility } from "./legible.ts";
import { isBranch, SUBTREE } from "./naming.ts";
import { isPane } from "./panes.ts";
import { giveRefs, type Named, named } from "./refs.ts";

export interface Line {
  kind?: "heading" | "alert" | "status" | "row" | "item" | "dialog" | "frame";
  level?: number;
  inDialog?: boolean;
  /** All of it shows only under the pointer, as the entries of a menu may. */
  onHover?: boolean;
  /** `null` parts two cells. */
  parts: (string | Control | null)[];
  /** In the document's own viewport. */
  top: number;
  bottom: number;
  /** For a frame: the number of its element. */
  owner?: number;
}

/** What an element's ancestors say of the lines inside it. */
interface Setting extends Pick<Line, "kind" | "level" | "inDialog"> {
  /** Blocks do not begin a new line here. */
  joined?: boolean;
  /** Its words are a control's name, and have been said. */
  said?: boolean;
  row?: Row;
}

/** What the first walk over the document has found. */
interface Survey {
  controls: Map<Element, Named>;
  refs: Map<Element, number>;
  panes: Set<Element>;
  positioned: Element[];
}

const SKIPPED = /^(?:script|style|noscript|template|head|datalist|object|video|audio|title|desc|select|textarea)$/;
const ALERTS = "[role=alert], [aria-live=assertive]";
const STATUSES = "[role=status], .toast, .alert";
const NAMED_BY_CONTENT =
  /^(?:clickable|link|button|tab|option|treeitem|menuitem\w*|checkbox|radio|switch|\w*cell|\w+header|heading)$/;
const MOST_LINES = 50_000;
/** A box no taller than this reads as one line, and a row no taller than that as one row. */
const [LINE_PX, ROW_PX] = [64, 200];

/** `roots` are the elements to read, by their numbers; by default the whole document. */
export function readLines(nextRef: number, roots?: number[]) {
  const [appearanceOf, names] = [readAppearances(), indexNames()];
  const [panes, positioned] = [new Set<Element>(), [] as Element[]];
  const listed = actionable(appearanceOf, (element) => {
    if (appearanceOf(element).isPositioned) positioned.push(element);
    return isPane(element, appearanceOf) && !!panes.add(element);
  });
  const controls = new Map(listed.map((element) => [element, named(element, names, panes.has(element))]));
  const { refs, next } = giveRefs([...controls.values()], nextRef);
  const reader = lineReader(appearanceOf, { controls, refs, panes, positioned });
  let last: Element | undefined;
  for (const root of roots?.map(elementOf) ?? [document.body ?? document.documentElement]) {
    if (!root || (last && contains(last, root))) continue;
    reader.read(root);
    last = root;
  }
  const { lines } = reader;
  return {
    lines,
    nextRef: next,
    document: documentKey,
    title: cleanName(document.title),
    cut: lines.length >= MOST_LINES,
    endsEarly: !roots && endsEarly(lines),
  };
}

/** The page scrolls far past its last line, as it does round a virtual list. */
function endsEarly(lines: Line[]): boolean {
  const { scrollHeight, scrollTop } = pageScroller();
  const lowest = lines.reduce((most, { bottom }) => Math.max(most, bottom), 0);
  return lines.length > 0 && scrollHeight - scrollTop - lowest > 2 * innerHeight;
}

function holdersOf(controls: Iterable<Element>): Set<Element> {
  const holders = new Set<Element>();
  for (const control of controls)
    for (const at of lineage(parentOf(control))) {
      if (holders.has(at)) break;
      holders.add(at);
    }
  return holders;
}

function lineReader(appearanceOf: Appearances, { controls, refs, panes, positioned }: Survey) {
  const dialogs = new Set(openDialogs(allRoots(), appearanceOf));
  const { isLegible, isCovered } = legibility(appearanceOf, [...dialogs], positioned);
  const holders = holdersOf(controls.keys().filter((each) => isControl(each) || isEditableRoot(each)));
  const beginRow = columnCounter();
  const range = document.createRange();
  /** The cells that have begun since the last word, while a row has no line yet. */
  let gaps = 0;
  const lines: Line[] = [];
  let line: Line | undefined;

  function add(part: string | Control, { top, bottom }: Edges, { kind, level, inDialog }: Setting): void {
    if (!line) {
      line = { kind, level, inDialog, parts: Array(gaps).fill(null), top, bottom };
      gaps = 0;
      lines.push(line);
    }
    line.onHover = undefined;
    line.top = Math.min(line.top, top);
    line.bottom = Math.max(line.bottom, bottom);
    append(part);
  }

  function append(part: Line["parts"][number]): void {
    const parts = line?.parts ?? [];
    const last = parts.at(-1);
    if (typeof part === "string" && typeof last === "string") parts[parts.length - 1] = last + part;
    else if (part !== " ") parts.push(part);
  }

  function addText(node: Text, element: Element, setting: Setting): void {
    range.selectNodeContents(node);
    const readable = [...range.getClientRects()].flatMap((rect) => readablePart(rect, element, appearanceOf) ?? []);
    const [first, last] = [readable[0], readable.at(-1)];
    if (!first || !last || ![first, last].some((each) => isLegible(element, each))) return;
    add(node.data, { ...first, bottom: last.bottom }, setting);
  }

  function addControl(control: Named, setting: Setting, isSaid?: true): void {
    const { element } = control;
    const surface = surfaceOf(element, appearanceOf);
    const edges = surface.getBoundingClientRect();
    // A field often lies under its own drawn face.
    if (element.matches("a, button") && surface === element && isCovered(element, element.getClientRects()[0] ?? edges))
      return;
    const onHover =
      (line?.onHover ?? !line) && surface !== element && !isLaidOut(element) && element.matches("a, button");
    add({ ...controlOf(control, refs.get(element) ?? 0, panes.has(element)), isSaid }, edges, setting);
    if (line && onHover) line.onHover = true;
  }

  function beginCell(cell: Element, row: Row): void {
    const steps = row.advance(cell);
    if (line) line.parts.push(...Array(steps).fill(null));
    else gaps += steps;
  }

  function addOpening(element: Element, kind: "dialog" | "frame", inDialog?: boolean): void {
    const { top, bottom } = element.getBoundingClientRect();
    const parts = [element.ariaLabel ?? element.getAttribute("title") ?? ""];
    lines.push({ kind, inDialog, parts, top, bottom, owner: kind === "frame" ? idOf(element) : undefined });
    line = undefined;
  }

  function addContent(element: Element, setting: Setting): void {
    let drawn: boolean | undefined;
    for (const child of childrenOf(element)) {
      if (child instanceof Element) visit(child, setting);
      else if (!(child instanceof Text) || setting.said) continue;
      else if (!/\S/.test(child.data)) append(" ");
      else {
        drawn ??= drawsText(element, appearanceOf);
        if (drawn) addText(child, element, setting);
      }
    }
  }

  function addElement(element: Element, setting: Setting): void {
    const control = controls.get(element);
    if (!control) {
      const alt = element instanceof HTMLImageElement && !setting.said ? squeeze(element.alt) : "";
      if (alt && isShown(element, appearanceOf)) add(` (image: ${alt}) `, element.getBoundingClientRect(), setting);
      if (!setting.said && hidesItsContent(element) && isShown(element, appearanceOf))
        add(` (out of reach: what <${element.localName}> draws) `, element.getBoundingClientRect(), setting);
      const labelled =
        element instanceof HTMLLabelElement &&
        element.control &&
        controls.get(widgetOfSelect(element.control) ?? element.control);
      const said = !!labelled && labelled.name !== "" && !labelled.element.matches("[aria-label], [aria-labelledby]");
      const isDead = isControl(element) && isInert(element);
      addContent(element, said || isDead ? { ...setting, said: true } : setting);
    } else if (control.role === "pane") {
      addControl(control, setting);
      if (!setting.row) line = undefined;
      addContent(element, setting);
    } else if (isSectioned(element) || selectBehind(element) || isBranch(element)) {
      addControl(control, setting);
      addContent(element, { ...setting, said: true });
    } else if (element.matches(FIELDS) || isEditableRoot(element) || (!holders.has(element) && isLeaf(control)))
      addControl(control, setting);
    else {
      addContent(element, setting);
      addControl(control, setting, NAMED_BY_CONTENT.test(control.role) && !element.ariaLabel ? true : undefined);
    }
  }

  function visit(element: Element, given: Setting): void {
    const outer = given.said && element.matches(SUBTREE) ? { ...given, said: false, joined: false } : given;
    if (lines.length >= MOST_LINES || (SKIPPED.test(element.localName) && !controls.has(element))) return;
    const { display } = appearanceOf(element).style;
    if (display === "none" && !controls.has(element) && !holders.has(element)) return;
    if (element.matches("iframe, frame")) {
      if (isShown(element, appearanceOf)) addOpening(element, "frame", outer.inDialog);
      return;
    }
    const isDialog = dialogs.has(element);
    if (isDialog) addOpening(element, "dialog", true);
    const isInline = /^(?:inline|contents|ruby|none)/.test(display) && element.localName !== "br";
    const own: Setting | undefined = isDialog ? { inDialog: true } : settingOf(element, outer, isInline);
    if (own?.kind === "row") own.row = beginRow(element);
    if (outer.row && element.matches(CELLS)) beginCell(element, outer.row);
    const edge = () => {
      if (own?.row) gaps = 0;
      if (own || (!isInline && !outer.joined)) line = undefined;
      else if (!isInline) append(" ");
      else if (display !== "inline" && display !== "contents") append(" ");
    };
    edge();
    const isStrip = /flex|grid/.test(display) && element.getBoundingClientRect().height <= LINE_PX;
    addElement(element, isStrip ? { ...(own ?? outer), joined: true } : (own ?? outer));
    edge();
  }

  return {
    lines,
    read(root: Element) {
      line = undefined;
      visit(root, {});
    },
  };
}

/** Its name says all that is in it. */
function isLeaf({ element, name, role }: Named): boolean {
  if (element.querySelector("iframe") || element.matches("tr, [role=row], [role=listbox]")) return false;
  if (name.endsWith("…") && name.length > 200) return false;
  return (
    isControl(element) ||
    role === "gridcell" ||
    (role === "clickable" && !element.ariaLabel) ||
    !/\S/.test(element.textContent)
  );
}

/** Undefined for an element that only passes on what it was given. */
function settingOf(element: Element, { inDialog, kind, joined }: Setting, isInline: boolean): Setting | undefined {
  const fits = (px: number) => element.getBoundingClientRect().height <= px;
  if (kind === "alert" || kind === "status") return undefined;
  if (element.matches(ALERTS)) return { kind: "alert", inDialog, joined: fits(ROW_PX) };
  if (element.matches(STATUSES)) return { kind: "status", inDialog, joined: fits(ROW_PX) };
  if (element.matches("tr, [role=row]")) return fits(ROW_PX) ? { kind: "row", inDialog, joined: true } : { inDialog };
  if (element.matches("h1, h2, h3, h4, h5, h6, [role=heading]") && kind !== "row" && kind !== "item") {
    const level = Math.min(6, Math.max(1, Number(element.ariaLevel ?? element.localName[1]) || 2));
    return { kind: "heading", level, inDialog, joined: true };
  }
  const isItem = !isInline && element.matches("li, [role=listitem]") && (!joined || kind === "item");
  return isItem ? (fits(ROW_PX) ? { kind: "item", inDialog, joined: true } : { inDialog }) : undefined;
}
