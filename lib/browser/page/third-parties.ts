import knownHosts from "third-party-web/nostats-subset.js";

export type ThirdParty = "ad" | "tracker" | "chat";

const BY_CATEGORY: Record<string, ThirdParty> = {
  ad: "ad",
  analytics: "tracker",
  "tag-manager": "tracker",
  marketing: "tracker",
  "customer-success": "chat",
};
/** What the list files under another heading, or lacks. */
const ALSO: [ThirdParty, RegExp][] = [
  ["chat", /(?:^|\.)(?:drift\.com|driftt\.com|usemessages\.com|tidio\.co)$/],
  ["tracker", /(?:^|\.)(?:clarity\.ms|analytics\.tiktok\.com)$/],
];
/** The same host serves the sign-in button. */
const FACEBOOK_PIXEL = /^https?:\/\/(?:connect\.facebook\.net\/.*fbevents|www\.facebook\.com\/tr\b)/;

const siteOf = (url = ""): string => URL.parse(url)?.hostname.replace(/^www\./, "") || url;

/** What a request's host is known for. A company's own site is no third party to itself. */
export function thirdPartyOf(url: string, pageUrl: string): ThirdParty | undefined {
  const entity = knownHosts.getEntity(url);
  if (entity && (entity === knownHosts.getEntity(pageUrl) || siteOf(entity.homepage) === siteOf(pageUrl)))
    return undefined;
  if (FACEBOOK_PIXEL.test(url)) return "tracker";
  const host = URL.parse(url)?.hostname ?? "";
  return ALSO.find(([, hosts]) => hosts.test(host))?.[0] ?? BY_CATEGORY[entity?.category ?? ""];
}

export const isTracker = (url: string, pageUrl: string): boolean =>
  /^(?:ad|tracker)$/.test(thirdPartyOf(url, pageUrl) ?? "");

/** A dev server talks to its own client here, about hot reloads and error overlays. No app saves anything that way. */
export const isDevServerChannel = (url: string): boolean =>
  /^\/(?:_next\/(?:webpack-)?hmr$|__nextjs_|__webpack_hmr$)/.test(URL.parse(url)?.pathname ?? "");
