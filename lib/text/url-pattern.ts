import { unescape as unescapeQuery } from "node:querystring";
import { withScheme } from "../contract/values.ts";

/** `*` stands for anything. No regular expression is built, so no pattern can be slow. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const part of rest) {
    at = text.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

interface Parts {
  path: string;
  query?: string;
  fragment?: string;
}

/** Whether an address is the one that an expectation names. */
export function matchesUrl(pattern: string, address: string): boolean {
  const url = URL.parse(address);
  if (!url) return false;
  const [isPath, isWild] = [pattern.startsWith("/"), pattern.includes("*")];
  const compared = (isPath ? "" : url.origin) + url.pathname + url.search + url.hash;
  const wanted = partsOf(isPath || pattern.startsWith("*") ? pattern : normalised(pattern));
  const actual = partsOf(compared);
  if (!isPath && !isWild) return isSameAddress(wanted, actual);
  // `*q=shoes*` names a query. `*/dashboard` does not, and must not match `/login?next=/dashboard`.
  if (isWild && wanted.query === undefined && /[=&]/.test(pattern))
    return matchesWildcard(decoded(pattern), decoded(compared));

  const route = actual.fragment?.split("?")[0] ?? "";
  const reachesRoute = !isPath && wanted.fragment === undefined && route !== "";
  const inPath =
    samePath(wanted.path, actual.path) || (reachesRoute && samePath(wanted.path, `${actual.path}#${route}`));
  const inQuery = wanted.query === undefined || sameQuery(wanted.query, actual.query ?? "");
  const fragment = wanted.fragment?.includes("?") ? (actual.fragment ?? "") : route;
  return inPath && inQuery && matchesWildcard(wanted.fragment ?? "*", fragment);
}

const isSameAddress = (a: Parts, b: Parts): boolean =>
  samePath(a.path, b.path) && sameQuery(a.query ?? "", b.query ?? "") && (a.fragment ?? "") === (b.fragment ?? "");

const normalised = (pattern: string): string => URL.parse(withScheme(pattern))?.href ?? withScheme(pattern);

function partsOf(address: string): Parts {
  const [, path = "", query, fragment] = /^([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/s.exec(address) ?? [];
  return { path: decoded(path), query, fragment: fragment && decoded(fragment) };
}

const decoded = (text: string): string => unescapeQuery(text).normalize();

function samePath(wanted: string, actual: string): boolean {
  const bare = (path: string) => path.replace(/\/$/, "");
  if (matchesWildcard(bare(wanted), bare(actual))) return true;
  // `/orders/*` asks for an order, and the list at `/orders/` is none. `/*` is the whole site.
  const asksForItem = wanted.endsWith("/*") && !/^(?:\w+:\/\/[^/]*)?\/\*$/.test(wanted);
  return !asksForItem && matchesWildcard(wanted, actual);
}

function sameQuery(wanted: string, actual: string): boolean {
  const pairs = (query: string) => [...new URLSearchParams(query)].map((pair) => pair.join("="));
  if (wanted.includes("*")) return matchesWildcard(decoded(wanted.replaceAll("+", " ")), pairs(actual).join("&"));
  return pairs(wanted).sort().join("&") === pairs(actual).sort().join("&");
}
