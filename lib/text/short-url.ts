/** An address without its query or credentials, which may hold secrets; only its path, where it is the page's own site. */
export function shortUrl(address: string, pageUrl?: string): string {
  const url = URL.parse(address);
  if (!url) return address.slice(0, 100);
  return `${url.origin === URL.parse(pageUrl ?? "")?.origin ? "" : url.origin}${url.pathname}`.slice(0, 200);
}
