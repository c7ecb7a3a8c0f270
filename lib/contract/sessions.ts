import { z } from "zod";
import { authState, cookies, screenFields } from "./page-options.ts";

export const sessionRequest = z.object({
  cookies: cookies.optional(),
  authState: authState.optional(),
  ...screenFields,
});
export type SessionRequest = z.output<typeof sessionRequest>;

export const sessionAnswer = z.object({
  session_id: z.string(),
  created_at: z.string(),
  expires_at: z.string().describe("Moves on with each use."),
});
export type SessionAnswer = z.infer<typeof sessionAnswer>;

export const sessionList = z.object({ sessions: z.array(sessionAnswer) });
