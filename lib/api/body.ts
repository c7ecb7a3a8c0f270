import { isUtf8 } from "node:buffer";
import { ApiError, invalidRequest } from "../contract/errors.ts";
import { badBody, parseJson } from "../contract/json.ts";
import { LIMITS } from "../contract/limits.ts";
import { givenTwice } from "../contract/loose.ts";
import { findRepeatedKey } from "../contract/repeated-key.ts";
import type { ApiContext } from "./context.ts";

export async function readBytes({ req }: ApiContext): Promise<Buffer> {
  const declared = req.header("content-length");
  if (Number(declared) > LIMITS.requestBytes) throw tooLarge();
  try {
    return declared === undefined ? await readChunks(req.raw.body ?? []) : Buffer.from(await req.arrayBuffer());
  } catch (error) {
    throw error instanceof ApiError ? error : badBody("was incomplete");
  }
}

async function readChunks(body: AsyncIterable<Uint8Array> | []): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > LIMITS.requestBytes) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

const tooLarge = () =>
  new ApiError("too_large", "The request's body is larger than 4 MB.", { hint: "Give a large image by its URL." });

export async function readText(context: ApiContext): Promise<string> {
  const bytes = await readBytes(context);
  if (!isUtf8(bytes) || bytes.includes(0)) throw badBody("is not UTF-8 text", "Save the JSON as UTF-8, uncompressed.");
  return new TextDecoder().decode(bytes);
}

/** JSON whatever the content type says, and `{}` if there is no body. */
export async function readJson(context: ApiContext): Promise<unknown> {
  const text = await readText(context);
  if (text.trim() === "") return {};
  const value = parseJson(text);
  if (typeof value !== "object" || value === null || Array.isArray(value)) throw badBody("must be a JSON object");
  const repeated = findRepeatedKey(text);
  if (repeated) throw invalidRequest([givenTwice(repeated)]);
  return value;
}

export function idempotencyKeyOf({ req }: ApiContext): string | undefined {
  const key = req
    .header("idempotency-key")
    ?.trim()
    .replace(/^"(.+)"$/, "$1");
  if (key && key.length > 255)
    throw invalidRequest([{ path: "Idempotency-Key", message: "has at most 255 characters" }]);
  return key || undefined;
}
