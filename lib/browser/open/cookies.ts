// Cookies as callers write them, and as Chromium takes and gives them.

import type { Cookie } from "../../contract/browsing/page-options.ts";
import { invalidRequest } from "../../contract/errors.ts";
import { isGone } from "../cdp/commands.ts";
import type { Protocol } from "../cdp/session.ts";
import type { Context } from "../pool/context.ts";

type Param = Protocol.Network.CookieParam;

const ATTRIBUTE = /^(?:path|domain|expires|max-age|samesite|priority)$/i;
const NEEDS_SECURE = /^__(?:Host|Secure)-/;
/** Browser extensions export the last two. */
const SAME_SITE = {
  Strict: "Strict",
  Lax: "Lax",
  None: "None",
  no_restriction: "None",
  unspecified: undefined,
} as const;

/** `field` names the option they came in. A cookie with no place of its own belongs to the target. */
export async function setCookies(context: Context, field: string, given: Cookie[], targetUrl: string): Promise<void> {
  const cookies = given.flatMap((cookie) => (typeof cookie === "string" ? pairsIn(cookie) : cookie));
  const params = cookies.map((cookie) => paramOf(cookie, targetUrl));
  // One at a time, since Chromium does not say which cookie of a list it refuses.
  const results = await Promise.allSettled(
    params.map((param) =>
      context.connection.send("Storage.setCookies", { cookies: [param], browserContextId: context.id }),
    ),
  );
  for (const [index, result] of results.entries()) {
    if (result.status === "fulfilled") continue;
    if (isGone(result.reason)) throw result.reason;
    const message = `the browser rejected the cookie ${params[index]?.name}: check its name, domain, size and secure flag`;
    if (field !== "session_id") throw invalidRequest([{ path: field, message }]);
    context.page.journal.warn("cookie_refused", `In the session, ${message}.`);
  }
}

/** One string may be a whole Cookie header, or a Set-Cookie line whose attributes are no cookies. */
function pairsIn(text: string): { name: string; value: string }[] {
  return text.split(";").flatMap((pair, index) => {
    const [, name, value = ""] = /^\s*([^=]+?)\s*=\s*(.*?)\s*$/.exec(pair) ?? [];
    return name && (index === 0 || !ATTRIBUTE.test(name)) ? { name, value } : [];
  });
}

function paramOf(cookie: Exclude<Cookie, string>, targetUrl: string): Param {
  const { name, value, domain, url = targetUrl, path = "/", expires = 0, httpOnly, secure } = cookie;
  const sameSite = SAME_SITE[cookie.sameSite ?? "unspecified"];
  return {
    name,
    value,
    // People copy the domain from the address bar, scheme and port included.
    ...(domain ? { domain: domain.replace(/^https?:\/\/|(?::\d+)?\/?$/g, "") } : { url }),
    path,
    httpOnly,
    secure: secure ?? (NEEDS_SECURE.test(name) || undefined),
    // Chromium drops, in silence, a cross-site cookie that is not secure.
    sameSite: sameSite === "None" && !secure ? undefined : sameSite,
    expires: expires > 0 ? expires : undefined,
  };
}

export async function getCookies({ connection, id }: Context): Promise<Cookie[]> {
  const { cookies } = await connection.send("Storage.getCookies", { browserContextId: id });
  return cookies.map(({ name, value, domain, path, expires, httpOnly, secure, sameSite }) => ({
    name,
    value,
    domain,
    path,
    expires,
    httpOnly,
    secure,
    sameSite,
  }));
}
