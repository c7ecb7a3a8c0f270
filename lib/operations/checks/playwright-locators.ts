// Our selectors as Playwright's locators.
import { INTO, TOP } from "../../injected/names.ts";
import { chainOf, unquote } from "../../injected/selectors/selector-text.ts";
import { escaped } from "./patterns.ts";

export const literal = (value: unknown): string => JSON.stringify(value);

/** A pattern as source code. Whatever a page wrote stays inside it. */
export const patternLiteral = (source: string, flags = ""): string => String(new RegExp(source, flags));

/** We read typographic quotes and dots as plain ones, and a line break as a space. Playwright does not. */
export const wordsIn = (text: string): string =>
  escaped(text.trim())
    .replace(/\s+/g, "\\s*")
    .replace(/['‘’]/g, "['‘’]")
    .replace(/["“”]/g, '["“”]')
    .replaceAll("\\.\\.\\.", "(?:\\.{3}|…)");

const ROLE = /^role\s*=\s*([a-z]+)\s*(?:\[\s*name\s*=\s*(.*?)(?:(?<=["'])\s*[is])?\s*\])?$/is;
const FRAME = /^i?frame\b[^\s>]*(?:\[.*\])?$|[\s>]i?frame\b[^\s>]*$/is;

function partOf(selector: string): string {
  const [, role, name] = ROLE.exec(selector) ?? [];
  if (!role) return `locator(${literal(selector.replace(/^:host\b/, ":scope"))})`;
  // Playwright's names also have the glyph of an icon font, or a required field's star.
  const named = name === undefined ? "" : `, { name: ${patternLiteral(`^\\W*${wordsIn(unquote(name))}\\W*$`, "i")} }`;
  return `getByRole(${literal(role.toLowerCase())}${named})`;
}

/** All of its matches. */
export function locatorOf(selector: string): string {
  const parts = (selector.includes(INTO.trim()) ? chainOf(selector) : [selector]).filter(
    (part, index) => index > 0 || part !== TOP,
  );
  const calls = parts.map(
    (part, index) => partOf(part) + (index < parts.length - 1 && FRAME.test(part) ? ".contentFrame()" : ""),
  );
  return ["page", ...calls].join(".");
}
