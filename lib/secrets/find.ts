// Finds secrets in one text: escaped or not, in any letter case, whole or cut short.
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
/** A cut may fall inside an escape, and a sentence may go on after it. */
const CUT = /^(?:(?:%[\da-f]{0,2}){1,4}|\\u?[\da-f]{0,3}|\ufffd)?(?:(…)|$|["')]|\.(?: |$)| answered )/;

/** Makes a function that gives the places of the secrets in a text. They may overlap. */
export function secretFinder(secrets: Secrets): (text: string) => Span[] {
  const spellings = new Set(secrets.flatMap(spellingsOf));
  const pieces = [...new Set([...spellings].map(fold).flatMap(piecesOf))].sort();
  const heads = new Set(pieces.map((piece) => piece.slice(0, SHORTEST_PASSWORD)));

  /** With the password "password", the label "Password" is not a secret. */
  const isOtherWord = (found: string) => /^\p{Lu}\p{Ll}+$/u.test(found) && !spellings.has(found);

  return (original) =>
    decodingsOf(original).flatMap(({ text, origin }) => {
      const folded = fold(text);
      const spans: Span[] = [];
      for (let start = 0; start < folded.length; start++) {
        if (!heads.has(folded.slice(start, start + SHORTEST_PASSWORD))) continue;
        const { wholeEnds, partEnd } = matchAt(pieces, folded, start);
        const end = isCutAt(folded, start, partEnd, origin(partEnd))
          ? partEnd
          : wholeEnds.findLast((each) => each - start >= SHORTEST_INSIDE_WORD || isWholeWord(folded, start, each));
        if (end !== undefined && !isOtherWord(text.slice(start, end))) spans.push([origin(start), origin(end)]);
      }
      return spans;
    });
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
