import type { Ending } from "./types.ts";

export const ACCEPTED: Ending = { state: "accepted" };
export const UNREADABLE: Ending = { state: "unreadable" };
export const HANDSHAKE: Ending = { state: "handshake" };

const LONGEST_SAID = 500;
const TOKEN = /(?<![\w+/=-])(?=[\w+/=-]*\d[a-z])[\w+/=-]{24,}/gi;

function failure(state: "refused" | "failed", words = ""): Ending {
  const said = words
    .slice(0, 4 * LONGEST_SAID)
    .replace(TOKEN, "[hidden]")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .slice(0, LONGEST_SAID)
    .toWellFormed();
  return said ? { state, said } : { state };
}

export const refused = (said?: string): Ending => failure("refused", said);
export const failed = (said?: string): Ending => failure("failed", said);

export const isFailure = (ending?: Ending): boolean => ending?.state === "refused" || ending?.state === "failed";
export const saidIn = (ending?: Ending): string | undefined => (ending && "said" in ending ? ending.said : undefined);

/** For an HTTP status, wherever it stands. Nothing for one that is no failure. */
export function failureByStatus(status: unknown, said?: string): Ending | undefined {
  if (typeof status !== "number" || status < 400) return undefined;
  return status < 500 ? refused(said) : failed(said);
}

/** A batch is refused only if all of it is: sending it again would repeat the rest. */
export function endingOfAll(parts: Ending[]): Ending {
  const failures = parts.filter(isFailure);
  const said = failures.map(saidIn).find(Boolean);
  if (failures.length > 0) return parts.every(({ state }) => state === "refused") ? refused(said) : failed(said);
  if (parts.some(({ state }) => state === "handshake")) return HANDSHAKE;
  return parts.length > 0 && parts.every(({ state }) => state === "accepted") ? ACCEPTED : UNREADABLE;
}
