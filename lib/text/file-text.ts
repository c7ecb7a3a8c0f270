// Finds words in a downloaded file.
import { legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding.js";
import { textMatcher } from "./match.ts";

const BINARY = /^(?:%PDF|PK\p{Cc})|\0/u;
const WINDOW = 65_536;
/** More than the longest text that can be asked for, with room for white space. */
const OVERLAP = 8192;

/** Decodes as the Encoding Standard says: by the byte order mark, else as declared. Undefined unless it is plain text. */
export function textOfFile(bytes: Uint8Array, charset = "utf-8"): string | undefined {
  const text = legacyHookDecode(bytes, normalizeEncoding(charset) ?? "utf-8");
  return BINARY.test(text.slice(0, 4096)) ? undefined : text;
}

/** Letters outside ASCII may be among the bytes that could not be decoded. */
export const mayBeGarbled = (content: string, text: string): boolean =>
  content.includes("\ufffd") && /\P{ASCII}/u.test(text);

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
