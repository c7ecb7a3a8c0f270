import { z } from "zod";
import { type Issue, invalidRequest } from "./errors.ts";
import { LIMITS } from "./limits.ts";
import { findRepeatedKey } from "./repeated-key.ts";
import type { Warning } from "./values.ts";

interface Reading {
  /** Whether an unknown field is an issue, and not only a warning. */
  strict: boolean;
  issues: Issue[];
  warnings: Warning[];
}

/**
 * Reads a request as people and models write it, then checks it. The schemas stay exact, so OpenAPI and the types
 * describe one spelling. Under a `z.strictObject`, an unknown field at any depth is an error.
 */
export function parseRequest<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
): { request: z.output<Schema>; warnings: Warning[] } {
  const reading = unheard();
  const parsed = schema.safeParse(tidy(schema, input, [], reading), { error: explain });
  const found = parsed.error?.issues.map(({ path, message }) => ({ path: pathText(path), message })) ?? [];
  if (!parsed.success || reading.issues.length > 0) throw invalidRequest([...reading.issues, ...found]);
  return { request: parsed.data, warnings: reading.warnings.slice(0, 20) };
}

export const givenTwice = (path: PropertyKey[]): Issue => ({
  path: pathText(path.slice(0, LIMITS.requestDepth)),
  message: "is given twice, with different values",
});

function explain(issue: z.core.$ZodRawIssue): string | undefined {
  return issue.code === "invalid_type" && issue.input === undefined ? "is required" : undefined;
}

function tidy(schema: z.core.$ZodType, value: unknown, path: PropertyKey[], reading: Reading): unknown {
  if (path.length > LIMITS.requestDepth) return value;
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault)
    return tidy(schema.unwrap(), value, path, reading);
  if (schema instanceof z.ZodObject) return tidyObject(schema, fromJsonText(value, path, reading), path, reading);
  if (schema instanceof z.ZodArray) return tidyArray(schema, fromJsonText(value, path, reading), path, reading);
  if (schema instanceof z.ZodUnion) return tidyUnion(schema, value, path, reading);
  if (schema instanceof z.ZodRecord && isObject(value)) {
    const entries = Object.entries(value).filter(([, item]) => item !== null);
    return Object.fromEntries(
      entries.map(([key, item]) => [key, tidy(schema.valueType, item, [...path, key], reading)]),
    );
  }
  if (schema instanceof z.ZodString)
    return typeof value === "number" || typeof value === "boolean" ? String(value) : value;
  if (schema instanceof z.ZodBoolean && typeof value !== "object")
    return BOOLEANS.get(String(value).trim().toLowerCase()) ?? value;
  if (schema instanceof z.ZodEnum && typeof value === "number") return String(value);
  if (typeof value !== "string") return value;
  if (schema instanceof z.ZodNumber) return DECIMAL.test(value.trim()) ? Number(value) : value;
  if (schema instanceof z.ZodEnum) return schema.options.find((option) => sameChoice(option, value)) ?? value;
  if (schema instanceof z.ZodLiteral) return sameChoice(schema.value, value) ? schema.value : value;
  return value;
}

const DECIMAL = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;
const BOOLEANS = new Map(Object.entries({ true: true, false: false, 1: true, 0: false }));
const SYNONYMS = new Map(
  Object.entries({
    jpg: "jpeg",
    networkidle: "networkidle0",
    press: "presskey",
    goto: "navigate",
    ctrl: "control",
    cmd: "control",
    command: "control",
    controlormeta: "control",
    option: "alt",
  }),
);

/** `fullPage`, `full_page` and `Full-Page` are one name. */
export const spelling = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");

function sameChoice(option: unknown, written: string): boolean {
  return [spelling(written), SYNONYMS.get(spelling(written))].includes(spelling(String(option)));
}

function tidyObject(schema: z.ZodObject, value: unknown, path: PropertyKey[], outer: Reading): unknown {
  if (!isObject(value)) return value;
  const reading = { ...outer, strict: outer.strict || schema.def.catchall instanceof z.ZodNever };
  const names = new Map(Object.keys(schema.shape).map((name) => [spelling(name), name]));
  // A model that has read a ref often gives it under that name.
  if (names.has("selector")) names.set("ref", "selector");
  const tidied: Record<string, unknown> = {};
  for (const [written, item] of withOneViewport(value, names, path, reading)) {
    const name = names.get(spelling(written));
    if (name === undefined) {
      // A cookie exported from a browser carries fields that mean nothing here; its schema says so with a catchall.
      if (item !== null && !(schema.def.catchall instanceof z.ZodUnknown)) noteUnknown([...path, written], reading);
      continue;
    }
    if (item === null || item === undefined) continue;
    const read = tidy(schema.shape[name], item, [...path, name], reading);
    if (name in tidied && JSON.stringify(tidied[name]) !== JSON.stringify(read))
      reading.issues.push(givenTwice([...path, name]));
    tidied[name] = read;
  }
  return tidied;
}

function noteUnknown(path: PropertyKey[], { strict, issues, warnings }: Reading): void {
  if (strict) issues.push({ path: pathText(path), message: "is not a known field" });
  else warnings.push({ code: "unknown_field", message: `${pathText(path)} is not a known field, and was ignored.` });
}

const IN_VIEWPORT = new Map(
  Object.entries({ ismobile: "viewportMobile", hastouch: "viewportHasTouch", islandscape: "viewportLandscape" }),
);

/** Spreads `viewport: {width, height}` into a schema that has the flat fields. */
function withOneViewport(
  value: object,
  names: Map<string, string>,
  path: PropertyKey[],
  reading: Reading,
): [string, unknown][] {
  const entries = Object.entries(value);
  if (!names.has("devicescalefactor")) return entries;
  return entries.flatMap(([name, item]): [string, unknown][] => {
    const viewport = spelling(name) === "viewport" ? fromJsonText(item, [...path, name], reading) : undefined;
    if (!isObject(viewport)) return [[name, item]];
    return Object.entries(viewport).map(([inner, size]) => [IN_VIEWPORT.get(spelling(inner)) ?? inner, size]);
  });
}

function tidyArray(schema: z.ZodArray, value: unknown, path: PropertyKey[], reading: Reading): unknown {
  const listed = typeof value === "string" && schema.element instanceof z.ZodEnum ? value.split(",") : value;
  const items: unknown[] = Array.isArray(listed) ? listed : [listed];
  return items.map((item, index) => tidy(schema.element, item, [...path, index], reading));
}

function tidyUnion(schema: z.ZodUnion, given: unknown, path: PropertyKey[], reading: Reading): unknown {
  const value = fromJsonText(given, path, reading);
  if (!(schema instanceof z.ZodDiscriminatedUnion)) {
    const option = schema.options.find(
      (candidate) =>
        candidate instanceof z.ZodObject === isObject(value) &&
        candidate instanceof z.ZodArray === Array.isArray(value),
    );
    return option ? tidy(option, value, path, reading) : given;
  }
  if (!isObject(value)) return value;
  const { discriminator } = schema.def;
  const written = Object.entries(value).find(([name]) => spelling(name) === discriminator)?.[1];
  const option = schema.options.find(
    (candidate) =>
      candidate instanceof z.ZodObject && sameChoice(candidate.shape[discriminator].value, String(written)),
  );
  return option ? tidy(option, value, path, reading) : value;
}

/** Models often send a list or an object as a string of JSON. */
function fromJsonText(value: unknown, path: PropertyKey[], reading: Reading): unknown {
  if (typeof value !== "string" || !/^\s*(?:\[\s*[{"\]]|\{)/.test(value)) return value;
  let parsed: unknown;
  try {
    parsed = JSON.parse(value);
  } catch {
    return value; // Text that only looked like JSON: the schema judges it as text.
  }
  const repeated = findRepeatedKey(value);
  if (repeated) reading.issues.push(givenTwice([...path, ...repeated]));
  return parsed;
}

const unheard = (): Reading => ({ strict: false, issues: [], warnings: [] });

/** Text that gives a key twice stays text, for `parseRequest` to refuse. */
function unlessAmbiguous(value: unknown): unknown {
  const reading = unheard();
  const read = fromJsonText(value, [], reading);
  return reading.issues.length > 0 ? value : read;
}

/** An object as `parseRequest` would find it, for a caller that must look into a request before that. */
export function looseFields(value: unknown): Record<string, unknown> | undefined {
  const read = unlessAmbiguous(value);
  return isObject(read) ? read : undefined;
}

/** The same for a list, which may be written as its only item. */
export const looseList = (value: unknown): unknown[] => [unlessAmbiguous(value)].flat();

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function pathText(path: readonly PropertyKey[]): string {
  return z.core.toDotPath(path.map((part) => (typeof part === "string" ? part.slice(0, 60) : part)));
}
