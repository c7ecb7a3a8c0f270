import type { Context } from "hono";
import type { Account } from "../accounts/accounts.ts";
import type { Caller } from "../calls/runtime.ts";
import { ApiError } from "../contract/errors.ts";
import type { JobRuntime } from "../jobs/run.ts";
import { createLinks, type Links } from "../storage/links.ts";

export interface ApiRuntime extends JobRuntime {
  checkKey(key: string): Promise<Account>;
  signupOpen: boolean;
  /** What only the server in front of the app knows: the public address, and the client's. */
  arrival(context: Context): { base: string; address: string };
}

export interface ApiEnv {
  Variables: { requestId: string; accountId?: string; code?: string };
}
export type ApiContext = Context<ApiEnv>;

export function keyOf({ req }: ApiContext): string | undefined {
  const bearer = /^\s*bearer\s+(.*)$/i.exec(req.header("authorization") ?? "")?.[1];
  return [req.header("x-api-key"), bearer, req.query("api_key")].map((key) => key?.trim()).find(Boolean);
}

export async function linksFor(runtime: ApiRuntime, context: ApiContext): Promise<Links> {
  return createLinks(runtime.arrival(context).base, await runtime.linkKeys());
}

export async function authenticate(runtime: ApiRuntime, context: ApiContext): Promise<Caller> {
  const key = keyOf(context);
  if (key === undefined)
    throw new ApiError("invalid_key", "No key was given.", { hint: "Send it in x-api-key, or as a Bearer token." });
  const [account, links] = await Promise.all([runtime.checkKey(key), linksFor(runtime, context)]);
  context.set("accountId", account.id);
  return { account, links, requestId: context.get("requestId"), hungUp: context.req.raw.signal };
}
