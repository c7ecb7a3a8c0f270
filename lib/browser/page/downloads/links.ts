// Chromium reports no request for `<a download>`. The page tells when one leaves, and its answer is seen by pausing it.

import { DOWNLOAD_LINK, WORLD } from "../../../injected/names.ts";
import { withoutFragment } from "../../../text/short-url.ts";
import { unlessGone } from "../../cdp/commands.ts";
import { begin, end } from "../exchange.ts";
import type { Exchange, Journal } from "../journal.ts";
import { isPausing, pauseRequests } from "../pausing.ts";
import { expectNavigation, type Tab } from "../tab.ts";
import { noteCharset } from "./charsets.ts";

const LONGEST_URL = 2000;

const requestedUrl = (url: string): string => withoutFragment(url).slice(0, LONGEST_URL);

/** The request of a link whose download has not begun. A redirect that was not seen leaves it with another address. */
export function waitingLink({ inFlight }: Journal, url: string): Exchange | undefined {
  const waiting = [...inFlight].filter(({ type }) => type === "Download");
  return waiting.find((each) => each.url === requestedUrl(url)) ?? waiting[0];
}

export function followLinks(tab: Tab, journal: Journal): Promise<unknown> {
  const { session } = tab;
  const callOff = (url: string) => {
    const link = waitingLink(journal, url);
    if (link) end(link, journal, { cancelled: true });
  };
  session.on("Runtime.bindingCalled", ({ name, payload }) => {
    if (name !== DOWNLOAD_LINK) return;
    const { url, calledOff }: { url: string; calledOff?: boolean } = JSON.parse(payload);
    if (calledOff) return callOff(url);
    // What the page has made itself needs no request, and begins in a moment.
    if (!url.startsWith("http")) return expectNavigation(tab);
    const request = { step: journal.step, method: "GET", url: requestedUrl(url), startedAt: Date.now() };
    begin({ ...request, type: "Download" }, journal);
  });
  // A link that is redirected to another origin goes on as a navigation.
  session.on("Page.frameStartedNavigating", ({ frameId, navigationType, url }) => {
    if (frameId === tab.id && !/sameDocument/i.test(navigationType)) callOff(url);
  });
  return session.send("Runtime.addBinding", { name: DOWNLOAD_LINK, executionContextName: WORLD });
}

/** From here on, a link's status is known. Pausing slows every request of the tab, so it waits until a link is likely. */
export async function watchLinkAnswers({ tab, journal }: { tab: Tab; journal: Journal }): Promise<void> {
  if (isPausing(tab, "answers")) return;
  const pausing = pauseRequests(tab, "answers", {
    patterns: [{ resourceType: "Document", requestStage: "Response" }],
    decide({ requestId, networkId, request, responseStatusCode: status = 0, responseHeaders = [] }) {
      noteCharset(
        journal,
        request.url,
        responseHeaders.map(({ name, value }) => [name, value]),
      );
      const link = networkId === undefined ? waitingLink(journal, request.url) : undefined;
      if (link && (status >= 400 || (status >= 200 && status < 300))) link.status = status;
      return tab.session.send("Fetch.continueRequest", { requestId });
    },
  });
  await unlessGone(pausing);
}
