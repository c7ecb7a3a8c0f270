// Chrome draws no frames for a tab in the background, so nothing in it could be aimed at or captured.
import { inBackground, unlessGone, within } from "../cdp/commands.ts";
import { detach } from "../cdp/puppeteer.ts";
import type { Session } from "../cdp/session.ts";
import type { Page } from "../page/page.ts";
import { isHeldUp, type Tab } from "../page/tab.ts";

/** The person may turn to another tab in the middle of a call. */
const CHECK_EVERY_MS = 500;
const FIRST_CHECK_WITHIN_MS = 2000;

/**
 * Has the current tab drawn where it is, without taking the person's own tab from them. It uses a session of its own,
 * whose end undoes it.
 */
export async function keepDrawn(page: Page, attach: (targetId: string) => Promise<Session>): Promise<AsyncDisposable> {
  const sessions = new Map<Tab, Promise<Session>>();
  let isOver = false;

  async function check(): Promise<void> {
    const { tab } = page;
    if (sessions.has(tab) || isHeldUp(tab)) return;
    const { result } = await tab.session.send("Runtime.evaluate", { expression: "document.hidden" });
    if (result.value !== true || isOver || sessions.has(tab)) return;
    const attaching = attach(page.targetOf(tab));
    sessions.set(tab, attaching);
    const session = await attaching;
    await Promise.all([
      session.send("Emulation.setFocusEmulationEnabled", { enabled: true }),
      // Without it, each capture waits a second for a frame.
      session.send("Page.startScreencast", { everyNthFrame: 1000, maxWidth: 8, maxHeight: 8 }),
    ]);
  }

  await within(FIRST_CHECK_WITHIN_MS, unlessGone(check()));
  const timer = setInterval(() => inBackground(check()), CHECK_EVERY_MS);
  return {
    async [Symbol.asyncDispose]() {
      isOver = true;
      clearInterval(timer);
      await Promise.allSettled(sessions.values().map(async (session) => detach(await session)));
    },
  };
}
