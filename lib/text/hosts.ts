/** `example.com`, or with a port `localhost:3000`, from a host or an address as people write them. */
export function hostIn(written: string): string | undefined {
  const text = written.trim();
  const url = URL.parse(text.includes("://") ? text : `http://${text}`);
  if (!url?.hostname || /[*,]/.test(url.hostname) || url.username) return undefined;
  // The parser drops a port that is its scheme's own.
  const port = /^(?:\w+:\/\/)?[^/]*:(\d+)(?:[/?#]|$)/.exec(text)?.[1];
  return port ? `${url.hostname}:${Number(port)}` : url.hostname;
}

/** A host without a port stands for all of its ports, and never for its subdomains. */
export function isOnHost(origin: string, hosts: readonly string[]): boolean {
  const url = URL.parse(origin);
  if (!url) return false;
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  return hosts.includes(url.hostname) || hosts.includes(`${url.hostname}:${port}`);
}
