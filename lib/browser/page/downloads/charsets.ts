// Chromium's download events do not say what type the server declared, so it is noted from the responses.
import { withoutFragment } from "../../../text/short-url.ts";
import type { Journal } from "../journal.ts";

interface Declared {
  url: string;
  charset: string;
  size: number;
}

export const LONGEST_URL = 1000;
const MOST_REMEMBERED = 50;
const declared = new WeakMap<Journal, Declared[]>();

const charsetIn = (type = ""): string | undefined => /;\s*charset\s*=\s*"?([\w.:-]+)/i.exec(type)?.[1];

export function noteCharset(journal: Journal, url: string, headers: [name: string, value: string][]): void {
  const header = (wanted: string) => headers.find(([name]) => name.toLowerCase() === wanted)?.[1];
  const charset = charsetIn(header("content-type"));
  if (!charset) return;
  const earlier = declared.get(journal)?.slice(1 - MOST_REMEMBERED) ?? [];
  declared.set(journal, [
    ...earlier,
    { url: url.slice(0, LONGEST_URL), charset, size: Number(header("content-length")) },
  ]);
}

/** A blob that a script fetched and then saved has another address, and is known by its size. */
export function charsetOf(journal: Journal, url: string, size: number): string | undefined {
  if (url.startsWith("data:")) return charsetIn(url.slice(0, url.indexOf(",")));
  const isIt = (each: Declared) => (url.startsWith("blob:") ? each.size === size : each.url === withoutFragment(url));
  return declared.get(journal)?.findLast(isIt)?.charset;
}
