// Looking into values that a page or a server made up.

export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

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
