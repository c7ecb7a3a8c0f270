// A page whose address holds a name and a password cannot fetch a relative one. So they are given only when asked for.
import { unescape as decode } from "node:querystring";
import { inBackground } from "../cdp/commands.ts";
import type { Page } from "../page/page.ts";
import { isPausing, pauseRequests } from "../page/pausing.ts";

type Credentials = Pick<URL, "username" | "password">;

/** By origin, and as they stand in an address. */
const known = new WeakMap<Page, Map<string, Credentials>>();

/** Answers with the address to open. */
export async function takeCredentials(page: Page, address: string): Promise<string> {
  const url = URL.parse(address);
  if (!url || !(url.username || url.password)) return address;
  const origins = known.get(page) ?? new Map<string, Credentials>();
  known.set(page, origins.set(url.origin, { username: url.username, password: url.password }));
  await page.setUpTabs("sign-in", (tab) => {
    const answered = new Set<string>();
    if (!isPausing(tab, "sign-in"))
      tab.session.on("Fetch.authRequired", ({ requestId, authChallenge: { source, origin } }) => {
        // A second challenge for one request means that they are wrong.
        const given = source === "Proxy" || answered.has(requestId) ? undefined : origins.get(origin);
        if (given) answered.add(requestId);
        const authChallengeResponse = given
          ? {
              response: "ProvideCredentials" as const,
              username: decode(given.username),
              password: decode(given.password),
            }
          : { response: "CancelAuth" as const };
        inBackground(tab.session.send("Fetch.continueWithAuth", { requestId, authChallengeResponse }));
      });
    return [
      pauseRequests(tab, "sign-in", { patterns: [...origins.keys()].map((each) => ({ urlPattern: `${each}/*` })) }),
    ];
  });
  return Object.assign(url, { username: "", password: "" }).href;
}

/** For a session, which must open that address again. */
export function withCredentials(page: Page, address: string): string {
  const given = known.get(page)?.get(URL.parse(address)?.origin ?? "");
  return given ? Object.assign(new URL(address), given).href : address;
}
