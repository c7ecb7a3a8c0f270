import { INVALID_PARAMS, INVALID_REQUEST, PARSE_ERROR, type RequestId } from "@modelcontextprotocol/server";
import type { ApiError } from "../contract/errors.ts";
import { parseJson } from "../contract/json.ts";
import { givenTwice } from "../contract/loose.ts";
import { findRepeatedKey } from "../contract/repeated-key.ts";

export interface Refusal {
  jsonrpc: "2.0";
  /** Null where the message had none that could be read. */
  id: RequestId | null;
  error: { code: number; message: string };
}

const refusal = (code: number, message: string, id: RequestId | null = null): Refusal => ({
  jsonrpc: "2.0",
  id,
  error: { code, message },
});

export const parseError = ({ message }: ApiError): Refusal => refusal(PARSE_ERROR, `Parse error: ${message}`);

/** Reads one JSON-RPC message, before the SDK does: it would drop the first of two keys without a word. */
export function readMessage(text: string): { message: object } | { refusal: Refusal } {
  let message: unknown;
  try {
    message = parseJson(text);
  } catch (error) {
    return { refusal: parseError(error as ApiError) };
  }
  if (typeof message !== "object" || message === null || Array.isArray(message))
    return { refusal: refusal(INVALID_REQUEST, "Send one JSON-RPC message, as an object.") };
  const repeated = findRepeatedKey(text);
  if (!repeated) return { message };
  const issue = givenTwice(repeated);
  const id = "id" in message && (typeof message.id === "string" || typeof message.id === "number") ? message.id : null;
  const code = repeated[0] === "params" ? INVALID_PARAMS : INVALID_REQUEST;
  return { refusal: refusal(code, `${issue.path}: ${issue.message}. Nothing has run.`, id) };
}
