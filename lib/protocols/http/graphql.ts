import { endingOfAll, HANDSHAKE, UNREADABLE } from "../endings.ts";
import { endingOfJson } from "../json.ts";
import { fieldsOf, oneOrMany, stringOf } from "../values.ts";
import type { Decoder, Sent } from "./decoder.ts";

function operationsIn({ json }: Sent): { name?: string; isRead: boolean }[] {
  const all = oneOrMany(json).map(fieldsOf);
  const isOperation = ({ query, extensions }: Record<string, unknown>) =>
    /^\s*(?:query\b|mutation\b|fragment\b|\{)/.test(stringOf(query) ?? "") || fieldsOf(extensions).persistedQuery;
  if (!all.every(isOperation)) return [];
  return all.map(({ query, operationName }) => ({
    name: stringOf(operationName) ?? /^\s*(?:query|mutation)\s+(\w+)/.exec(stringOf(query) ?? "")?.[1],
    isRead: !/\bmutation\b/.test(stringOf(query) ?? "mutation"),
  }));
}

export const graphql: Decoder = {
  protocol: "graphql",
  operation(sent) {
    const all = operationsIn(sent);
    if (all.length === 0) return undefined;
    return { name: (all.find(({ isRead }) => !isRead) ?? all[0])?.name, isRead: all.every(({ isRead }) => isRead) };
  },
  ending(sent, { json, text }, { protocol, isRead }) {
    if (protocol !== "graphql" || json === undefined) return undefined;
    if (/PersistedQueryNot(?:Found|Supported)/.test(text)) return HANDSHAKE;
    const results = oneOrMany(json);
    return endingOfAll(
      operationsIn(sent).flatMap((each, index) =>
        each.isRead === isRead ? [index < results.length ? endingOfJson(results[index], each) : UNREADABLE] : [],
      ),
    );
  },
};
