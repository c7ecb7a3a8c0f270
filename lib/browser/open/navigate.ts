// Opens a document, and waits as the caller asked.

import { pause } from "../../contract/deadline.ts";
import { ApiError } from "../../contract/errors.ts";
import { shortUrl, withoutFragment } from "../../text/short-url.ts";
import { LATE, unlessGone, within } from "../cdp/commands.ts";
import { topFrame } from "../page/frames.ts";
import type { Page } from "../page/page.ts";
import { expectNavigation, isNavigating, type Tab } from "../page/tab.ts";
import { holds } from "../page/visit.ts";
import type { ContextVisit } from "../pool/context.ts";
import { warnOfMotion } from "../read/moving.ts";
import { BUDGET } from "../settle/budgets.ts";
import { listPending, settle, stopIfStuck } from "../settle/settle.ts";
import { takeCredentials } from "./credentials.ts";
import { navigationError } from "./navigation-error.ts";

/** Leaves two of the promised ten seconds for the capture. */
const LONGEST_LOAD_MS = 8000;
const ERROR_PAGE_MS = 2000;
const NETWORK_IDLE_MS = 500;

export interface Arrival {
  timeout?: number;
  /** Do not wait out the page's timers. */
  ignoreTimers?: boolean;
}

export async function navigate(visit: ContextVisit, address: string, arrival: Arrival = {}): Promise<void> {
  const { tab } = visit.page;
  const url = await takeCredentials(visit.page, address);
  await load(visit, url, arrival, async () => {
    // Chromium would only scroll to the fragment, and leave the page as it is.
    if (url.includes("#") && URL.parse(url)?.href === tab.url) return loadAgain(visit.page);
    const { errorText, isDownload } = await tab.session.send("Page.navigate", { url });
    if (isDownload) throw new ApiError("not_a_page", `${shortUrl(url)} is a download, not a page.`);
    const last = visit.page.journal.requests.findLast(({ topLevel }) => topLevel);
    const answeredWithError = /RESPONSE_CODE_FAILURE|INVALID_AUTH/.test(errorText ?? "");
    if (errorText === "net::ERR_ABORTED" && last?.status)
      throw new ApiError("not_a_page", `${shortUrl(url)} answered ${last.status} with nothing to show.`);
    if (!errorText || answeredWithError) return;
    // Chromium's error page is still on its way, and a later step must not meet it half there.
    await holds(visit, Date.now() + ERROR_PAGE_MS, () => !isNavigating(tab));
    throw await navigationError(visit.context, last?.url ?? url, errorText);
  });
}

/** Reloading the response to a form would submit the form again. */
export async function loadAgain({ tab, journal }: Page): Promise<unknown> {
  if (!(await wasPosted(tab))) return tab.session.send("Page.reload");
  journal.warn(
    "form_not_resent",
    "The page was the response to a form, so its URL was opened without resubmitting it.",
  );
  return tab.session.send("Page.navigate", { url: withoutFragment(tab.url) });
}

async function wasPosted({ method, session }: Tab): Promise<boolean> {
  if (method) return method === "POST";
  const { entries, currentIndex } = await session.send("Page.getNavigationHistory");
  return entries[currentIndex]?.transitionType === "form_submit";
}

/** `start` sets off a navigation of the current tab. */
export async function load(
  visit: ContextVisit,
  url: string,
  arrival: Arrival,
  start: () => Promise<unknown>,
): Promise<void> {
  const { page, options } = visit;
  const timeout = (arrival.timeout ?? options.navigationTimeout) || 60_000;
  const startedAt = Date.now();
  const until = startedAt + timeout;
  const tooSlow = (what: string) =>
    new ApiError("timeout", `${shortUrl(url)} ${what} within ${timeout} ms.`, { hint: "Raise navigationTimeout." });
  expectNavigation(page.tab);
  const arrived =
    (await within(timeout, start())) !== LATE && (await holds(visit, until, () => !isNavigating(page.tab)));
  if (!arrived) {
    await stopIfStuck(visit);
    throw tooSlow("did not answer");
  }
  // A move within one document leaves its time of arrival as it was.
  const calmBy = Math.min(until, Math.max(page.tab.arrivedAt, startedAt) + LONGEST_LOAD_MS);
  const { waitUntil } = options;
  const pending = await (waitUntil === "auto"
    ? waitUntilDone(visit, calmBy, arrival.ignoreTimers)
    : waitForEvent(visit, calmBy, waitUntil));
  if (pending !== undefined) {
    await stopIfStuck(visit);
    const answer = await within(
      Math.max(until - Date.now(), 2000),
      unlessGone(topFrame(visit).then((top) => top.call("extent"))),
    );
    if (answer === LATE) throw tooSlow("ran a script that did not return");
    page.journal.warn("not_settled", `The page was still waiting for ${pending}.`);
  }
  if (page.tab.error) throw await navigationError(visit.context, page.tab.url, page.tab.error);
  await pause(visit.deadline, options.delay);
}

/** Answers with what the page was still waiting for, if it did not finish. */
async function waitUntilDone(visit: ContextVisit, until: number, ignoreTimers = false): Promise<string | undefined> {
  const { page, gathersEvidence } = visit;
  const { pending, keepsMoving } = await settle(visit, until, ignoreTimers);
  const { journal, tab } = page;
  if (keepsMoving && !gathersEvidence && !ignoreTimers) await warnOfMotion(visit);
  const unanswered = [...journal.inFlight].filter(({ status }) => status === undefined);
  for (const { url } of unanswered.filter(({ type }) => type === "Font"))
    journal.warn("font_not_loaded", `The web font ${shortUrl(url)} did not load; a fallback is shown.`);
  if (pending.length > 0) return listPending(pending);
  const givenUp = unanswered.find(
    ({ type, startedAt }) => /Fetch|XHR/.test(type) && Date.now() - startedAt >= BUDGET.load,
  );
  if (givenUp) return `${givenUp.method} ${shortUrl(givenUp.url, tab.url)}`;
  return tab.loadedAt || !tab.url.startsWith("http") ? undefined : "its load event";
}

/** The same for the events that other tools wait for. */
async function waitForEvent(visit: ContextVisit, until: number, event: string): Promise<string | undefined> {
  const { page } = visit;
  let busyAt = Date.now();
  const reached = () => {
    const { parsedAt, loadedAt } = page.tab;
    if (isNavigating(page.tab) || !(event === "domcontentloaded" ? parsedAt : loadedAt)) return false;
    if (!event.startsWith("networkidle")) return true;
    if (page.journal.inFlight.size > Number(event.at(-1))) busyAt = Date.now();
    return Date.now() - busyAt >= NETWORK_IDLE_MS;
  };
  return (await holds(visit, until, reached)) ? undefined : event;
}
