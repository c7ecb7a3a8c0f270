import ipaddr from "ipaddr.js";

const GLOBAL_UNICAST = ipaddr.IPv6.parseCIDR("2000::/3");

/** An IPv6 address that only wraps an IPv4 one (mapped, or through NAT64) is judged as that IPv4 address. */
function unwrapped(address: string): ipaddr.IPv4 | ipaddr.IPv6 {
  const parsed = ipaddr.process(address);
  return parsed.range() === "rfc6052" ? ipaddr.fromByteArray(parsed.toByteArray().slice(12)) : parsed;
}

export function isPublicAddress(address: string): boolean {
  const parsed = unwrapped(address);
  return parsed.range() === "unicast" && (parsed instanceof ipaddr.IPv4 || parsed.match(GLOBAL_UNICAST));
}

export const isLoopbackAddress = (address: string): boolean => unwrapped(address).range() === "loopback";

export function isInRange(address: string, range: string): boolean {
  const parsed = ipaddr.process(address);
  const [base, bits] = ipaddr.parseCIDR(range);
  return parsed.kind() === base.kind() && parsed.match(base, bits);
}

/** A host as `URL.hostname` gives it, and a port that is always explicit. */
export interface Endpoint {
  host: string;
  port: number;
}

export function endpointOf({ hostname, port, protocol }: URL): Endpoint {
  return { host: hostname, port: Number(port || (protocol === "https:" || protocol === "wss:" ? 443 : 80)) };
}

export const labelOf = ({ host, port }: Endpoint): string => `${host}:${port}`;

export const withoutBrackets = (host: string): string => host.replace(/^\[|\]$/g, "");
