// The browser's half of /sweep: loads each page at each width in a tab beside the caller's, and examines it.
import { before, deadlineAt, remainingMs } from "../../../contract/deadline.ts";
import type { ElementChange, Snapshot } from "../../../contract/diagnosis/layout.ts";
import { ApiError } from "../../../contract/errors.ts";
import type { Examined, Sweep, SweepTarget } from "../../../contract/workers/sweep-task.ts";
import { AGENT } from "../../../injected/names.ts";
import { secretsOf } from "../../../secrets/gather.ts";
import { hideSecrets } from "../../../secrets/hide.ts";
import { shortUrl } from "../../../text/short-url.ts";
import { holdStill, thenRelease } from "../../capture/hold.ts";
import { shoot } from "../../capture/shoot.ts";
import { isGone } from "../../cdp/commands.ts";
import { navigate } from "../../open/navigate.ts";
import { openPage } from "../../open/open-page.ts";
import { inSidePage } from "../../open/side-page.ts";
import type { Frame } from "../../page/frame.ts";
import { topFrame } from "../../page/frames.ts";
import { sizeScreen } from "../../page/screen.ts";
import { StepFailure } from "../../page/visit.ts";
import type { ContextVisit } from "../../pool/context.ts";
import { diagnose } from "../../read/layout.ts";
import type { Call } from "../../steps/call.ts";
import { changesBetween } from "./changes.ts";
import { loadProblems } from "./load-problems.ts";

const TALLEST_PX = 8000;
const FOR_THE_ANSWER_MS = 1500;
/** A page that hangs gets this many times its share of the time that is left, so that the others are still swept. */
const SHARES = 3;
/** A tab spends most of an examination waiting for the page, so several share the cores well. */
const TABS = 4;

export async function sweepPages(call: Call, { targets, accessibility = false }: Sweep): Promise<Examined[]> {
  const examined: Examined[] = [];
  const waiting = [...targets.entries()];
  const spareMs = () => remainingMs(call.deadline) - FOR_THE_ANSWER_MS;
  const hasWork = () => waiting.length > 0 && spareMs() > 0;
  /** Pages load one at a time: two that renew one token at once may end the session. */
  let loading: Promise<unknown> = Promise.resolve();

  async function loadNext(side: ContextVisit) {
    const left = waiting.length;
    const [index, target] = (hasWork() && waiting.shift()) || [];
    if (index === undefined || !target) return undefined;
    const shareMs = Math.min(spareMs() * (left > 1 ? 0.6 : 1), Math.max(10_000, (SHARES * spareMs()) / left));
    const visit = { ...side, deadline: deadlineAt(Date.now() + shareMs, side.deadline.signal), opened: false };
    try {
      return { index, target, visit, startedAt: await before(visit.deadline, load(visit, target)) };
    } catch (error) {
      examined[index] = unswept(error);
      // A page that cannot be reached at one width cannot be at the next.
      while (waiting[0]?.[1].url === target.url) examined[waiting.shift()?.[0] ?? index] = unswept(error);
      return undefined;
    }
  }

  /** One tab serves until a page fails in it, since that page may have hung it. */
  async function useTab(side: ContextVisit): Promise<void> {
    await shareSessionStorage(call, side);
    for (;;) {
      const turn = loading.then(() => loadNext(side));
      loading = Promise.allSettled([turn]);
      const loaded = await turn;
      if (!loaded) return;
      const { index, target, visit, startedAt } = loaded;
      const found = await before(visit.deadline, examine(call, visit, target, { accessibility, startedAt })).catch(
        unswept,
      );
      examined[index] = found;
      if (!found.image) return;
    }
  }

  async function useTabs(): Promise<void> {
    while (hasWork()) {
      let using: Promise<void> | undefined;
      await inSidePage(call, (side) => {
        using = useTab(side);
        return using;
      }).catch((error: unknown) => {
        call.deadline.signal.throwIfAborted();
        // A tab that crashed reports that with its page. One that could not be opened would only fail again.
        if (!using) throw error;
        return using;
      });
    }
  }

  // In a window, only the tab in front is drawn.
  const tabs = call.page.owner.mayEmulate && !call.options.headed ? Math.min(TABS, targets.length) : 1;
  await Promise.all(Array.from({ length: tabs }, useTabs));
  const late = new ApiError(
    "timeout",
    "The call ran out of time before this page. Sweep fewer, or give async and totalTimeoutSec.",
  );
  return targets.map((_, index) => examined[index] ?? unswept(late));
}

function unswept(error: unknown): Examined {
  if (isGone(error))
    return unswept(new ApiError("page_crashed", "The page closed or navigated while it was being examined."));
  if (!(error instanceof ApiError || error instanceof StepFailure)) throw error;
  return { problems: [{ code: error.code, message: error.message }], layout: [] };
}

/** Cookies and local storage are the context's, but each tab has a session storage of its own. */
async function shareSessionStorage({ task }: Call, { page }: ContextVisit): Promise<void> {
  const stores = (task.state?.sessionStorage ?? []).map(({ origin, items }) => {
    const pairs = JSON.stringify(items.map(({ name, value }) => [name, value]));
    return `if (origin === ${JSON.stringify(origin)} && !sessionStorage.length) ${AGENT}.setStorage([], ${pairs});`;
  });
  if (stores.length > 0) await page.runInNewDocuments("sessionStorage", stores.join(""));
}

/** Returns when the load began. */
async function load(visit: ContextVisit, { url, width }: SweepTarget): Promise<number> {
  const { page } = visit;
  // Chromium would only move within the document, and each width needs a load of its own.
  if (url.includes("#") && page.tab.url.startsWith("http")) await navigate(visit, "about:blank");
  page.journal.restart();
  page.screen = { ...page.screen, width, scale: 1 };
  await Promise.all(sizeScreen(page.tab, page.screen));
  const startedAt = Date.now();
  await openPage(visit, url);
  return startedAt;
}

async function examine(
  call: Call,
  visit: ContextVisit,
  { url, earlier }: SweepTarget,
  { accessibility, startedAt }: { accessibility: boolean; startedAt: number },
): Promise<Examined> {
  const { page } = visit;
  const { image } = await shoot(visit, { fullPage: true, fullPageMaxHeight: TALLEST_PX });
  const found = await thenRelease(visit, async () => {
    await holdStill(visit, true);
    const frame = await topFrame(visit);
    const snapshot = hideSecrets(await diagnose(frame, "snapshot"), secretsOf(call.task));
    const faults = (await diagnose(frame, "layoutFaults")) ?? [];
    const layout = [...faults, ...(accessibility ? await accessibilityFaults(frame) : [])];
    return { snapshot, layout, changes: earlier && (await changesSince(earlier, snapshot, frame)) };
  });
  const problems = await loadProblems(visit, startedAt);

  const warn = (code: string, message: string) => call.page.journal.warn(code, `${shortUrl(url)}: ${message}`);
  for (const { code, message } of page.journal.warnings) warn(code, message);
  if (found.snapshot.truncated && earlier) warn("truncated", "Only the first 4,000 elements were compared.");
  const [asked, reached] = [url, page.tab.url].map((address) => new URL(address).pathname.replace(/\/$/, ""));
  if (asked !== reached) warn("redirected", `It led to ${shortUrl(page.tab.url)}, which is what was examined.`);
  // The session then saves what this origin has stored.
  call.page.journal.add("navigations", { step: -1, at: startedAt, url: page.tab.url });
  return { ...found, problems, image: call.workspace.putImage(image) };
}

async function accessibilityFaults(frame: Frame) {
  const { default: axe } = await import("axe-core");
  await frame.evaluate(`${axe.source}; undefined`);
  return diagnose(frame, "accessibilityFaults");
}

async function changesSince(earlier: Snapshot, now: Snapshot, frame: Frame): Promise<ElementChange[]> {
  const found = changesBetween(earlier, now);
  const selectors = await diagnose(
    frame,
    "selectorsOf",
    found.map(({ index }) => index),
  );
  return found.map(({ index: _, lost, ...change }, place) => {
    const selector = selectors[place] ?? "html";
    return {
      ...change,
      selector: lost === undefined ? selector : lost.startsWith("#") ? lost : `${selector} > ${lost}`,
    };
  });
}
