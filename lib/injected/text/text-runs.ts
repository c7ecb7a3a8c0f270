// Walks the drawn tree, and joins visible text nodes into the runs that a person reads as one.
import { EVIDENCE_LIMITS } from "../../contract/evidence-limits.ts";
import { changes } from "../changes/changes.ts";
import type { Appearances } from "../dom/appearance.ts";
import { area, type Edges, enclose } from "../dom/rect.ts";
import { BUTTON_INPUTS, isEditableRoot } from "../dom/roles.ts";
import { drawsText, readablePart, sightOfText } from "../dom/sight.ts";
import { childrenOf, parentOf, squeeze } from "../dom/tree.ts";

export interface Piece {
  element: Element;
  /** Absent for text that is no node: a button input's label, or generated content. */
  node?: Text;
  /** Where it begins in the node. */
  offset: number;
  /** Where it lies in the run's text. */
  start: number;
  end: number;
}

export interface Run {
  text: string;
  edges: Edges;
  pieces: Piece[];
  doubtful: boolean;
}

type Pseudo = "::before" | "::after";

/** A field's value is not text. */
const SKIPPED =
  /^(?:script|style|noscript|template|head|textarea|select|datalist|iframe|object|canvas|video|audio|title|desc)$/;
/** Text is never joined across the edge of one of these. */
const APART = "button, td, th, li, [role=button], [role=cell], [role=gridcell], [role=alert], [role=status]";

/** Text that is drawn, but lies under something else, is added to `covered`. */
export function readRuns(root: Element, appearanceOf: Appearances, covered?: string[]): Run[] {
  const runs: Run[] = [];
  const range = document.createRange();
  let last: { run: Run; block: Element; line: Edges } | undefined;
  let spaced = false;

  function add(raw: string, lines: Edges[], piece: Omit<Piece, "start" | "end">, block: Element): void {
    const [first, final] = [lines[0], lines.at(-1)];
    if (!first || !final) return;
    const sights = lines.slice(0, 3).map((line) => sightOfText(piece.element, line, appearanceOf));
    if (sights.every((sight) => sight === "hidden")) return void covered?.push(squeeze(raw));
    const doubtful = !sights.includes("seen");
    const gap = last ? gapOnLine(last.line, first) : undefined;
    const joined =
      last?.run.doubtful === doubtful && (last.block === block || gap !== undefined) ? last.run : undefined;
    const run = joined ?? { text: "", edges: first, pieces: [], doubtful };
    if (!joined) runs.push(run);
    else if (spaced || /^\s/.test(raw) || (gap ?? 9) > 2) run.text += " ";
    const start = run.text.length;
    run.text += squeeze(raw);
    run.pieces.push({ ...piece, start, end: run.text.length });
    run.edges = lines.reduce(enclose, run.edges);
    last = { run, block, line: final };
    spaced = /\s$/.test(raw);
  }

  function linesOf(node: Text, element: Element, from: number, to: number): { lines: Edges[]; clipped: boolean } {
    range.setStart(node, from);
    range.setEnd(node, to);
    const drawn = [...range.getClientRects()].filter((rect) => area(rect) > 0);
    const lines = drawn.flatMap((rect) => readablePart(rect, element, appearanceOf) ?? []);
    const width = (list: Edges[]) => list.reduce((sum, { left, right }) => sum + right - left, 0);
    return { lines, clipped: width(lines) < width(drawn) - 4 };
  }

  function addNode(node: Text, element: Element, block: Element): void {
    const { lines, clipped } = linesOf(node, element, 0, node.length);
    if (!clipped || lines.length === 0) {
      add(node.data, lines, { element, node, offset: 0 }, block);
      return;
    }
    // Cut short by an ellipsis or a fixed height: only the words that show count.
    for (const { 0: word, index } of node.data
      .matchAll(/\s*(?:[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\S+)\s*/gu)
      .take(400)) {
      const part = linesOf(node, element, index, index + word.trimEnd().length);
      if (!part.clipped) add(word, part.lines, { element, node, offset: index }, block);
    }
  }

  function addGenerated(element: Element, pseudo: Pseudo, block: Element): void {
    const text = generatedText(element, pseudo);
    if (!text || !drawsText(element, appearanceOf)) return;
    const part = readablePart(element.getBoundingClientRect(), element, appearanceOf);
    add(text, part ? [part] : [], { element, offset: 0 }, block);
  }

  function visit(element: Element, outerBlock: Element): void {
    if (runs.length >= EVIDENCE_LIMITS.passages || SKIPPED.test(element.localName) || isEditableRoot(element)) return;
    const { style, opacity } = appearanceOf(element);
    if (style.display === "none" || (opacity === 0 && !element.querySelector(":modal, :popover-open"))) return;
    if (element.localName === "br") spaced = true;
    const block = style.display === "inline" || style.display === "contents" ? outerBlock : element;
    const apart = element.matches(`${APART}, ${BUTTON_INPUTS}`);
    if (apart) last = undefined;
    let drawn: boolean | undefined;
    addGenerated(element, "::before", block);
    for (const child of childrenOf(element)) {
      if (child instanceof Element) visit(child, block);
      else if (child instanceof Text && !/\S/.test(child.data)) spaced ||= child.length > 0;
      else if (child instanceof Text) {
        drawn ??= drawsText(element, appearanceOf);
        if (drawn) addNode(child, element, block);
      }
    }
    addGenerated(element, "::after", block);
    if (apart) last = undefined;
  }

  visit(root, parentOf(root) ?? root);
  return runs;
}

function generatedText(element: Element, pseudo: Pseudo): string {
  // Reading a pseudo-element's style is slow, so only empty elements are asked, and those that the action changed.
  if (element.hasChildNodes() && !changes.touched.has(element)) return "";
  if (element.matches(BUTTON_INPUTS)) return pseudo === "::before" ? (element as HTMLInputElement).value : "";
  if (element.matches("input, img, br, hr, svg *")) return "";
  const style = getComputedStyle(element, pseudo);
  const content = /^"(.*)"$/.exec(style.content)?.[1] ?? "";
  if (!/[\p{L}\p{N}]/u.test(content)) return "";
  // A tooltip waits in a pseudo-element until it is wanted.
  return style.display !== "none" && style.visibility === "visible" && Number(style.opacity) >= 0.1 ? content : "";
}

/** The distance between two pieces that follow each other closely on one line. */
function gapOnLine(left: Edges, right: Edges): number | undefined {
  const height = Math.min(left.bottom - left.top, right.bottom - right.top);
  const shared = Math.min(left.bottom, right.bottom) - Math.max(left.top, right.top);
  const gap = Math.max(right.left - left.right, left.left - right.right);
  return shared > height / 2 && gap > -3 && gap < height * 0.75 ? gap : undefined;
}

/** The DOM ranges behind part of a run's text. */
export function rangesOf({ pieces }: Run, start: number, end: number): Range[] {
  return pieces
    .filter((piece) => piece.start < end && piece.end > start)
    .map(({ node, element, offset, ...piece }) => {
      const range = document.createRange();
      if (!node) {
        range.selectNode(element);
        return range;
      }
      // A run of white space in the node is one character in the text, and none at the start.
      const units = [...node.data.slice(offset).matchAll(/\s+|\S/g)].filter(
        (unit) => unit.index > 0 || /\S/.test(unit[0]),
      );
      const place = (at: number) => offset + (units[at - piece.start]?.index ?? node.length - offset);
      range.setStart(node, place(Math.max(start, piece.start)));
      range.setEnd(node, place(Math.min(end, piece.end)));
      return range;
    });
}
