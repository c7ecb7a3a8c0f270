// What will be the same next time: a message or an address without its ids and dates.
import { unescape as unescapeQuery } from "node:querystring";

const HIDDEN = "[hidden]";
const MONTHS =
  "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";
const DAYS = "(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?";
/** Beside a number, these are part of a date. */
const DATE_WORD = new RegExp(`^\\W*(?:${MONTHS}|${DAYS})\\W*$`, "i");
const AFTER_A_TIME = /^(?:[ap]\.?m|utc|gmt|(?:second|minute|hour|day)s?)\W*$/i;
const FEWEST_LETTERS = 2;

/** A booking code, a slug's suffix or a token may have no digit, and has few vowels or capitals at random. */
const looksRandom = (word: string): boolean => /[b-df-hj-np-tv-xz]{6}|^\W*[A-Z]{5,}\W*$|(?:[a-z][A-Z].*){3}/.test(word);

/** `typed` is what the session typed, which it will type again. */
const changes = (word: string, typed: string[]): boolean => {
  const bare = word.replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, "");
  if (word.includes(HIDDEN)) return true;
  return (/\p{N}/u.test(word) || looksRandom(word)) && !typed.some((value) => value.split(/\s+/).includes(bare));
};

export const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** The runs of words that will be the same, in order. None if too little is left to know the text by. */
export function lastingParts(text: string, typed: string[]): string[] {
  // Chinese and Japanese set no space round a number.
  const pieces = text.split(
    /(\s+|(?<=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])(?=[\w#])|(?<=\w)(?=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]))/u,
  );
  const words = pieces.filter((_, index) => index % 2 === 0);
  const shouts = text === text.toUpperCase();
  const varies = words.map((word) => changes(shouts ? word.toLowerCase() : word, typed));
  for (let spreads = true; spreads; ) {
    spreads = false;
    for (const [index, word] of words.entries()) {
      const [left, right] = [varies[index - 1], varies[index + 1]];
      // In any language, a month stands between its day and its year.
      const isMonth =
        left && right && /^\d{1,2}\.?$/.test(words[index - 1] ?? "") && /^\d{4}\W*$/.test(words[index + 1] ?? "");
      if (!varies[index] && (isMonth || ((left || right) && DATE_WORD.test(word)) || (left && AFTER_A_TIME.test(word))))
        varies[index] = spreads = true;
    }
  }
  const marked = pieces.map((piece, index) => (index % 2 === 0 && varies[index / 2] ? "\0" : piece)).join("");
  const parts = marked
    .split("\0")
    .map((part) => part.trim())
    .filter((part) => /\p{L}/u.test(part));
  return (parts.join("").match(/\p{L}/gu) ?? []).length >= FEWEST_LETTERS ? parts : [];
}

const withoutIds = (path: string, typed: string[]): string =>
  path
    .split("/")
    .map((part) => (/^v\d+$/.test(part) || !changes(unescapeQuery(part), typed) ? part : "*"))
    .join("/");

/** The path, and the route if that is in the fragment. Another site's address keeps its origin. */
export function addressPattern(address: string, siteOrigin: string | undefined, typed: string[]): string | undefined {
  const url = URL.parse(address);
  if (!url?.host) return undefined;
  const isOwn = url.host === URL.parse(siteOrigin ?? "")?.host;
  const route = /^#!?\/[^?]*/.exec(url.hash)?.[0] ?? "";
  return (isOwn ? "" : url.origin) + withoutIds(url.pathname, typed) + withoutIds(route, typed);
}

export function fileNamePattern(name: string): string {
  const [, stem = name, extension = ""] = /^(.+?)(\.\w{1,5})?$/s.exec(name) ?? [];
  return stem.replace(/[\p{L}\p{N}]*\p{N}.*$|\[hidden\].*$/su, "*") + extension;
}
