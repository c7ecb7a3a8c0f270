// Values that IndexedDB can hold and JSON cannot, in the tagged form of Playwright's storage state.

const TYPED_ARRAYS = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
};

const NAMED: [string, unknown][] = [
  ["undefined", undefined],
  ["null", null],
  ["NaN", Number.NaN],
  ["Infinity", Number.POSITIVE_INFINITY],
  ["-Infinity", Number.NEGATIVE_INFINITY],
  ["-0", -0],
];

interface Tagged {
  v?: string;
  d?: string;
  bi?: string;
  r?: { p: string; f: string };
  e?: { n: string; m: string };
  ta?: { b: string; k: keyof typeof TYPED_ARRAYS };
  ab?: { b: string };
  ref?: number;
  /** Older versions of Playwright write lists and objects so, and number them. */
  a?: unknown[];
  o?: { k: string; v: unknown }[];
  id?: number;
}

const toBase64 = (bytes: Uint8Array): string => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
const fromBase64 = (text: string): ArrayBuffer => Uint8Array.from(atob(text), (char) => char.charCodeAt(0)).buffer;

/** Throws a `TypeError` for what cannot leave the browser, such as a file or a key of Web Crypto's. */
export function encode(value: unknown, seen = new Map<unknown, number>()): unknown {
  const named = NAMED.find(([, each]) => Object.is(each, value));
  if (named) return { v: named[0] };
  if (typeof value === "bigint") return { bi: String(value) };
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Date) return { d: value.toJSON() };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof Error) return { e: { n: value.name, m: value.message } };
  if (value instanceof ArrayBuffer) return { ab: { b: toBase64(new Uint8Array(value)) } };
  const [k] = Object.entries(TYPED_ARRAYS).find(([, Kind]) => value instanceof Kind) ?? [];
  if (k && ArrayBuffer.isView(value))
    return { ta: { k, b: toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)) } };
  if (seen.has(value)) return { ref: seen.get(value) };
  seen.set(value, seen.size + 1);
  const list = (tag: string, items: unknown[]) => [tag, ...items.map((item) => encode(item, seen))];
  if (Array.isArray(value)) return list("a", [...value]);
  if (value instanceof Set) return list("s", [...value]);
  if (value instanceof Map) return list("m", [...value].flat());
  if (Object.getPrototypeOf(value) === Object.prototype) return list("o", Object.entries(value).flat());
  throw new TypeError(`A ${value.constructor.name} cannot be saved`);
}

export function decode(encoded: unknown, seen = new Map<number, unknown>()): unknown {
  if (Array.isArray(encoded)) return decodeCollection(encoded, seen.size + 1, seen);
  if (typeof encoded !== "object" || encoded === null) return encoded;
  const { v, d, bi, r, e, ta, ab, ref, a, o, id = 0 } = encoded as Tagged;
  if (a) return decodeCollection(["a", ...a], id, seen);
  if (o) return decodeCollection(["o", ...o.flatMap((entry) => [entry.k, entry.v])], id, seen);
  if (ref !== undefined) return seen.get(ref);
  if (d !== undefined) return new Date(d ?? Number.NaN);
  if (bi !== undefined) return BigInt(bi);
  if (r) return new RegExp(r.p, r.f);
  if (e) return Object.assign(new Error(e.m), { name: e.n });
  if (ta) return new TYPED_ARRAYS[ta.k](fromBase64(ta.b));
  return ab ? fromBase64(ab.b) : NAMED.find(([name]) => name === v)?.[1];
}

function decodeCollection([tag, ...items]: unknown[], id: number, seen: Map<number, unknown>): unknown {
  const made = tag === "a" ? [] : tag === "s" ? new Set() : tag === "m" ? new Map() : {};
  seen.set(id, made);
  const values = items.map((item) => decode(item, seen));
  for (const [index, value] of values.entries()) {
    if (Array.isArray(made)) (made as unknown[]).push(value);
    else if (made instanceof Set) made.add(value);
    else if (index % 2 === 0) continue;
    else if (made instanceof Map) made.set(values[index - 1], value);
    else Reflect.defineProperty(made, String(values[index - 1]), { value, enumerable: true, configurable: true });
  }
  return made;
}
