// Between calls a page runs on, within a budget. Past it the page is frozen, as a browser freezes a tab in the background.

import { setTimeout as sleep } from "node:timers/promises";
import { inBackground, LATE, unlessGone, within } from "../cdp/commands.ts";
import type { Frame } from "../page/frame.ts";
import type { Tab } from "../page/tab.ts";
import type { Context } from "../pool/context.ts";
import { BUDGET } from "../settle/budgets.ts";

export interface IdleWatch {
  /** Lets the page run freely again. Returns whether it had been frozen. */
  end(): Promise<boolean>;
}

const TICK_MS = 1000;
/** A page may work hard for a moment, and lightly for ever. */
const BURST_CPU_SEC = 2;
const CPU_SEC_A_TICK = 0.05;
const MOST_REQUESTS = 500;
const MOST_BYTES = 20 * 1024 * 1024;
/** A frozen page has this long to finish the task that it is in. */
const TICKS_TO_STOP = 5;
/** By then nobody is waiting for a spinner, which is drawn in a process that no page is charged for. */
const TICKS_OF_ANIMATION = 5;

export function watchWhileIdle({ page, proxy }: Context): IdleWatch {
  const ended = new AbortController();
  const signal = AbortSignal.any([ended.signal, page.broken]);
  const requestsBefore = page.journal.requestsBegun;
  const cpuSeen = new Map<Tab, number>();
  const frozen = new Set<Tab>();
  const { journal } = page;
  let socketsFrozen = new Set<string>();
  let credit = BURST_CPU_SEC;
  let busyTicks = 0;
  let holdsAnimations = false;

  async function cpuSinceLastTick(tab: Tab): Promise<number> {
    // Chromium answers this even while a script runs, though not while a navigation is on its way.
    const answer = await within(TICK_MS, unlessGone(tab.session.send("Performance.getMetrics")));
    const total = answer === LATE ? undefined : answer?.metrics.find(({ name }) => name === "ProcessTime")?.value;
    if (total === undefined) return 0;
    const used = total - (cpuSeen.get(tab) ?? total);
    cpuSeen.set(tab, total);
    return Math.max(0, used);
  }

  function inAllFrames(ask: (frame: Frame) => Promise<unknown>): void {
    for (const frame of page.tabs.flatMap(({ frames }) => [...frames.values()])) inBackground(ask(frame));
  }

  async function check(tick: number): Promise<void> {
    // Tabs may share a process, so their times cannot be added up.
    const used = Math.max(0, ...(await Promise.all(page.tabs.map(cpuSinceLastTick))));
    if (signal.aborted) return;
    credit = Math.min(BURST_CPU_SEC, credit + CPU_SEC_A_TICK) - used;
    busyTicks = frozen.size > 0 && used > CPU_SEC_A_TICK ? busyTicks + 1 : 0;
    if (busyTicks >= TICKS_TO_STOP) return page.break("It was closed, because a script in it would not stop.");
    if (proxy.overLimit()) return page.break("It was closed, because it fetched more than 100 MB between calls.");
    if (tick === TICKS_OF_ANIMATION && frozen.size === 0) {
      holdsAnimations = true;
      inAllFrames((frame) => frame.call("holdStill", false));
    }
    const fetchesMuch = page.journal.requestsBegun - requestsBefore > MOST_REQUESTS || proxy.downloaded() > MOST_BYTES;
    if (credit > 0 && !fetchesMuch && frozen.size === 0) return;
    if (frozen.size === 0) socketsFrozen = new Set(journal.openSockets);
    for (const tab of page.tabs.filter((each) => !frozen.has(each))) {
      frozen.add(tab);
      inBackground(freeze(tab));
    }
  }

  async function watch(): Promise<void> {
    for (let tick = 1; await sleep(TICK_MS, true, { signal, ref: false }).catch(() => false); tick++) await check(tick);
  }
  inBackground(watch());

  return {
    async end() {
      ended.abort();
      await Promise.all([...frozen].map((tab) => unlessGone(thaw(tab))));
      // Freezing closed them. A page that reconnects would keep a write to itself until it has.
      const until = Date.now() + BUDGET.followUp;
      const hasReconnected = () =>
        [...journal.openSockets].filter((id) => !socketsFrozen.has(id)).length >= socketsFrozen.size;
      while (!hasReconnected() && Date.now() < until) await journal.news(until - Date.now());
      if (holdsAnimations) inAllFrames((frame) => frame.call("release"));
      return frozen.size > 0;
    },
  };
}

/** A page that is told it has the focus counts as visible, and a visible page does not freeze. */
const freeze = ({ session }: Tab): Promise<unknown> =>
  Promise.all([
    session.send("Emulation.setFocusEmulationEnabled", { enabled: false }),
    session.send("Page.setWebLifecycleState", { state: "frozen" }),
  ]);

const thaw = ({ session }: Tab): Promise<unknown> =>
  Promise.all([
    session.send("Page.setWebLifecycleState", { state: "active" }),
    session.send("Emulation.setFocusEmulationEnabled", { enabled: true }),
  ]);
