/** An address without its query or credentials, which may hold secrets; only its path and route, where it is the page's own site. */
export function shortUrl(address: string, pageUrl?: string): string {
  const url = URL.parse(address);
  if (!url) return address.slice(0, 100);
  const route = /^#!?\/[^?=&]*/.exec(url.hash)?.[0] ?? "";
  return `${url.origin === URL.parse(pageUrl ?? "")?.origin ? "" : url.origin}${url.pathname}${route}`.slice(0, 200);
}

export const withoutFragment = (url: string): string => url.replace(/#.*/s, "");

/** Without its fragment too. */
export const withoutQuery = (url: string): string => url.replace(/[?#].*/s, "");
