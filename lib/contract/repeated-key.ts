/** An object or a list that has begun and not yet ended. */
interface Container {
  /** The key or index that is being read. In an object it is absent until the key has been read. */
  at?: string | number;
  valueStart: number;
  /** An object's earlier values, as they were written. */
  values?: Map<string, string>;
}

/**
 * The path of the first key that one object gives twice, with different values. `JSON.parse` would keep the last and
 * say nothing, and a dropped expectation can make a false pass. `json` must be valid.
 */
export function findRepeatedKey(json: string): (string | number)[] | undefined {
  const open: Container[] = [];
  let stringStart: number | undefined;
  for (const { 0: token, index } of json.matchAll(/\\.|["{}[\]:,]/g)) {
    const inner = open.at(-1);
    if (stringStart !== undefined) {
      if (token !== '"') continue;
      if (inner) inner.at ??= JSON.parse(json.slice(stringStart, index + 1));
      stringStart = undefined;
    } else if (token === '"') stringStart = index;
    else if (token === "{" || token === "[") open.push({ at: token === "[" ? 0 : undefined, valueStart: index });
    else if (inner && token === ":") inner.valueStart = index + 1;
    else if (inner) {
      if (!endValue(inner, json.slice(inner.valueStart, index))) return open.map(({ at = "" }) => at);
      if (token !== ",") open.pop();
    }
  }
  return undefined;
}

/** Moves on to the next key or index. False, without moving, if this key already has another value. */
function endValue(container: Container, written: string): boolean {
  const { at } = container;
  if (typeof at === "string") {
    const value = written.trim();
    container.values ??= new Map();
    if ((container.values.get(at) ?? value) !== value) return false;
    container.values.set(at, value);
  }
  container.at = typeof at === "number" ? at + 1 : undefined;
  return true;
}
