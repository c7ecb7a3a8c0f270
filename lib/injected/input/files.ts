// Gives files to a file field, or to a page that has asked for them with showOpenFilePicker.
import { ask, handOver } from "../channel.ts";
import { elementOf } from "../dom/handles.ts";
import { announce } from "./fields.ts";

export interface GivenFile {
  name: string;
  contentType?: string;
  data: string;
}

function transferOf(files: GivenFile[]): DataTransfer {
  const transfer = new DataTransfer();
  for (const { name, contentType, data } of files)
    transfer.items.add(new File([Uint8Array.fromBase64(data)], name, { type: contentType }));
  return transfer;
}

/** Answers with why the files were not taken, if they were not. */
export function giveFiles(id: number, files: GivenFile[]): string | undefined {
  const field = elementOf(id) as HTMLInputElement;
  if (files.length > 1 && !field.multiple) return "takes only one file";
  field.files = transferOf(files).files;
  announce(field);
  return undefined;
}

/** Until this is called again, the page's next picker waits for `answerPicker`. */
export const holdPickers = (hold: boolean): void => ask(hold ? "holdPickers" : "releasePickers");

export const isPicking = (): boolean => ask("waitingPicker") !== undefined;

/** Undefined if no picker is waiting in this document. */
export function answerPicker(files: GivenFile[]): { refusal?: string } | undefined {
  const picker = ask("waitingPicker");
  if (!picker) return undefined;
  if (files.length > 1 && !picker.multiple) return { refusal: "takes only one file" };
  handOver(transferOf(files));
  return {};
}
