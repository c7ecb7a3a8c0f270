// Looking into values that a page or a server made up.

export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);

export const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});
export const itemsOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const stringOf = (value: unknown): string | undefined => (typeof value === "string" && value) || undefined;

/** A batch's items, or the one value. */
export const oneOrMany = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);

export const at = (value: unknown, ...path: string[]): unknown =>
  path.reduce((inner, name) => fieldsOf(inner)[name], value);

export function jsonIn(text: string): unknown {
  if (!/^\s*[[{"\dtfn-]/.test(text)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const utf8 = new TextDecoder();
export const textOf = (bytes: Uint8Array | string): string => (typeof bytes === "string" ? bytes : utf8.decode(bytes));

/** What may stand as an operation's name. Anything else is somebody's text. */
export const nameOf = (value: unknown): string | undefined =>
  typeof value === "string" && /^[\p{L}_$/][\p{L}\p{N}_$./:@#-]{0,99}$/u.test(value) ? value : undefined;

/** The names of a batch, each once. */
export const namesOf = (names: unknown[]): string | undefined =>
  [...new Set(names.map(nameOf).filter(Boolean))].slice(0, 5).join(", ") || undefined;

/** A page can nest a value deeper than the stack goes. */
export const DEEPEST = 8;

export type Leaf = [name: string, value: string | number | boolean];

/** The strings, numbers and booleans in a value, each with the name of the nearest field. */
export function* leavesOf(value: unknown, name = "", depth = DEEPEST): Generator<Leaf> {
  if (typeof value === "string" || typeof value === "number" || typeof value === "boolean") yield [name, value];
  else if (depth === 0) return;
  else if (Array.isArray(value)) for (const item of value) yield* leavesOf(item, name, depth - 1);
  else if (isFields(value)) for (const key in value) yield* leavesOf(value[key], key, depth - 1);
}

const MOST_REPEATED = 100_000;

/**
 * Rebuilds a value that was sent as a table of parts which refer to each other. `build` makes one part, and gets the
 * others from `part`. Parts may form circles, or repeat without end, so both depth and repeats are bounded.
 */
export function assemble(root: unknown, build: (key: unknown, part: (key: unknown) => unknown) => unknown): unknown {
  const built = new Map<unknown, { value: unknown; size: number }>();
  let [size, repeated] = [0, 0];
  function part(key: unknown, depth: number): unknown {
    const known = built.get(key);
    if (known) {
      if (known.size > 1) repeated += known.size;
      if (known.size > 1 && repeated > MOST_REPEATED) return "…";
      size += known.size;
      return known.value;
    }
    const start = size++;
    if (depth === 0) return "…";
    built.set(key, { value: "…", size: 1 });
    const value = build(key, (inner) => part(inner, depth - 1));
    if (typeof value === "object" && value !== null) size += Object.keys(value).length;
    built.set(key, { value, size: size - start });
    return value;
  }
  return part(root, DEEPEST);
}

export const mapFields = (fields: Fields, change: (item: unknown) => unknown): Fields =>
  Object.fromEntries(Object.entries(fields).map(([name, item]) => [name, change(item)]));

export const bufferOf = ({ buffer, byteOffset, length }: Uint8Array): Buffer => Buffer.from(buffer, byteOffset, length);

/** A number in groups of seven bits, lowest first, and where it ends. */
export function varintAt(bytes: Uint8Array, start: number): { value: number; end: number } | undefined {
  let value = 0;
  for (const [index, byte] of bytes.subarray(start, start + 8).entries()) {
    value += (byte & 0x7f) * 128 ** index;
    if (byte < 0x80) return { value, end: start + index + 1 };
  }
  return undefined;
}

/** The bytes that follow their own length, and where they end. */
export function sizedAt(bytes: Uint8Array, start: number): { content: Uint8Array; end: number } | undefined {
  const size = varintAt(bytes, start);
  if (!size || size.end + size.value > bytes.length) return undefined;
  return { content: bytes.subarray(size.end, size.end + size.value), end: size.end + size.value };
}
