import { endingOfAll } from "../endings.ts";
import { endingOfGraphql, type GraphqlOperation, graphqlOperation } from "../graphql.ts";
import { jsonIn, namesOf, oneOrMany } from "../values.ts";
import { type Decoder, documentsIn, type Sent } from "./decoder.ts";

function requestsIn({ method, type, text, json, form, query }: Sent): unknown {
  if (method !== "GET" && method !== "POST") return undefined;
  if (type === "application/graphql") return { query: text };
  const upload = form?.get("operations");
  if (upload) return jsonIn(upload);
  const fields = method === "GET" ? query : form;
  if (!fields) return json;
  return { ...Object.fromEntries(fields), extensions: jsonIn(fields.get("extensions") ?? "") };
}

function operationsIn(sent: Sent): GraphqlOperation[] {
  const all = oneOrMany(requestsIn(sent)).map(graphqlOperation);
  if (!all.every((each) => each !== undefined)) return [];
  // A server runs no mutation for a GET, unless the request says in so many words that it is one.
  return sent.method === "GET" && !sent.query.has("query") ? all.map((each) => ({ ...each, isRead: true })) : all;
}

export const graphql: Decoder = {
  protocol: "graphql",
  operation(sent) {
    const all = operationsIn(sent);
    const isRead = all.every((each) => each.isRead);
    const names = all.filter((each) => each.isRead === isRead).map(({ name }) => name);
    return all.length > 0 ? { name: namesOf(names), isRead } : undefined;
  },
  ending(call, answer) {
    const documents = call.protocol === "graphql" ? documentsIn(answer) : [];
    const [first] = documents;
    if (first === undefined) return undefined;
    // The queries that share a batch with a mutation do not speak for it.
    const endings = operationsIn(call).flatMap(({ name, isRead }, index) =>
      isRead === call.isRead
        ? [endingOfGraphql(Array.isArray(first) ? [first[index]] : documents, { ...call, isRead, verb: name })]
        : [],
    );
    return endingOfAll(endings);
  },
};
