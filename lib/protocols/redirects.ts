import { ERROR_PARAMETER, ERROR_PATH, SIGN_IN_PATH, SIGN_OUT_PATH } from "../lexicon/addresses.ts";
import { ACCEPTED, refused, UNREADABLE } from "./endings.ts";
import type { Ending } from "./types.ts";

const LONGEST_URL = 2000;
const addressOf = (url: string) => URL.parse(url.slice(0, LONGEST_URL), "http://host/");

/** A server sends the browser on when it has done the work, unless it is to sign in or to see an error. */
export function endingOfRedirect(location: string, from: { url: string; name?: string; referer?: string }): Ending {
  const [source, target] = [addressOf(from.url), addressOf(location)];
  if (!target) return UNREADABLE;
  const refusal = refused(`Redirected to ${target.pathname}`);
  const parameter = ERROR_PARAMETER.exec(target.search + target.hash)?.[0];
  // A list that shows only what has failed is returned to with its filter.
  if (parameter)
    return from.referer?.includes(parameter) ? UNREADABLE : refused(`Redirected to ${target.pathname}?${parameter}`);
  if (ERROR_PATH.test(target.pathname)) return refusal;
  if (!SIGN_IN_PATH.test(target.pathname)) return ACCEPTED;
  if (SIGN_OUT_PATH.test(`${source?.pathname} ${from.name}`)) return ACCEPTED;
  // Signing in may have a second step.
  return source && SIGN_IN_PATH.test(source.pathname) && source.pathname !== target.pathname ? UNREADABLE : refusal;
}
