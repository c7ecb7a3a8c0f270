// Turns a place in a served script into a place in the app's source.
import { FlattenMap, isIgnored, originalPositionFor, type TraceMap } from "@jridgewell/trace-mapping";
import type { Source } from "../contract/diagnosis/problems.ts";

export type SourceMap = TraceMap;

const LIBRARY =
  /(?:^|\/)(?:node_modules|bower_components|@vite|@react-refresh|\.vite\/deps)\b|node_modules_|^webpack\/|\[turbopack\]/;

/** Throws unless the text is a source map. `base` is the address that its paths are relative to. */
export const parseSourceMap = (text: string, base: string): SourceMap =>
  new FlattenMap(text.replace(/^\)\]\}'.*\n/, ""), base);

export const isLibrary = (file: string): boolean => LIBRARY.test(file);

/** Undefined for a place in a library, or in code that a bundler wrote. */
export function originalOf(map: SourceMap, line: number, column: number): Source | undefined {
  const found = originalPositionFor(map, { line, column: column - 1 });
  if (found.source === null || isIgnored(map, found.source)) return undefined;
  const file = fileOf(found.source);
  return isLibrary(file) ? undefined : { file, line: found.line, column: found.column + 1 };
}

/** The path that the app's author knows, without the host or the bundler's prefix. */
export function fileOf(address: string): string {
  const path = address
    .replace(/[?#].*/s, "")
    .replace(/^file:\/\/|^https?:\/\/[^/]*\/@fs(?=\/)/, "")
    .replace(/^webpack[\w-]*:\/\/.*?\/\.\//, "")
    .replace(/^[\w-]+:\/\/[^/]*\/(?:\[project\]\/)?/, "");
  return (
    path.replace(/(?:%[\da-f]{2})+/gi, (run) => String(Buffer.from(run.replaceAll("%", ""), "hex"))) || "/"
  ).slice(-300);
}
