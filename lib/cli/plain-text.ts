/** What moves a terminal's cursor, starts a line, or changes the direction of the text. */
const CONTROL = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
/** GitHub Actions obeys a line that begins with `::`, indented or not. */
const BEFORE_COLONS = /^[\s\p{Cf}]*(?=:\p{Cf}*:)/u;
/** It obeys `##[` anywhere in a line, as Azure Pipelines does `##vso[` and TeamCity `##teamcity[`. */
const COMMAND_BRACKET = /\[(?<=#\p{Cf}*#[a-z\p{Cf}]*\[)/giu;

/** One line that neither a terminal nor a CI runner takes as a command. Every line with a page's text goes through it. */
export function plain(text: string): string {
  return text.replace(CONTROL, " ").replace(BEFORE_COLONS, "$&\\").replace(COMMAND_BRACKET, "\\[");
}

/** JSON that is as safe to print, and still parses to the same value. */
export function plainJson(value: object, indent?: number): string {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, null, indent)
    .split("\n")
    .map((line) => line.replace(CONTROL, escaped).replace(COMMAND_BRACKET, escaped))
    .join("\n");
}
