// Finds words in a downloaded file.
import { isUtf8 } from "node:buffer";
import { textMatcher } from "./match.ts";

const PACKED = /^(?:%PDF|PK\p{Cc})/u;
const WINDOW = 65_536;
/** More than the longest text that can be asked for, with room for white space. */
const OVERLAP = 8192;

/** Undefined for a file that is not plain text. */
export function textOfFile(bytes: Buffer): string | undefined {
  const start = bytes.toString("latin1", 0, 4096);
  const wide = start.startsWith("\xff\xfe") ? "utf-16le" : start.startsWith("\xfe\xff") ? "utf-16be" : undefined;
  if (!wide && (PACKED.test(start) || start.includes("\0"))) return undefined;
  return new TextDecoder(wide ?? (isUtf8(bytes) ? "utf-8" : "windows-1252")).decode(bytes);
}

/** As whole words, like text on a page. But a comma between digits may part two cells. */
export function fileHolds(content: string, text: string): boolean {
  const parted = (words: string) => words.replaceAll(",", " , ");
  const match = textMatcher(parted(text));
  for (let at = 0; at < content.length; at += WINDOW - OVERLAP) {
    const part = parted(content.slice(at, at + WINDOW));
    const isLast = at + WINDOW >= content.length;
    // Near a cut, part of a word or of a number could pass for the whole.
    if (match(part).some(({ start, end }) => (at === 0 || start > 2) && (isLast || end < part.length - 2))) return true;
  }
  return false;
}
