import { before, type Deadline } from "../contract/deadline.ts";
import type { LiveTerms } from "../contract/resources/sessions.ts";
import type { BrowserResult, BrowserTask, PageClosing } from "../contract/workers/browser-task.ts";
import type { Work } from "../contract/workers/work.ts";
import type { Guard } from "../egress/guard.ts";
import type { ChromiumSettings } from "./chromium/settings.ts";
import { borrowLivePage } from "./live/borrowed-page.ts";
import { holdPages } from "./live/holder.ts";
import { watchWhileIdle } from "./live/idle-watch.ts";
import { ownLivePage } from "./live/own-page.ts";
import { warmBrowser } from "./pool/warm-browser.ts";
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
  guard: Guard;
  /** How many pages may stay open at once. Absent on Lambda, where an environment serves one seat. */
  livePages?: number;
}

export function createBrowser({ chromium, guard, livePages }: BrowserSettings): Browser {
  const { take, giveBack, leaveCoresTo, warm, pid, close } = warmBrowser(chromium, guard);
  const pages = holdPages(livePages ?? 1);
  let lastSession: string | undefined;

  /** The seat has passed to another session. The last one's page may be left, since no timer runs in a frozen host. */
  function handOverSeat({ sessionId, after }: LiveTerms): void {
    if (livePages !== undefined || after !== undefined) return;
    if (lastSession !== undefined) pages.close(lastSession);
    lastSession = sessionId;
  }

  function takeBefore(deadline: Deadline, toKeep = false) {
    const taking = take(toKeep);
    return before(deadline, taking).catch((error: unknown) => {
      taking.then(giveBack, () => undefined);
      throw error;
    });
  }

  async function openLivePage(deadline: Deadline) {
    const context = await takeBefore(deadline, true);
    return ownLivePage(context, () => giveBack(context), chromium.frozenBetweenCalls ? undefined : watchWhileIdle);
  }

  const work: Browser["work"] = async (task, workspace) => {
    if ("closePageOf" in task) {
      await pages.close(task.closePageOf);
      return { outcomes: [], warnings: [] };
    }
    const { live } = task;
    const attachment = task.state?.attachment;
    const open = () => (attachment ? borrowLivePage(attachment, workspace.deadline) : openLivePage(workspace.deadline));
    if (live) handOverSeat(live);
    if (live) return leaveCoresTo(pages.work({ ...task, live }, workspace, open));
    const context = await takeBefore(workspace.deadline);
    try {
      context.guard.assign(task);
      return await carryOut(callOn(context, task, workspace));
    } finally {
      giveBack(context, task.verify !== undefined);
    }
  };
  return { work, warm, pid, close: async () => void (await Promise.all([pages.closeAll(), close()])) };
}
