// Finds secrets in one text: escaped or not, in any letter case, regrouped by an input mask, whole or cut short.
import { decodingsOf } from "./decode.ts";
import { type Secrets, SHORTEST_PASSWORD } from "./gather.ts";

export type Span = [start: number, end: number];

/** A long secret is looked for piece by piece, which bounds the work at each position of a text. */
const PIECE = 32;
/** A shorter secret counts only as a whole word: "test" is not in "latest". */
const SHORTEST_INSIDE_WORD = 8;
const SHORTEST_BEFORE_ELLIPSIS = 4;
const SHORTEST_BEFORE_CUT = 6;
/** No text is cut without an ellipsis before this many characters. */
const EARLIEST_CUT = 40;
/** What input masks put between the groups of a card number, a phone number or a licence key. */
const SEPARATORS = /[\s\p{Pd}./()_,]/gu;
const MASKABLE = /^(?=.*\d)[\p{L}\d]{6,40}$/u;
/** A cut may fall inside an escape, and a sentence may go on after it. */
const CUT = /^(?:(?:%[\da-f]{0,2}){1,4}|\\u?[\da-f]{0,3}|\ufffd)?(?:(…)|$|["')]|\.(?: |$)| answered )/;

/** Makes a function that gives the places of the secrets in a text. They may overlap. */
export function secretFinder(secrets: Secrets): (text: string) => Span[] {
  const spellings = new Set(secrets.flatMap(spellingsOf));
  const folds = [...spellings].map(fold);
  const exact = indexOf(folds);
  const ungrouped = indexOf(folds.map((each) => each.replace(SEPARATORS, "")).filter((each) => MASKABLE.test(each)));

  /** With the password "password", the label "Password" is not a secret. */
  const isOtherWord = (found: string) => /^\p{Lu}\p{Ll}+$/u.test(found) && !spellings.has(found);

  return (original) =>
    decodingsOf(original).flatMap(({ text, origin }) => {
      const folded = fold(text);
      const spans: Span[] = [];
      /** `places` says where each character of `searched` is in the text, unless they are the same. */
      function search({ pieces, heads }: Index, searched: string, places?: number[]): void {
        const endAt = (end: number) => (places ? (places[end - 1] ?? 0) + 1 : end);
        for (let at = 0; at < searched.length; at++) {
          if (!heads.has(searched.slice(at, at + SHORTEST_PASSWORD))) continue;
          const { wholeEnds, partEnd } = matchAt(pieces, searched, at);
          const start = places?.[at] ?? at;
          const isWhole = (end: number) => end - at >= SHORTEST_INSIDE_WORD || isWholeWord(folded, start, endAt(end));
          const isCut = isCutAt(folded, start, endAt(partEnd), origin(endAt(partEnd)));
          const end = isCut ? partEnd : wholeEnds.findLast(isWhole);
          if (end !== undefined && !isOtherWord(text.slice(start, endAt(end))))
            spans.push([origin(start), origin(endAt(end))]);
        }
      }
      search(exact, folded);
      if (ungrouped.pieces.length > 0) search(ungrouped, ...withoutSeparators(folded));
      return spans;
    });
}

interface Index {
  /** Sorted. */
  pieces: string[];
  heads: Set<string>;
}

function indexOf(folds: string[]): Index {
  const pieces = [...new Set(folds.flatMap(piecesOf))].sort();
  return { pieces, heads: new Set(pieces.map((piece) => piece.slice(0, SHORTEST_PASSWORD))) };
}

function withoutSeparators(text: string): [rest: string, places: number[]] {
  const marked = text.replace(SEPARATORS, (sign) => " ".repeat(sign.length));
  const places: number[] = [];
  for (let at = 0; at < marked.length; at++) if (marked[at] !== " ") places.push(at);
  return [marked.replaceAll(" ", ""), places];
}

/** Pages trim a value and squeeze its spaces, and servers decode a cookie. */
const spellingsOf = (secret: string): string[] =>
  decodingsOf(secret.toWellFormed())
    .flatMap(({ text }) => [text.trim(), text.trim().replace(/\s+/g, " ")])
    .filter(({ length }) => length >= SHORTEST_PASSWORD);

/** Keeps the length. A form writes a space as `+`, and a style sheet may show text in capitals. */
const fold = (text: string): string =>
  text.replace(/[\s+]/g, " ").replaceAll("İ", "i").toLowerCase().replaceAll("ς", "σ");

const piecesOf = (text: string): string[] =>
  Array.from({ length: Math.ceil(text.length / PIECE) }, (_, index) =>
    text.slice(0, (index + 1) * PIECE).slice(-PIECE),
  );

/** Where whole pieces that begin at `start` end, and how far the text follows any piece. `pieces` is sorted. */
function matchAt(pieces: string[], text: string, start: number): { wholeEnds: number[]; partEnd: number } {
  const wholeEnds: number[] = [];
  let end = start;
  for (; end < text.length; end++) {
    const prefix = text.slice(start, end + 1);
    const nearest = firstFrom(pieces, prefix);
    if (!nearest?.startsWith(prefix)) break;
    if (nearest === prefix) wholeEnds.push(end + 1);
  }
  return { wholeEnds, partEnd: end };
}

function firstFrom(sorted: string[], wanted: string): string | undefined {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? "") < wanted) low = middle + 1;
    else high = middle;
  }
  return sorted[low];
}

function isCutAt(text: string, start: number, end: number, endInOriginal: number): boolean {
  const cut = CUT.exec(text.slice(end, end + 24));
  if (!cut) return false;
  if (cut[1]) return end - start >= SHORTEST_BEFORE_ELLIPSIS;
  return end - start >= SHORTEST_BEFORE_CUT && endInOriginal >= EARLIEST_CUT;
}

const runsOn = (pair: string): boolean => /^(?:[a-z]{2}|\d{2})$/.test(pair);
const isWholeWord = (text: string, start: number, end: number): boolean =>
  !runsOn(text.charAt(start - 1) + text.charAt(start)) && !runsOn(text.slice(end - 1, end + 1));
