const NUMBER = /^-?\d+(?:\.\d+)?$/;
/** A mask may put a country code in front of this many digits. */
const SHORTEST_PHONE_NUMBER = 7;

const lettersOf = (text: string): string =>
  text
    .normalize()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** The amounts that a field's text may mean, with either a point or a comma for decimals. */
function amountsIn(text: string): number[] {
  const bare = text.replace("−", "-").replace(/[^\d.,-]/g, "");
  return bare ? [bare.replaceAll(",", ""), bare.replaceAll(".", "").replace(",", ".")].map(Number) : [];
}

/** A page may format what it is given. It may not drop or cut it. */
export function isKept(wanted: string, held: string): boolean {
  if (held.trim() === wanted.trim()) return true;
  const isNumber = NUMBER.test(wanted);
  if (isNumber && amountsIn(held).includes(Number(wanted))) return true;
  if (isNumber && /[.-]/.test(wanted)) return false;
  const [got, asked] = [lettersOf(held), lettersOf(wanted)];
  // Nothing but signs or emoji, and they did not arrive.
  if (asked === "" && wanted.trim() !== "") return false;
  if (wanted.includes("@") && !held.includes("@")) return false;
  return (
    got === asked ||
    (/^\d+$/.test(asked) &&
      asked.length >= SHORTEST_PHONE_NUMBER &&
      got.endsWith(asked) &&
      got.length - asked.length <= 3)
  );
}
