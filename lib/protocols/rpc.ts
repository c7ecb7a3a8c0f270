// The reply of JSON-RPC, which tRPC and Meteor share.
import { UNREADABLE } from "./endings.ts";
import { type Asked, endingOfError, endingOfResult } from "./json.ts";
import type { Ending } from "./types.ts";
import { at, fieldsOf, isFields } from "./values.ts";

export function endingOfReply(reply: unknown, asked: Asked): Ending {
  const { error, result } = fieldsOf(reply);
  if (error) return endingOfError(error);
  return result === undefined ? UNREADABLE : endingOfResult(result, asked);
}

/** superjson puts a value under `json`, and its types under `meta`. */
export const withoutSuperjson = (value: unknown): unknown =>
  isFields(value) && "json" in value && Object.keys(value).every((name) => name === "json" || name === "meta")
    ? value.json
    : value;

export function endingOfTrpc(reply: unknown, asked: Asked): Ending {
  const { error, result } = fieldsOf(reply);
  return endingOfReply(
    { error: withoutSuperjson(error), result: result && (withoutSuperjson(at(result, "data")) ?? null) },
    asked,
  );
}
