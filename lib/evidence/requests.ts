// What a request is, by itself. Whose it is and how it ended are in lib/ledger.
import type { PageRequest } from "../contract/evidence.ts";

export const pathOf = (url: string): string => URL.parse(url)?.pathname ?? "";

/** By its method alone. */
export const isWrite = ({ method }: Pick<PageRequest, "method">): boolean => !/^(?:GET|HEAD|OPTIONS)$/.test(method);
export const isForData = ({ type }: PageRequest): boolean => /^(?:Fetch|XHR|Document|WebSocket|Ping)$/.test(type);
export const isOnSocket = ({ type }: PageRequest): boolean => type === "WebSocket";

/** Equal for requests that ask the same of the same place. */
export const endpointOf = ({ method, url, operation }: PageRequest): string =>
  `${method} ${url.split(/[?#]/)[0]}${operation ? ` ${operation}` : ""}`;
