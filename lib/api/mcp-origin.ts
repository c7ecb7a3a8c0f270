const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

/**
 * Whether an `Origin` header names a web page that may not use `/mcp`. A page that has rebound its name to this server
 * looks like the server's own, but cannot do that over HTTPS. An app's own scheme is not one that a page can claim.
 */
export function isForeignOrigin(origin: string | undefined, base: string): boolean {
  if (origin === undefined) return false;
  const page = URL.parse(origin);
  if (!page) return true;
  if (!["http:", "https:", "file:"].includes(page.protocol) || LOOPBACK.test(page.hostname)) return false;
  return page.protocol !== "https:" || page.origin !== new URL(base).origin;
}
