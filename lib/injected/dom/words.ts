import { childrenOf, squeeze } from "./tree.ts";

const NO_WORDS = "script, style, template, select, textarea, datalist, desc";
const MOST_CHARS = 1200;

/** Icon fonts draw with private-use characters, and tag characters are not drawn at all. Neither is part of a name. */
export const cleanName = (text: string | null): string =>
  squeeze(text?.replace(/[\p{Co}\u{e0000}-\u{e007f}]/gu, "")).toWellFormed();

/** What an element shows, for those that the rules of ARIA give no name: a clickable `div`, the value of a drawn select. */
export function wordsIn(element: Element, skipped?: string): string {
  const own = getComputedStyle(element).visibility;
  let words = "";
  for (const child of childrenOf(element)) {
    if (words.length > MOST_CHARS) break;
    if (child instanceof Text) words += child.data.replace(/\s+/g, " ");
    if (!(child instanceof Element) || child.matches(skipped ? `${NO_WORDS}, ${skipped}` : NO_WORDS)) continue;
    const { display, visibility } = getComputedStyle(child);
    if (child.localName !== "title" && (display === "none" || visibility !== own)) continue;
    const given = child.getAttribute("aria-label") ?? child.getAttribute("alt");
    const inside = given ?? wordsIn(child, skipped);
    words += display === "inline" && given === null && child.localName !== "br" ? inside : ` ${inside} `;
  }
  return words;
}
