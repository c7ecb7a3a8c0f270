import { before, type Deadline } from "../contract/deadline.ts";
import { ApiError, invalidRequest } from "../contract/errors.ts";
import type { LiveTerms } from "../contract/resources/sessions.ts";
import type { BrowserResult, BrowserTask, PageClosing } from "../contract/workers/browser-task.ts";
import type { Work } from "../contract/workers/work.ts";
import type { EgressGuard } from "../egress/guard.ts";
import type { ChromiumSettings } from "./chromium/settings.ts";
import { borrowLivePage } from "./live/borrowed-page.ts";
import { holdPages } from "./live/holder.ts";
import { watchWhileIdle } from "./live/idle-watch.ts";
import { ownLivePage } from "./live/own-page.ts";
import { leaveToPerson } from "./live/persons-turn.ts";
import { type WarmBrowser, warmBrowser } from "./pool/warm-browser.ts";
import { callOn } from "./steps/call.ts";
import { carryOut } from "./tasks/carry-out.ts";

export interface Browser {
  work: Work<BrowserTask | PageClosing, BrowserResult>;
  warm(): Promise<void>;
  pid(): number | undefined;
  close(): Promise<void>;
}

export interface BrowserSettings {
  chromium: ChromiumSettings;
  guard: EgressGuard;
  /** How many pages may stay open at once. Absent on Lambda, where an environment serves one seat. */
  livePages?: number;
}

const LONGEST_ADVICE = 1000;

export function createBrowser({ chromium, guard, livePages }: BrowserSettings): Browser {
  const headless = warmBrowser(chromium, guard);
  const headed = warmBrowser({ ...chromium, headed: true, singleProcess: false }, guard);
  const pages = holdPages(livePages ?? 1);
  let lastSession: string | undefined;

  /** The seat has passed to another session. The last one's page may be left, since no timer runs in a frozen host. */
  function handOverSeat({ sessionId, after }: LiveTerms): void {
    if (livePages !== undefined || after !== undefined) return;
    if (lastSession !== undefined) pages.close(lastSession);
    lastSession = sessionId;
  }

  function takeBefore(browser: WarmBrowser, deadline: Deadline, toKeep = false) {
    const taking = browser.take(toKeep);
    return before(deadline, taking).catch((error: unknown) => {
      taking.then(browser.giveBack, () => undefined);
      if (browser === headless || error instanceof ApiError) throw error;
      // Only the operator may ask for a window, and can install what is missing.
      throw invalidRequest([{ path: "headed", message: (error as Error).message.slice(0, LONGEST_ADVICE) }]);
    });
  }

  async function openLivePage(browser: WarmBrowser, deadline: Deadline) {
    const context = await takeBefore(browser, deadline, true);
    const betweenCalls = browser === headed ? leaveToPerson : chromium.frozenBetweenCalls ? undefined : watchWhileIdle;
    return ownLivePage(context, () => browser.giveBack(context), betweenCalls);
  }

  const work: Browser["work"] = async (task, workspace) => {
    if ("closePageOf" in task) {
      await pages.close(task.closePageOf);
      return { outcomes: [], warnings: [] };
    }
    const { live } = task;
    if (task.log && live?.after === undefined)
      throw invalidRequest(
        [{ path: "session_id", message: "has no open page, and so no log" }],
        "Start a live page with /open.",
      );
    const attachment = task.state?.attachment;
    const browser = (task.page.headed ?? task.state?.options?.headed) ? headed : headless;
    const open = () =>
      attachment ? borrowLivePage(attachment, workspace.deadline) : openLivePage(browser, workspace.deadline);
    if (live) handOverSeat(live);
    if (live) return browser.leaveCoresTo(pages.work({ ...task, live }, workspace, open));
    const context = await takeBefore(browser, workspace.deadline);
    try {
      context.guard.assign(task);
      return await carryOut(callOn(context, task, workspace));
    } finally {
      browser.giveBack(context, task.verify !== undefined);
    }
  };
  return {
    work,
    warm: headless.warm,
    pid: headless.pid,
    close: async () => void (await Promise.all([pages.closeAll(), headless.close(), headed.close()])),
  };
}
