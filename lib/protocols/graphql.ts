// GraphQL's requests and results, whatever carries them.
import { confirms } from "../lexicon/meaning.ts";
import { ACCEPTED, endingOfAll, failed, HANDSHAKE, UNREADABLE } from "./endings.ts";
import { type Asked, endingOfAction, endingOfError, endingOfResult, messageIn, wordsIn } from "./json.ts";
import type { Ending } from "./types.ts";
import { at, fieldsOf, isFields, itemsOf, nameOf, oneOrMany, stringOf } from "./values.ts";

/** With any other field, it is some other request that holds a query, such as one that saves it. */
const REQUEST_FIELDS = /^(?:query|variables|operationName|extensions|id|documentId|doc_id)$/;
const TOKENS = /\\"""|"""|\\["\\]|#|["\n\r{}()@]|\w+/g;
const UNKNOWN_HASH = /^Persisted_?Query_?Not_?(?:Found|Supported)$/i;

export interface GraphqlOperation {
  name?: string;
  isRead: boolean;
}

/** The names and brackets of a document, without its strings and comments. */
function* tokensOf(document: string): Generator<string> {
  let closer: RegExp | undefined;
  for (const [token] of document.matchAll(TOKENS))
    if (closer) closer = closer.test(token) ? undefined : closer;
    else if (token === "#") closer = /[\n\r]/;
    else if (token === '"') closer = /^"/;
    else if (token === '"""') closer = /^"""/;
    else if (token.trim()) yield token;
}

/** Each definition's keyword, its own name, and the first name in its selection. Nothing if it is not a document. */
function definitionsIn(document: string): { kind: string; name?: string; field?: string }[] {
  const definitions: { kind: string; name?: string; field?: string }[] = [];
  let [depth, inArguments, previous, isOpen] = [0, 0, "", false];
  for (const token of tokensOf(document)) {
    if (!isOpen) definitions.push({ kind: token === "{" ? "query" : token });
    const definition = definitions.at(-1);
    if (!definition || !/^(?:query|mutation|subscription|fragment)$/.test(definition.kind)) return [];
    if (token === "(" || token === ")") inArguments += token === "(" ? 1 : -1;
    else if (inArguments > 0) continue;
    else if (token === "{" || token === "}") depth += token === "{" ? 1 : -1;
    else if (depth > 0) definition.field ??= token;
    else if (isOpen && previous === definition.kind) definition.name ??= nameOf(token.replace("@", ""));
    isOpen = token !== "}" || depth > 0;
    previous = token;
  }
  return isOpen || definitions.some(({ field }) => !field) ? [] : definitions.filter(({ kind }) => kind !== "fragment");
}

export function graphqlOperation(request: unknown): GraphqlOperation | undefined {
  if (!isFields(request)) return undefined;
  const asked = nameOf(request.operationName);
  const document = stringOf(request.query);
  const isPersisted = at(request, "extensions", "persistedQuery") ?? request.documentId ?? request.doc_id;
  // A hash does not say what it stands for.
  if (!document)
    return isPersisted && (asked || request.variables || request.extensions)
      ? { name: asked, isRead: false }
      : undefined;
  const definitions = definitionsIn(document);
  const named = definitions.filter(({ name }) => asked && name === asked);
  const chosen = named.length > 0 ? named : definitions;
  const isRead = chosen.every(({ kind }) => kind !== "mutation");
  if (!chosen[0] || (isRead && !Object.keys(request).every((name) => REQUEST_FIELDS.test(name)))) return undefined;
  return { name: chosen[0].name ?? nameOf(chosen[0].field), isRead };
}

/** `results` are the first result and those that `@defer` adds to it. */
export function endingOfGraphql(results: unknown[], asked: Asked): Ending {
  const { data, errors: first } = fieldsOf(results[0]);
  const parts = results.flatMap((result) => [result, ...itemsOf(at(result, "incremental"))]);
  const errors = parts.flatMap((part) => itemsOf(at(part, "errors")));
  const codes = errors.flatMap((error) => [at(error, "message"), at(error, "extensions", "code")]);
  if (codes.some((code) => UNKNOWN_HASH.test(stringOf(code) ?? ""))) return HANDSHAKE;
  const fields = Object.values(fieldsOf(data));
  if (errors.length > 0) {
    // An error below a mutation's own field arose in reading its result, after it had run.
    const hasRun =
      errors.some((error) => itemsOf(at(error, "path")).length > 1) || fields.some((field) => field !== null);
    return hasRun ? failed(wordsIn(errors)) : endingOfAll(errors.map(endingOfError));
  }
  if (!isFields(data)) return first || at(results[0], "error") ? endingOfError(first ?? results[0]) : UNREADABLE;
  if (asked.isRead) return ACCEPTED;
  return endingOfAll(fields.map((field) => endingOfPayload(field, asked)));
}

function endingOfPayload(payload: unknown, asked: Asked): Ending {
  // It is what an update of no row returns, and what a mutation without a result does.
  if (payload === null) return UNREADABLE;
  const ending = endingOfResult(payload, asked);
  // A union's member for a refusal may have any name, and holds little but a message.
  const [only, ...more] = oneOrMany(payload);
  const isBare =
    isFields(only) && more.length === 0 && Object.keys(only).every((name) => /^(?:message|__typename)$/.test(name));
  return ending.state === "accepted" && isBare && !confirms(messageIn(only) ?? "")
    ? endingOfAction(only, asked)
    : ending;
}
