// Opens an address, and does to the new document what the page options ask.
import { dismissBanners } from "../banners/banners.ts";
import { placedFrames, reread } from "../page/frames.ts";
import { findAll, waitForVisible } from "../page/locate.ts";
import { runScript } from "../page/script.ts";
import { StepFailure } from "../page/visit.ts";
import type { ContextVisit } from "../pool/context.ts";
import { settle } from "../settle/settle.ts";
import { type Arrival, navigate } from "./navigate.ts";

const AFTER_CHANGES_MS = 3000;

export async function openPage(visit: ContextVisit, url: string, arrival?: Arrival): Promise<void> {
  await navigate(visit, url, arrival);
  await finishOpening(visit);
}

/** What the page options ask of every page that the caller opens. */
export async function finishOpening(visit: ContextVisit): Promise<void> {
  const { waitForSelector, navigationTimeout, injectJs, waitUntil } = visit.options;
  const first = !visit.opened;
  visit.opened = true;
  // Later pages of a sequence are other pages, which need not have the element.
  const waited =
    first &&
    waitForSelector !== undefined &&
    (await waitForVisible(visit, { selector: waitForSelector, timeout: navigationTimeout }));
  await dismissBanners(visit);
  await reread(visit, () => hideInFrames(visit));
  if (injectJs) await inject(visit, injectJs);
  if ((waited || injectJs) && waitUntil === "auto") await settle(visit, Date.now() + AFTER_CHANGES_MS, !injectJs);
}

/** Each document hides what it can find by itself. A selector that goes on into a frame needs Node to follow it. */
async function hideInFrames(visit: ContextVisit): Promise<void> {
  const { hideSelectors = [] } = visit.options;
  if (hideSelectors.length === 0 || visit.page.tab.frames.size < 2) return;
  const frames = await placedFrames(visit);
  const matches = (await Promise.all(hideSelectors.map((selector) => findAll(frames, selector)))).flat();
  await Promise.all(matches.map(({ placed, id }) => placed.frame.call("hideElements", [id])));
}

async function inject(visit: ContextVisit, script: string): Promise<void> {
  try {
    await runScript(visit, script);
  } catch (error) {
    if (!(error instanceof StepFailure)) throw error;
    visit.page.journal.warn("inject_js_failed", error.message);
  }
}
