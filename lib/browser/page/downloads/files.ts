// The files of a journal's downloads. They stay out of the evidence, which only says what was found in them.
import type { Download } from "../../../contract/evidence.ts";
import type { Workspace } from "../../../contract/workers/work.ts";
import { fileHolds, mayBeGarbled, textOfFile } from "../../../text/file-text.ts";
import type { Journal } from "../journal.ts";

const files = new WeakMap<Download, { bytes: Buffer; charset?: string; id?: string }>();

export function holdFile(download: Download, bytes: Buffer, charset?: string): void {
  files.set(download, { bytes, charset });
}

/** Stores the file, once, and answers with its id. */
export function keepFile(download: Download, workspace: Workspace): string | undefined {
  const file = files.get(download);
  if (file) file.id ??= workspace.putFile(download.name, file.bytes);
  return file?.id;
}

export function searchFiles({ downloads }: Journal, texts: string[]): void {
  for (const download of downloads) {
    const file = files.get(download);
    const unasked = texts.filter((text) => !download.holds?.some((each) => each.text === text));
    const content = file && unasked.length > 0 ? textOfFile(file.bytes, file.charset) : undefined;
    if (content === undefined) continue;
    const searched = unasked
      .map((text) => ({ text, found: fileHolds(content, text) }))
      .filter(({ text, found }) => found || !mayBeGarbled(content, text));
    download.holds = [...(download.holds ?? []), ...searched];
  }
}
