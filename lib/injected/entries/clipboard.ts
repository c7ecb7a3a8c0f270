// Runs in the page's own world. Chromium has one clipboard for all callers, so each page gets its own, kept by Node.
import type { Clip } from "../../contract/values.ts";
import { ask } from "../channel.ts";
import { listenFirst, wrap } from "../main-world/wrap.ts";
import { CLIPBOARD } from "../names.ts";

const toNode: ((message: string) => void) | undefined = Reflect.get(globalThis, CLIPBOARD);
Reflect.deleteProperty(globalThis, CLIPBOARD);

function store(clip: Clip): void {
  ask("noteCopying");
  toNode?.(JSON.stringify({ clip }));
}

function load(): Promise<Clip> {
  if (!document.hasFocus()) return Promise.reject(new DOMException("Document is not focused.", "NotAllowedError"));
  return new Promise((resolve) => {
    performance.addEventListener(CLIPBOARD, (event) => resolve((event as CustomEvent<Clip>).detail), { once: true });
    toNode?.("{}");
  });
}

const isImage = (type: string): boolean => type.startsWith("image/");

async function storeItem(item: ClipboardItem | undefined): Promise<void> {
  const clip: Clip = {};
  for (const type of item?.types ?? []) {
    const blob = await (item as ClipboardItem).getType(type);
    clip[type] = isImage(type) ? (await blob.bytes()).toBase64() : await blob.text();
  }
  store(clip);
}

function itemsOf(clip: Clip): ClipboardItem[] {
  const blobs = Object.entries(clip).map(([type, data]) => [
    type,
    new Blob([isImage(type) ? Uint8Array.fromBase64(data) : data], { type }),
  ]);
  return blobs.length > 0 ? [new ClipboardItem(Object.fromEntries(blobs))] : [];
}

function selection(field: EventTarget | undefined): Clip {
  const isField = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  const text = isField && field.type === "password" ? "" : String(getSelection());
  return text ? { "text/plain": text } : {};
}

/** Pages that are not a secure context have no such API. */
if (navigator.clipboard) {
  wrap(Clipboard.prototype, "writeText", async (_, [text]) => store({ "text/plain": String(text) }));
  wrap(Clipboard.prototype, "write", (_, [items]) => storeItem((items as ClipboardItem[])[0]));
  wrap(Clipboard.prototype, "readText", async () => (await load())["text/plain"] ?? "");
  wrap(Clipboard.prototype, "read", async () => itemsOf(await load()));
  wrap(Permissions.prototype, "query", (call, [asked]) => {
    const status = call() as Promise<PermissionStatus>;
    if (!String((asked as PermissionDescriptor | undefined)?.name).startsWith("clipboard-")) return status;
    return status.then((real) => Object.defineProperty(real, "state", { value: "granted" }));
  });
}

// Our own pasting is by an event that we make. One that Chromium makes would bring another caller's text.
listenFirst(window, "paste", (event) => {
  if (!event.isTrusted) return;
  event.preventDefault();
  event.stopImmediatePropagation();
});

let copying: { event: ClipboardEvent; given: Clip } | undefined;

for (const type of ["copy", "cut"])
  listenFirst(window, type, (event) => {
    if (!event.isTrusted) return;
    copying = { event: event as ClipboardEvent, given: {} };
    const selected = selection(event.composedPath()[0]);
    if (selected["text/plain"]) store(selected);
  });

// What the page puts in the event takes the place of the selection.
wrap(DataTransfer.prototype, "setData", (call, [type, data], transfer) => {
  if (copying && transfer === copying.event.clipboardData) {
    copying.given[/^text$/i.test(String(type)) ? "text/plain" : String(type)] = String(data);
    store(copying.given);
  }
  return call();
});
