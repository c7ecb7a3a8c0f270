// Pasting and copying by events alone. Chromium's own clipboard is shared by every caller, and is never read.
import type { Clip } from "../../contract/values.ts";
import { focusedElement } from "../dom/tree.ts";

let lastKey: KeyboardEvent | undefined;

export function followKeys(): void {
  const note = (event: KeyboardEvent) => {
    lastKey = event;
  };
  addEventListener("keydown", note, true);
}

/** False if the page took the event for itself. */
const offer = (type: "paste" | "copy", clipboardData: DataTransfer): boolean =>
  (focusedElement() ?? document).dispatchEvent(
    new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );

/** Does nothing unless this document has the focus. `byKey` leaves it to the page to turn the last key down. */
export function paste(clip: Clip, byKey: boolean): void {
  if (!document.hasFocus() || focusedElement()?.matches("iframe, frame")) return;
  if (byKey && lastKey?.defaultPrevented) return;
  const transfer = new DataTransfer();
  for (const [type, data] of Object.entries(clip))
    if (!type.startsWith("image/")) transfer.setData(type, data);
    else transfer.items.add(new File([Uint8Array.fromBase64(data)], `image.${type.slice(6)}`, { type }));
  if (!offer("paste", transfer)) return;
  const { "text/plain": text, "text/html": html } = clip;
  if (html && (focusedElement() as HTMLElement | null)?.isContentEditable)
    document.execCommand("insertHTML", false, html);
  else if (text) document.execCommand("insertText", false, text);
}

/** What is selected. An editor gives all of it, also the lines that it has not drawn. */
export function selectedText(): string {
  const transfer = new DataTransfer();
  if (!offer("copy", transfer)) return transfer.getData("text/plain");
  const field = focusedElement();
  return field instanceof HTMLTextAreaElement
    ? field.value.slice(field.selectionStart, field.selectionEnd)
    : String(getSelection());
}
