// Selects text, as dragging over it would, but without clicking a link or a button in it.
import type { Point } from "../../contract/browsing/pointer.ts";
import { faceOf } from "../dom/drawn-widgets.ts";
import { elementOf } from "../dom/handles.ts";
import { centre } from "../dom/rect.ts";
import { childrenOf, closest, contains, topmostAt } from "../dom/tree.ts";
import { controlOf } from "./controls.ts";

function textsIn(node: Node): Text[] {
  if (node instanceof Text) return [node];
  if (!(node instanceof Element) || node.matches("textarea") || getComputedStyle(node).display === "none") return [];
  return [...childrenOf(node)].flatMap(textsIn);
}

/** Where the words are, whatever white space lies between them. The same case is preferred. */
function spanOf(whole: string, words: string | undefined): [number, number] | undefined {
  const pattern = words?.trim().split(/\s+/).map(RegExp.escape).join("\\s*") ?? "\\S(?:[^]*\\S)?";
  const found = new RegExp(pattern).exec(whole) ?? new RegExp(pattern, "i").exec(whole);
  return found ? [found.index, found.index + found[0].length] : undefined;
}

/** False if the element does not hold the words, or any. */
export function selectText(id: number, words: string | undefined): boolean {
  const given = elementOf(id);
  const field = given.matches("input, textarea") || !given.textContent.trim() ? controlOf(given) : given;
  const isField = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  if (!(isField ? selectInField(field, words) : selectInPage(given, words))) return false;
  // Toolbars for a selection open when the button comes up.
  const { left, bottom } = (isField ? field : (getSelection()?.getRangeAt(0) ?? field)).getBoundingClientRect();
  const init = { bubbles: true, composed: true, clientX: left, clientY: bottom };
  given.dispatchEvent(new PointerEvent("pointerup", init));
  given.dispatchEvent(new MouseEvent("mouseup", init));
  return true;
}

function selectInField(field: HTMLInputElement | HTMLTextAreaElement, words: string | undefined): boolean {
  const span = spanOf(field.value, words);
  if (!span) return false;
  field.focus();
  field.select();
  if (words === undefined) return true;
  if (field.selectionStart !== null) field.setSelectionRange(...span);
  else {
    const selection = getSelection();
    selection?.modify("move", "backward", "documentboundary");
    for (let at = 0; at < span[1]; at++) selection?.modify(at < span[0] ? "move" : "extend", "forward", "character");
  }
  return true;
}

/** Where the words begin and end among an element's text nodes. */
function rangeIn(
  element: Element,
  words: string | undefined,
): [start: [Node, number], end: [Node, number]] | undefined {
  const texts = textsIn(element);
  const span = spanOf(texts.map(({ data }) => data).join(""), words);
  const place = (offset: number, isEnd: boolean): [Node, number] => {
    let left = offset;
    for (const text of texts) {
      if (left < text.length + Number(isEnd)) return [text, left];
      left -= text.length;
    }
    return [element, 0];
  };
  return span && [place(span[0], false), place(span[1], true)];
}

/** The two ends of these words in the lines that an editor draws, if both are in view. */
export function endsOfWords(editorId: number, words: string): [Point, Point] | undefined {
  const editor = elementOf(editorId);
  const face = faceOf(editor) ?? editor;
  const [start, end] = rangeIn(face, words) ?? [];
  if (!start || !end) return undefined;
  const ends = [start, end].map(([node, offset]): Point | undefined => {
    const range = document.createRange();
    range.setStart(node, offset);
    const { x, y } = centre(range.getBoundingClientRect());
    const hit = topmostAt(x, y);
    return hit && contains(face, hit) ? { x, y } : undefined;
  });
  return ends[0] && ends[1] && [ends[0], ends[1]];
}

function selectInPage(element: HTMLElement, words: string | undefined): boolean {
  const [start, end] = rangeIn(element, words) ?? [];
  if (!start || !end) return false;
  const host = start[0].parentElement && closest(start[0].parentElement, "[contenteditable]");
  (host as HTMLElement | undefined)?.focus();
  getSelection()?.setBaseAndExtent(...start, ...end);
  return true;
}
