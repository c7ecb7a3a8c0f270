import { isMap, isNode, isScalar, isSeq, LineCounter, type Node, parseDocument, visit } from "yaml";
import { mistake } from "../terminal.ts";
import { findCutValues } from "./yaml-comments.ts";

const MOST_KEYS = 1000;

export interface RequestFile {
  name: string;
  request: Record<string, unknown>;
  /** Each begins with the file's name and a line. */
  warnings: string[];
  /** The line of a field such as `steps[0].selector`, or of the nearest thing round it that is written. */
  lineOf(path: string): number;
}

/** `fullPage` and `full_page` are one name. */
export const spelling = (name: unknown): string =>
  String(name)
    .toLowerCase()
    .replace(/[\s_-]/g, "");

/** Reads JSON or YAML. In YAML every value stays text until the contract reads it, so `value: 007` keeps its zeros. */
export function parseRequestFile(name: string, saved: string): RequestFile {
  const text = saved.replace(/\r\n?/g, "\n");
  const lineCounter = new LineCounter();
  const schema = /\.json$/i.test(name) ? "json" : "failsafe";
  // The parser's own check for repeated keys compares every key with every other.
  const options = { lineCounter, schema, merge: true, prettyErrors: false, uniqueKeys: false };
  const document = parseDocument(text, { ...options, customTags: ["null"] });
  const language = schema === "json" ? "JSON" : "YAML";
  const lineAt = (offset = 0) => lineCounter.linePos(offset).line;
  const refuse = (offset: number | undefined, message: string, hint?: string) =>
    mistake(`${name}:${lineAt(offset)}: ${message}`, hint);

  const cut = findCutValues(document, text);
  const likely = cut.find((value) => value.likely);
  if (likely) throw refuse(likely.offset, COMMENT, QUOTE_IT);
  const [error] = [...document.errors, ...document.warnings];
  if (error) {
    // The parser's words after a colon or a quote are the file's own, and a file can hold a password.
    const said = error.code === "MULTIPLE_DOCS" ? "A file holds one request" : error.message.split(/ "|: /)[0];
    const hint =
      schema === "json"
        ? "JSON takes straight double quotes, and no comments."
        : text.includes("${")
          ? QUOTE_VARIABLE
          : YAML_HINT;
    throw refuse(error.pos[0], `is not valid ${language}: ${said}`, hint);
  }
  if (!isMap(document.contents)) throw refuse(0, "must hold one request, with fields such as url and steps");
  visit(document, {
    Map(_, { items, range }) {
      if (items.length > MOST_KEYS)
        throw refuse(range?.[0], `a map has at most ${MOST_KEYS} keys, and this has ${items.length}`);
      const seen = new Set<unknown>();
      for (const { key } of items) {
        if (!isScalar(key)) throw refuse(range?.[0], "a key must be written out as text", YAML_HINT);
        if (seen.has(key.value)) throw refuse(key.range?.[0], `is not valid ${language}: a key is given twice`);
        seen.add(key.value);
      }
    },
  });
  const warnings = cut
    .slice(0, 20)
    .map(({ offset }) => `${name}:${lineAt(offset)}: ${COMMENT}, so the value ends before it. ${QUOTE_IT}`);
  const lineOf = (path: string) => lineAt(offsetOf(document.contents, path.match(/[^.[\]"]+/g) ?? []));
  try {
    return { name, request: document.toJS(), warnings, lineOf };
  } catch (cause) {
    throw mistake(`${name}: ${(cause as Error).message}`, YAML_HINT);
  }
}

const COMMENT = "# starts a comment in YAML";
const QUOTE_IT = 'Put the value in quotes, as in selector: "#save" or text: "Order # 12".';
const QUOTE_VARIABLE = `Inside { } or [ ], put a variable in quotes: value: "\${PW}".`;
const YAML_HINT = "Indent with spaces, and quote a value that has a colon or begins with a sign such as * or [.";

function offsetOf(node: unknown, [part, ...rest]: string[]): number | undefined {
  if (!isNode(node) || part === undefined) return undefined;
  const start = (found: unknown) => (isNode(found) ? (found as Node).range?.[0] : undefined);
  if (isSeq(node)) return offsetOf(node.items[Number(part)], rest) ?? start(node.items[Number(part)]);
  if (!isMap(node)) return undefined;
  // One item may stand for a list of one.
  if (part === "0") return offsetOf(node, rest);
  const pair = node.items.find(({ key }) => isScalar(key) && spelling(key.value) === spelling(part));
  return pair && (offsetOf(pair.value, rest) ?? start(pair.key));
}
