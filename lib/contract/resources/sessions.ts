import { z } from "zod";
import { authState, cookieObject, cookies, screenFields } from "../browsing/page-options.ts";
import { writes } from "../browsing/writes.ts";
import { ApiError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { database } from "./stored-databases.ts";

/** A port alone is on this machine. */
export const cdpUrl = z
  .string()
  .trim()
  .max(2000)
  .overwrite((text) => {
    const address = /^\d+$/.test(text) ? `127.0.0.1:${text}` : text;
    return URL.parse(address.includes("://") ? address : `http://${address}`)?.href ?? text;
  })
  .refine(
    (url) => /^(?:http|ws)s?:$/.test(URL.parse(url)?.protocol ?? ""),
    "must be an address such as http://127.0.0.1:9222",
  );

export const sessionRequest = z.object({
  live: z.boolean().optional().describe("Keep one page open between calls. By default, as the key's liveSessions."),
  idleSec: z
    .number()
    .min(5)
    .max(LIMITS.longestIdleSec)
    .optional()
    .describe(`A live page is closed after this long without a call. ${LIMITS.idleSec} unless given.`),
  cdpUrl: cdpUrl.optional().describe("Work in a tab of the operator's own running Chrome, at this debugging address."),
  tab: z
    .string()
    .trim()
    .min(1)
    .max(2000)
    .optional()
    .describe("With cdpUrl: part of a tab's URL or title. By default the newest."),
  writes: writes.optional().describe("Applies to every write of the session. No call can relax it."),
  cookies: cookies.optional(),
  authState: authState.optional(),
  ...screenFields,
});
export type SessionRequest = z.output<typeof sessionRequest>;

export const sessionAnswer = z.object({
  session_id: z.string(),
  created_at: z.string(),
  expires_at: z.string().describe("Extended by each use."),
  live: z.boolean().optional(),
  idleSec: z.number().optional(),
  pageOpen: z
    .boolean()
    .optional()
    .describe("False before a live session's first call, and once its page is idle too long or lost."),
});
export type SessionAnswer = z.infer<typeof sessionAnswer>;

export const sessionList = z.object({ sessions: z.array(sessionAnswer) });

/** As Playwright's storageState() writes it, and as `authState` takes it. */
export const storageState = z.object({
  cookies: z.array(cookieObject.required({ domain: true })),
  origins: z.array(
    z.object({
      origin: z.url(),
      localStorage: z.array(z.object({ name: z.string(), value: z.string() })),
      indexedDB: z.array(database),
    }),
  ),
});
export type StorageState = z.infer<typeof storageState>;

/** Which page a call is for. It runs only on a page whose last call was `after`, and without one it opens a page. */
export interface LiveTerms {
  sessionId: string;
  /** Which of the account's live pages it is, from 0. A later session takes the number over. */
  seat: number;
  idleSec: number;
  call: string;
  after?: string;
}

export function pageLost(why: string): ApiError {
  const hint =
    "No step was run. The next call reopens the last URL, with the saved cookies and storage. " +
    "Typed text and refs are gone, so observe the page before you continue.";
  return new ApiError("page_lost", `The session's page is gone. ${why}`, { hint });
}

export const idleTooLong = (idleSec: number): string => `It was closed after ${idleSec} s without a call.`;
