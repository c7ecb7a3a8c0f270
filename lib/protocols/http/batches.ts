// One request that holds many, each with a status of its own inside a 200.
import { ACCEPTED, endingOfAll, failureByStatus, UNREADABLE } from "../endings.ts";
import { endingOfJson, wordsIn } from "../json.ts";
import type { Ending } from "../types.ts";
import { at, fieldsOf, itemsOf, jsonIn, stringOf } from "../values.ts";
import { afterHeaders, type Decoder, partsOf, type Sent } from "./decoder.ts";

const endingOfPart = (status: unknown, body: unknown, isRead = false): Ending =>
  failureByStatus(status, wordsIn(body)) ??
  (typeof status === "number" ? endingOfJson(body ?? null, { isRead }) : UNREADABLE);

/** For each request in it, whether it only reads. A change set of OData is one request. */
function readsIn(sent: Sent): boolean[] {
  if (sent.type === "multipart/mixed")
    return partsOf(sent).map((part) => /^GET /.test(afterHeaders(part)) && !/x-http-method/i.test(part));
  const requests = itemsOf(at(sent.json, "requests")).map(fieldsOf);
  const isBatch = /batch/i.test(sent.path) && requests.every(({ url, path }) => url ?? path);
  return isBatch ? requests.map(({ method }) => stringOf(method)?.toUpperCase() === "GET") : [];
}

function endingOfMultipart(part: string | undefined, isRead: boolean): Ending {
  const responses = part?.split(/^HTTP\/1\.1 (?=\d{3})/m).slice(1) ?? [];
  const bodyOf = (response: string) => jsonIn(afterHeaders(response).split("\n--", 1)[0] ?? "");
  return endingOfAll(responses.map((response) => endingOfPart(Number(response.slice(0, 3)), bodyOf(response), isRead)));
}

/** OData, in both its forms. Microsoft Graph and WordPress have the same shape. */
export const batch: Decoder = {
  protocol: "batch",
  operation(sent) {
    const reads = readsIn(sent);
    return reads.length > 0 ? { isRead: reads.every(Boolean) } : undefined;
  },
  ending(call, answer) {
    if (call.protocol !== "batch") return undefined;
    const [requests, responses, parts] = [
      itemsOf(at(call.json, "requests")),
      itemsOf(at(answer.json, "responses")),
      partsOf(answer),
    ];
    if (responses.length + parts.length === 0) return undefined;
    const byId = new Map(responses.map((each) => [at(each, "id"), each]));
    const endingAt = (isRead: boolean, index: number) => {
      if (parts.length > 0) return endingOfMultipart(parts[index], isRead);
      const id = at(requests[index], "id");
      const { status, body } = fieldsOf(id === undefined ? responses[index] : byId.get(id));
      return endingOfPart(status, body, isRead);
    };
    return endingOfAll(
      readsIn(call).flatMap((isRead, index) => (isRead === call.isRead ? [endingAt(isRead, index)] : [])),
    );
  },
};

/** What CouchDB, Elasticsearch and Algolia define as reads, though they take a POST. */
const QUERIES =
  /\/(?:_(?:m?search|count|mget|find|all_docs|bulk_get|revs_diff|changes)|1\/indexes\/[^/]+\/quer(?:y|ies))$/;

export const database: Decoder = {
  protocol: "database",
  operation: ({ method, path }) => (method === "POST" && QUERIES.test(path) ? { isRead: true } : undefined),
  ending(_, { json }) {
    const { errors, items } = fieldsOf(json);
    if (typeof errors !== "boolean" || !Array.isArray(items)) return undefined;
    // Elasticsearch puts each result under the name of its operation.
    const results = items.map((item) => fieldsOf(Object.values(fieldsOf(item))[0]));
    if (results.length === 0 || !results.every((result) => typeof result.status === "number")) return undefined;
    return errors
      ? endingOfAll(results.map((result) => failureByStatus(result.status, wordsIn(result.error)) ?? ACCEPTED))
      : ACCEPTED;
  },
};
