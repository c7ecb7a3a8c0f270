// Cuts an answer's body down to what evidence keeps of it: its structure and its words, without bulk or tokens.

const LONGEST_STRING = 300;
const DEEPEST = 7;
const FIRST_ITEMS = 3;
/** A field with more values than this is an id or a name, and another value of it is no news. */
const FEW_VALUES = 8;
const TEXT_AT_EACH_END = 3000;
const SECRET_NAME = /token|secret|passw|session|auth|key$|cookie|csrf|nonce|signature/i;
const TOKEN = /(?<![\w+/=-])(?=[\w+/=-]*\d[a-z])[\w+/=-]{24,}/gi;
const HIDDEN = "[hidden]";
/** What stands before the JSON on a line of server-sent events, of a React server action's answer, or of Socket.IO. */
const LINE_PREFIX = /^(?:data: ?|[\da-f]+:|\d+(?=[[{]))/;

/** JSON stays JSON. Of any other text, both ends are kept, and those lines of JSON in between that bring news. */
export function abridge(body: string): string {
  const json = jsonIn(body);
  if (json !== undefined) return JSON.stringify(shorten(json));
  const isLong = body.length > 2 * TEXT_AT_EACH_END;
  if (!isLong) return body.split("\n").map(shortenLine).join("\n");
  const isNews = newsFilter();
  const telling = body.split("\n").filter((line) => isNews(jsonOfLine(line)));
  const lines = [body.slice(0, TEXT_AT_EACH_END), ...telling, body.slice(-TEXT_AT_EACH_END)].join("\n").split("\n");
  return lines.map(shortenLine).join("\n");
}

export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function jsonOfLine(line: string): object | undefined {
  const bare = line.replace(LINE_PREFIX, "");
  return /^[[{]/.test(bare) ? (jsonIn(bare) as object | undefined) : undefined;
}

function shortenLine(line: string): string {
  const json = jsonOfLine(line);
  return json ? (LINE_PREFIX.exec(line)?.[0] ?? "") + JSON.stringify(shorten(json)) : line.replace(TOKEN, HIDDEN);
}

function shorten(value: unknown, name = "", depth = 0): unknown {
  if (typeof value === "string")
    return SECRET_NAME.test(name) && /^\S{6,}$/.test(value)
      ? HIDDEN
      : value.slice(0, LONGEST_STRING).replace(TOKEN, HIDDEN);
  if (typeof value !== "object" || value === null) return value;
  if (depth === DEEPEST) return Object.keys(value).length > 0;
  if (!Array.isArray(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, shorten(item, key, depth + 1)]));
  const isNews = newsFilter();
  return value
    .filter((item, index) => isNews(item) || index < FIRST_ITEMS)
    .map((item) => shorten(item, name, depth + 1));
}

/** Of a series, passes the items that bring a new field, or a new value of a field that has few: the one refusal in a batch. */
export function newsFilter(): (item: unknown) => boolean {
  const seen = new Map<string, Set<unknown>>();
  return function isNews(item: unknown, path = "", depth = 0): boolean {
    if (item === undefined || depth === DEEPEST) return false;
    if (typeof item === "object" && item !== null)
      return Object.entries(item)
        .map(([key, part]) => isNews(part, `${path}.${Array.isArray(item) ? "" : key}`, depth + 1))
        .includes(true);
    const values = seen.get(path) ?? new Set();
    seen.set(path, values);
    return values.size < FEW_VALUES && values.size < values.add(item).size;
  };
}
