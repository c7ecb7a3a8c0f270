import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/server";

const LONGEST_TEXT = 20_000;
const TAG_CHARACTERS = /[\u{e0000}-\u{e007f}]/gu;
const BASE64_URI = /(data:[^,\s]{0,100};base64,)[\w+/=-]+/g;
const BASE64_RUN = /[A-Za-z\d+/]{256,}={0,2}/g;

/**
 * Facts go both as text and as structured content, because clients show a model one or the other. Codex, opencode and
 * Claude Code drop all of `content` when they find structured content, so a result with an image has none.
 */
export function toolResult(given: object, pictures: ContentBlock[] = []): CallToolResult {
  // An outline keeps to a budget of its own, and costs less as lines than as a string of JSON.
  const { outline: lines, ...facts }: { outline?: string } = given;
  const outline = lines && safeForModels(lines);
  const text = JSON.stringify(facts, (_, value) => (typeof value === "string" ? readable(value) : value));
  const texts = [text, ...(outline ? [outline] : [])].map((text): ContentBlock => ({ type: "text", text }));
  if (pictures.length > 0) return { content: [...texts, ...pictures] };
  return { content: texts, structuredContent: { ...JSON.parse(text), ...(outline && { outline }) } };
}

export const factsOf = ({ content: [first] }: CallToolResult): object =>
  first?.type === "text" ? JSON.parse(first.text) : {};

/** The same result, with its outline and its images, and these facts in place of its own. */
export function withFacts(result: CallToolResult, facts: object): CallToolResult {
  const text = JSON.stringify(facts);
  const { structuredContent: earlier, content } = result;
  const structuredContent = earlier === undefined ? undefined : { ...(earlier as object), ...JSON.parse(text) };
  return { ...result, content: [{ type: "text", text }, ...content.slice(1)], structuredContent };
}

/** A result, not a protocol error, so that the model reads it and can tell which steps ran. */
export const errorResult = (failure: object): CallToolResult => ({ ...toolResult(failure), isError: true });

/** Some model APIs refuse a conversation that holds half a surrogate pair. Tag characters are read by models, and not by people. */
const safeForModels = (text: string): string => text.replace(TAG_CHARACTERS, "").toWellFormed();

/** A page or a script can put a whole file in a string, and to a model that is only cost. */
function readable(text: string): string {
  const plain = safeForModels(text)
    .replace(BASE64_URI, "$1…")
    .replace(BASE64_RUN, (run) => `[${run.length} characters of base64]`);
  if (plain.length <= LONGEST_TEXT) return plain;
  return `${plain.slice(0, LONGEST_TEXT).toWellFormed()}… [${plain.length - LONGEST_TEXT} more characters]`;
}
