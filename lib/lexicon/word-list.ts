/** One language's words. Each list holds patterns, set apart by commas. A `*` after a letter is any ending. */
export interface Vocabulary {
  /** Its words are written without spaces between them. */
  unspaced?: boolean;
  negators: string;
  successes?: string;
  /** Told to the reader: something went wrong, we could not, try again. Ordinary content seldom sounds like it. */
  notices: string;
  /** Failed, refused, invalid, expired, missing, taken. A page may also use these of something else. */
  failures: string;
  /** Phrases that hold a word of failure or a negator, and deny nothing. */
  harmless?: string;
}

/** The letters and marks of the lists' scripts. Each use of a class such as \p{L} takes a millisecond to compile. */
const ENDING = "[A-Za-z\\u00c0-\\u1fff\\u3041-\\ud7ff]*";

/** One pattern from a list, to try on folded text. */
export function words(list: string, unspaced = false): RegExp {
  const either = list
    .trim()
    .normalize("NFKC")
    .replaceAll("ı", "i")
    .replace(/(?<=[\p{L}\p{M}])(?<!\\\w)\*/gu, ENDING)
    .split(/\s*,\s+/)
    .join("|");
  // A hyphen makes one word of two: "non-profit", "error-free".
  const whole = `(?<![\\p{L}\\p{N}]|\\p{L}-)(?:${either})(?![\\p{L}\\p{N}]|-\\p{L})`;
  return new RegExp(unspaced ? either : whole, "u");
}
