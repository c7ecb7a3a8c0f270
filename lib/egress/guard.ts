import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { connect, isIP, isIPv6, type Socket } from "node:net";
import { ApiError } from "../contract/errors.ts";
import {
  type Endpoint,
  endpointOf,
  isLoopbackAddress,
  isPublicAddress,
  labelOf,
  withoutBrackets,
} from "./addresses.ts";
import { allowList, withoutRootDot } from "./allow-list.ts";
import { unreachable } from "./network-failure.ts";

export { LOOPBACK_HOSTS, parseAllowHosts } from "./allow-list.ts";

const CONNECT_TIMEOUT_MS = 10_000;

export interface GuardOptions {
  allowHosts: string[];
  /** Keeps a stranger's page off loopback: `allowHosts` opens it only to a call that names an address there. */
  loopbackOnlyIfNamed?: boolean;
  /** Ports of our own storage: closed on every address that is not public, whatever is allowed. */
  closedPorts?: number[];
  resolve?: (name: string) => Promise<string[]>;
  dial?: (address: string, port: number, signal: AbortSignal) => Promise<Socket>;
}

/** `check` and `connect` throw `blocked_address` for a refusal, and `navigation_failed` when the network fails. */
export interface EgressGuard {
  check(url: string | URL): Promise<void>;
  /** Resolves the name once and dials an address that it checked, so DNS cannot change its mind in between. */
  connect(endpoint: Endpoint, signal: AbortSignal): Promise<Socket>;
  /** The guard for whatever a call's own addresses lead to: redirects, and all that their pages request. */
  forCall(namedUrls: string[]): EgressGuard;
}

/** Without `namedUrls`, each address that it is asked about is the caller's own choice. */
export function createGuard(options: GuardOptions, namedUrls?: string[]): EgressGuard {
  const { allowHosts, loopbackOnlyIfNamed, closedPorts = [], resolve = resolveByDns, dial = dialByTcp } = options;
  const isAllowed = allowList(allowHosts);
  const namedHosts = new Set(namedUrls?.flatMap((url) => URL.parse(url)?.hostname || []));
  const firstAnswers = new Map<string, Promise<string[]>>();

  async function addressesOf(host: string): Promise<string[]> {
    if (isIP(withoutBrackets(host))) return [withoutBrackets(host)];
    if (/(^|\.)localhost$/.test(withoutRootDot(host))) return ["127.0.0.1", "::1"];
    if (!namedHosts.has(host)) return resolve(host);
    // One answer for the whole call, or a name could be loopback when that is asked, and public for its page.
    const answer = firstAnswers.get(host) ?? resolve(host);
    firstAnswers.set(host, answer);
    return answer;
  }

  async function mayReachLoopback(): Promise<boolean> {
    if (namedUrls === undefined) return true;
    const answers = await Promise.allSettled([...namedHosts].map(addressesOf));
    return answers.some(
      (answer) => answer.status === "fulfilled" && answer.value.length > 0 && answer.value.every(isLoopbackAddress),
    );
  }

  async function checkedAddresses(endpoint: Endpoint): Promise<string[]> {
    const { host, port } = endpoint;
    const addresses = await addressesOf(host).catch((error) => Promise.reject(unreachable(endpoint, error)));
    if (addresses.length === 0) throw unreachable(endpoint, { code: "ENOTFOUND" });
    for (const address of addresses.filter((each) => !isPublicAddress(each))) {
      if (closedPorts.includes(port)) {
        const hint = "AFTERIMAGE_ALLOW_HOSTS cannot open this port. Use another.";
        throw new ApiError("blocked_address", `${labelOf(endpoint)} is reserved for Afterimage itself.`, { hint });
      }
      if (!isAllowed(endpoint) && !isAllowed({ host: isIPv6(address) ? `[${address}]` : address, port })) {
        const hint = `The server's operator can open it by adding ${labelOf(endpoint)} to AFTERIMAGE_ALLOW_HOSTS.`;
        throw new ApiError("blocked_address", `${labelOf(endpoint)} is not a public address.`, { hint });
      }
      if (isLoopbackAddress(address) && !(await mayReachLoopback())) {
        const hint = `Name it in the call, or add ${labelOf(endpoint)} to AFTERIMAGE_ALLOW_HOSTS.`;
        const message = `${labelOf(endpoint)} is on this machine, and the call names only public addresses.`;
        throw new ApiError("blocked_address", message, { hint });
      }
    }
    // Lambda has no IPv6 route outside a VPC.
    return addresses.toSorted((a, b) => isIP(a) - isIP(b));
  }

  const guard: EgressGuard = {
    forCall: (urls) => (loopbackOnlyIfNamed ? createGuard(options, urls) : guard),
    async check(url) {
      await checkedAddresses(endpointOf(webUrl(url)));
    },
    async connect(endpoint, signal) {
      const errors: unknown[] = [];
      for (const address of await checkedAddresses(endpoint)) {
        signal.throwIfAborted();
        try {
          return await dial(address, endpoint.port, signal);
        } catch (error) {
          errors.push(error);
        }
      }
      throw unreachable(endpoint, errors[0]);
    },
  };
  return guard;
}

export function webUrl(text: string | URL, base?: URL): URL {
  const url = URL.parse(String(text), base?.href);
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  throw new ApiError("blocked_address", "Only http and https addresses can be opened.");
}

async function resolveByDns(name: string): Promise<string[]> {
  return (await lookup(name, { all: true })).map(({ address }) => address);
}

async function dialByTcp(address: string, port: number, signal: AbortSignal): Promise<Socket> {
  const socket = connect({ host: address, port, noDelay: true });
  const giveUp = () => socket.destroy(Object.assign(new Error("connect timed out"), { code: "ETIMEDOUT" }));
  const timer = setTimeout(giveUp, CONNECT_TIMEOUT_MS);
  try {
    await once(socket, "connect", { signal });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
