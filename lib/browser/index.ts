import type { BrowserResult, BrowserTask } from "../contract/browser-task.ts";
import { before } from "../contract/deadline.ts";
import type { Work } from "../contract/work.ts";
import type { Guard } from "../egress/guard.ts";
import type { ChromiumSettings } from "./chromium/settings.ts";
import { warmBrowser } from "./pool/warm-browser.ts";
import { callOn } from "./steps/call.ts";
import { carryOut } from "./tasks/carry-out.ts";

export interface Browser {
  work: Work<BrowserTask, BrowserResult>;
  warm(): Promise<void>;
  pid(): number | undefined;
  close(): Promise<void>;
}

export function createBrowser({ chromium, guard }: { chromium: ChromiumSettings; guard: Guard }): Browser {
  const { take, giveBack, warm, pid, close } = warmBrowser(chromium, guard);
  const work: Browser["work"] = async (task, workspace) => {
    const taking = take();
    const context = await before(workspace.deadline, taking).catch((error: unknown) => {
      taking.then(giveBack, () => undefined);
      throw error;
    });
    try {
      context.guard.assign(task);
      return await carryOut(callOn(context, task, workspace));
    } finally {
      giveBack(context, task.verify !== undefined);
    }
  };
  return { work, warm, pid, close };
}
