import { type ApiError, invalidRequest } from "./errors.ts";

export const badBody = (message: string, hint?: string): ApiError => invalidRequest([{ path: "body", message }], hint);

/** `JSON.parse`, with an error that gives the place and none of the text, which can hold a password. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const place = /^[^"]* at position \d+(?: \(line \d+ column \d+\))?|^Unexpected (?:token '.'|end)/su.exec(
      (error as Error).message,
    );
    throw badBody(
      `is not valid JSON${place ? `: ${place[0]}` : ""}`,
      "JSON takes double quotes, and no comments or trailing commas.",
    );
  }
}
