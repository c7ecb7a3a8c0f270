// Adds the caller's headers and blocks what the caller wants blocked. This is a convenience: the proxy is the guard.

import type { PageOptions } from "../../contract/browsing/page-options.ts";
import { matchesWildcard } from "../../text/url-pattern.ts";
import type { Protocol } from "../cdp/session.ts";
import type { Page } from "../page/page.ts";
import { pauseRequests } from "../page/pausing.ts";
import type { Tab } from "../page/tab.ts";
import { thirdPartyOf } from "../page/third-parties.ts";
import type { Visit } from "../page/visit.ts";

/** Answered with an empty document, so that an origin's storage can be reached without asking its server. */
export const BLANK_PATH = "/.afterimage-blank";
const BLANK = { responseCode: 200, responseHeaders: [{ name: "content-type", value: "text/html" }], body: "" };
/** Chromium sets these itself, and fails a request that overrides them. */
const OWNED_HEADERS = /^(?:host|content-length|connection|keep-alive|transfer-encoding|te|trailer|upgrade|proxy-.*)$/i;

type Header = [name: string, value: string];

export async function intercept({ page, options }: Visit, targetOrigin: string, usesStorage: boolean): Promise<void> {
  const headers = headersOf(options, page);
  const { blockAds, blockTrackers, blockChats, blockRequests = [], blockResources = [] } = options;
  const blocks = blockAds || blockTrackers || blockChats || blockRequests.length + blockResources.length > 0;
  const patterns = [
    blocks ? "*" : [],
    headers.length > 0 ? `${targetOrigin}/*` : [],
    usesStorage ? `*${BLANK_PATH}` : [],
  ].flat();
  if (patterns.length === 0) return;

  function decide(tab: Tab, paused: Protocol.Fetch.RequestPausedEvent): Promise<unknown> {
    const { requestId, request } = paused;
    const { session } = tab;
    if (request.url.endsWith(BLANK_PATH)) return session.send("Fetch.fulfillRequest", { requestId, ...BLANK });
    if (isBlocked(paused, tab, options))
      return session.send("Fetch.failRequest", { requestId, errorReason: "BlockedByClient" });
    const getsHeaders = headers.length > 0 && URL.parse(request.url)?.origin === targetOrigin;
    // They hold for this hop alone, so a redirect to another origin does not carry them.
    return session.send("Fetch.continueRequest", {
      requestId,
      headers: getsHeaders ? merge(request.headers, headers) : undefined,
    });
  }

  await page.setUpTabs("interception", (tab) => {
    return [
      pauseRequests(tab, "interception", {
        patterns: patterns.map((urlPattern) => ({ urlPattern })),
        decide: (paused) => decide(tab, paused),
      }),
      // A service worker's own requests would pass us by.
      tab.session.send("Network.setBypassServiceWorker", { bypass: true }),
      // Sockets are never paused, so the page's own world has to refuse them.
      ...(blockResources.includes("websocket")
        ? [tab.session.send("Page.addScriptToEvaluateOnNewDocument", { source: NO_SOCKETS })]
        : []),
    ];
  });
}

function headersOf({ headers, authorization }: PageOptions, { journal }: Page): Header[] {
  const given: Header[] = Object.entries({ ...headers, ...(authorization && { authorization }) });
  for (const [name] of given)
    if (OWNED_HEADERS.test(name)) journal.warn("header_ignored", `The browser sets ${name} itself.`);
  return given.filter(([name]) => !OWNED_HEADERS.test(name));
}

/** The caller's headers replace the browser's, but a Cookie joins those that the site has set. */
function merge(own: Protocol.Network.Headers, given: Header[]): Protocol.Fetch.HeaderEntry[] {
  const merged = new Map(Object.entries(own).map(([name, value]) => [name.toLowerCase(), { name, value }]));
  for (const [name, value] of given) {
    const jar = name.toLowerCase() === "cookie" ? merged.get("cookie")?.value : undefined;
    merged.set(name.toLowerCase(), { name, value: jar ? `${jar}; ${value}` : value });
  }
  return [...merged.values()];
}

/** Chromium refuses port 1 without dialling, and the page sees a socket that failed. */
const NO_SOCKETS = `WebSocket = new Proxy(WebSocket, { construct: (Socket) => new Socket("wss://localhost:1") })`;

function isBlocked(
  { request: { url }, resourceType, frameId }: Protocol.Fetch.RequestPausedEvent,
  tab: Tab,
  options: PageOptions,
): boolean {
  if (resourceType === "Document" && frameId === tab.id) return false;
  // Interception calls both fetch() and XMLHttpRequest "XHR".
  const types = resourceType === "XHR" ? ["xhr", "fetch"] : [resourceType.toLowerCase()];
  if (options.blockResources?.some((type) => types.includes(type))) return true;
  if (options.blockRequests?.some((pattern) => matchesWildcard(`*${pattern}*`, url))) return true;
  const party = thirdPartyOf(url, tab.url);
  return (
    party !== undefined &&
    { ad: options.blockAds, tracker: options.blockTrackers, chat: options.blockChats }[party] === true
  );
}
