import { ApiError } from "../contract/errors.ts";
import { type Endpoint, labelOf } from "./addresses.ts";

const CAUSES: Record<string, string> = {
  ENOTFOUND: "name not found",
  ENODATA: "name not found",
  EAI_AGAIN: "name not found (the name server did not answer)",
  ECONNREFUSED: "connection refused",
  ECONNRESET: "connection reset",
  EPIPE: "connection reset",
  ETIMEDOUT: "connection timed out",
  EHOSTUNREACH: "host unreachable",
  ENETUNREACH: "host unreachable",
  EADDRNOTAVAIL: "host unreachable",
};

/** Never the error's own message, which can hold a resolved address. */
export function plainCause(error: unknown): string {
  if (error instanceof ApiError) return plainCause(error.cause);
  const code = (error as NodeJS.ErrnoException | undefined)?.code;
  if (typeof code !== "string") return "connection failed";
  if (code.startsWith("HPE_")) return "the response is not valid HTTP";
  return CAUSES[code] ?? `connection failed (${code})`;
}

export function unreachable(endpoint: Endpoint, cause: unknown): ApiError {
  const message = `Could not reach ${labelOf(endpoint)}: ${plainCause(cause)}.`;
  return new ApiError(
    "navigation_failed",
    message,
    { hint: "Check the address, and that its server is up." },
    { cause },
  );
}
