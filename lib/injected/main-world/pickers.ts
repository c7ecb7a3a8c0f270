// Chromium cannot be told the files for showOpenFilePicker, so during an upload step it is answered from here.
import { answer, receive } from "../channel.ts";
import { wrap } from "./wrap.ts";

type Picking = { showOpenFilePicker?: unknown };

let held = false;
let waiting: (PromiseWithResolvers<unknown[]> & { multiple: boolean }) | undefined;

const handleOf = (file: File): unknown =>
  Object.create(
    FileSystemFileHandle.prototype,
    Object.getOwnPropertyDescriptors({
      kind: "file",
      name: file.name,
      getFile: async () => file,
      queryPermission: async () => "granted",
      requestPermission: async () => "granted",
    }),
  );

export function followPickers(): void {
  wrap(window as Picking, "showOpenFilePicker", (call, [options]) => {
    if (!held) return call();
    waiting = { ...Promise.withResolvers(), multiple: !!(options as { multiple?: unknown } | undefined)?.multiple };
    return waiting.promise;
  });
  receive(({ files }) => {
    waiting?.resolve([...files].map(handleOf));
    waiting = undefined;
  });
  answer("waitingPicker", () => waiting && { multiple: waiting.multiple });
  answer("holdPickers", () => {
    held = true;
  });
  answer("releasePickers", () => {
    waiting?.reject(new DOMException("The user aborted a request.", "AbortError"));
    [held, waiting] = [false, undefined];
  });
}
