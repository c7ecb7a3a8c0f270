// Undoes the escaping that pages and servers put on a value, and keeps track of where each character came from.

/** A text with some of its escapes undone. */
export interface Decoding {
  text: string;
  /** Where the character at an index began in the original text. */
  origin(index: number): number;
}

interface Escapes {
  pattern: RegExp;
  decode(escaped: string): string;
}

const PERCENT: Escapes = {
  pattern: /%[0-7][\da-f]|%[cd][\da-f]%[89ab][\da-f]|%e[\da-f](?:%[89ab][\da-f]){2}|%f[0-4](?:%[89ab][\da-f]){3}/gi,
  decode: (escaped) => Buffer.from(escaped.replaceAll("%", ""), "hex").toString(),
};

const JSON_STRING: Escapes = {
  pattern: /\\(?:u[\da-fA-F]{4}|["\\/bfnrt])/g,
  decode: (escaped) => JSON.parse(`"${escaped}"`),
};

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
const HTML: Escapes = {
  pattern: /&(?:amp|lt|gt|quot|apos|#\d{1,6}|#x[\da-fA-F]{1,5});/g,
  decode: (escaped) => ENTITIES[escaped.slice(1, -1)] ?? String.fromCodePoint(Number(`0${escaped.slice(2, -1)}`)),
};

/** Some come twice, because an address may be a parameter of another, and JSON may be quoted in JSON. */
const PASSES = [JSON_STRING, JSON_STRING, HTML, PERCENT, PERCENT, JSON_STRING, HTML];

/** Unlike `decodeURIComponent`, it leaves a stray `%` as it is. */
export const decodePercents = (text: string): string => text.replace(PERCENT.pattern, PERCENT.decode);

/** The text itself, and what it becomes as each layer of escapes is undone. */
export function decodingsOf(text: string): Decoding[] {
  let last: Decoding = { text, origin: (index) => index };
  const all = [last];
  for (const escapes of PASSES) {
    if (last.text.search(escapes.pattern) < 0) continue;
    last = decoded(last, escapes);
    all.push(last);
  }
  return all;
}

function decoded(source: Decoding, { pattern, decode }: Escapes): Decoding {
  const origins: number[] = [];
  let read = 0;
  const text = source.text.replace(pattern, (escaped: string, at: number) => {
    while (read < at) origins.push(read++);
    const plain = decode(escaped);
    origins.push(...Array<number>(plain.length).fill(at));
    read += escaped.length;
    return plain;
  });
  return { text, origin: (index) => source.origin(origins[index] ?? read + index - origins.length) };
}
