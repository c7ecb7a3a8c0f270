import { ApiError } from "../../contract/errors.ts";
import { endpointOf, labelOf } from "../../egress/addresses.ts";
import { shortUrl } from "../../text/short-url.ts";
import type { Context } from "../pool/context.ts";

const CAUSES: [RegExp, string][] = [
  [/TOO_MANY_REDIRECTS/, "it redirects in a loop"],
  [/CERT_|SSL_/, "its TLS certificate or handshake is not valid"],
  [/UNSAFE_PORT/, "browsers refuse its port"],
  [/UNSAFE_REDIRECT|UNKNOWN_URL_SCHEME/, "it redirects to something that is not http or https"],
];

/** Chromium only learns that the network failed. The proxy and the guard know why. */
export async function navigationError({ proxy, guard }: Context, url: string, errorText: string): Promise<ApiError> {
  if (proxy.overLimit()) return new ApiError("too_large", "The page fetched more than 100 MB.");
  const label = url.startsWith("http") ? labelOf(endpointOf(new URL(url))) : "";
  // Chromium refuses some ports by itself, before the guard is asked.
  if (proxy.refused.has(label) || errorText.includes("UNSAFE_PORT")) {
    const refusal = await guard.check(url).catch((error: unknown) => error);
    if (refusal instanceof ApiError) return refusal;
  }
  if (proxy.refused.has(label)) return new ApiError("blocked_address", `${label} is blocked for pages.`);
  const known = CAUSES.find(([pattern]) => pattern.test(errorText))?.[1];
  // A dropped HTTPS connection looks like a TLS fault to Chromium, and only the proxy saw the drop.
  const seenByProxy = errorText.includes("CERT_") ? undefined : proxy.failures.get(label);
  const cause = seenByProxy ?? (known ? `${known} (${errorText})` : errorText);
  const hint = errorText.includes("CERT_")
    ? "For a site with a self-signed certificate, set ignoreHTTPSErrors."
    : undefined;
  return new ApiError("navigation_failed", `${shortUrl(url)} could not be opened: ${cause}.`, { hint });
}
