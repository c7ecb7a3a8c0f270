// Selects text, as dragging over it would, but without pressing on a link or a button in it.
import { elementOf } from "../dom/handles.ts";
import { childrenOf, closest } from "../dom/tree.ts";
import { controlOf } from "./controls.ts";

function textsIn(node: Node): Text[] {
  if (node instanceof Text) return [node];
  if (!(node instanceof Element) || getComputedStyle(node).display === "none") return [];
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

function selectInPage(element: HTMLElement, words: string | undefined): boolean {
  const texts = textsIn(element);
  const span = spanOf(texts.map(({ data }) => data).join(""), words);
  if (!span) return false;
  const place = (offset: number, isEnd: boolean): [Node, number] => {
    let left = offset;
    for (const text of texts) {
      if (left < text.length + Number(isEnd)) return [text, left];
      left -= text.length;
    }
    return [element, 0];
  };
  const [start, end] = [place(span[0], false), place(span[1], true)];
  const host = start[0].parentElement && closest(start[0].parentElement, "[contenteditable]");
  (host as HTMLElement | undefined)?.focus();
  getSelection()?.setBaseAndExtent(...start, ...end);
  return true;
}
