// Writes that were not sent, for a person who decides on them.
import type { Judgement } from "../contract/browsing/verify.ts";

type Listed = Judgement["requests"][number];

export const unsentAmong = (requests: Listed[]): Listed[] =>
  requests.filter(({ state }) => state === "held" || state === "blocked");

export const nameOfWrite = ({ method, url, query = "", operation }: Listed): string =>
  `${method} ${url}${query}${operation ? ` (${operation})` : ""}`;

/** The page chose the body, so it gets one line, and can neither pose as another write nor reorder its own. */
export const writeLines = (writes: Listed[]): string[] =>
  writes.flatMap((write) =>
    [nameOfWrite(write), ...(write.body ? [`  ${write.body}`] : [])].map((line) =>
      line.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, " "),
    ),
  );
