// Keeps one Chromium running and one context ready, and replaces the browser when it dies or stops answering.

import { ApiError } from "../../contract/errors.ts";
import type { EgressGuard } from "../../egress/guard.ts";
import { inBackground } from "../cdp/commands.ts";
import type { ChromiumSettings } from "../chromium/settings.ts";
import type { Context } from "./context.ts";
import { answers, closeContext, openContext, type Running, startRunning } from "./running.ts";

export interface WarmBrowser {
  /** A context that nothing has used. One taken `toKeep` may not be given back for a long time. */
  take(toKeep?: boolean): Promise<Context>;
  /** Stops its pages at once; the clearing up goes on behind the answer. `diffFollows` leaves the cores free for longer. */
  giveBack(context: Context, diffFollows?: boolean): void;
  /** For a call on a context that is kept. The next one is made after it, while its caller thinks. */
  leaveCoresTo<T>(call: Promise<T>): Promise<T>;
  warm(): Promise<void>;
  pid(): number | undefined;
  close(): Promise<void>;
}

/** The rest of a call gets the cores for this long before the next context is made. */
const FOR_THE_ANSWER_MS = 130;
const FOR_A_DIFF_MS = 250;

export function warmBrowser(settings: ChromiumSettings, guard: EgressGuard): WarmBrowser {
  const alive = new Set<Running>();
  let shared: Promise<Running> | undefined;
  let spare: Promise<Context | undefined> | undefined;
  /** Whether there was time after the last call. Without any, the next context is made during a call. */
  let hasIdleTime = !settings.frozenBetweenCalls;
  let idle: NodeJS.Timeout | undefined;
  let closed = false;

  async function launch(): Promise<Running> {
    const running = await startRunning(settings);
    alive.add(running);
    void running.chromium.exited.then(() => alive.delete(running));
    if (closed) await running.chromium.kill();
    return running;
  }

  async function responsive(): Promise<Running> {
    // With one process for everything, a second context brings Chromium down.
    if (settings.singleProcess) return launch();
    shared ??= launch();
    const asked = shared;
    try {
      const running = await asked;
      if (await answers(running)) return running;
      await running.chromium.kill();
    } catch (error) {
      if (shared === asked) shared = undefined;
      throw error;
    }
    if (shared === asked) shared = launch();
    return shared ?? responsive();
  }

  async function fresh(triesLeft = 1): Promise<Context> {
    const running = await responsive();
    const context = await openContext(running, guard);
    if (context) return context;
    await running.chromium.kill();
    if (triesLeft > 0 && !closed) return fresh(triesLeft - 1);
    throw new ApiError("busy", "The browser could not open a page. Nothing was run.", { retryAfterSec: 2 });
  }

  function prepareSpare(): void {
    // A failure here meets the next call again, which reports it.
    // A spare context with a window would be an empty window.
    if (!closed && !settings.singleProcess && !settings.headed) spare ??= fresh(0).catch(() => undefined);
  }

  function prepareWhenIdle(afterMs: number): void {
    hasIdleTime = false;
    clearTimeout(idle);
    idle = setTimeout(() => {
      hasIdleTime = !settings.frozenBetweenCalls;
      prepareSpare();
    }, afterMs).unref();
  }

  function discard(context: Context): void {
    const running = [...alive].find(({ contexts }) => contexts.has(context.id));
    if (running) inBackground(settings.singleProcess ? running.chromium.kill() : closeContext(running, context));
  }

  async function usableSpare(): Promise<Context | undefined> {
    const ready = spare;
    spare = undefined;
    const context = await ready;
    if (!context || ((await responsive()).contexts.has(context.id) && !context.page.broken.aborted)) return context;
    discard(context);
    return undefined;
  }

  return {
    async take(toKeep) {
      clearTimeout(idle);
      const context = (await usableSpare()) ?? (await fresh());
      if (!toKeep && !hasIdleTime) prepareSpare();
      return context;
    },
    giveBack(context, diffFollows) {
      discard(context);
      prepareWhenIdle(diffFollows ? FOR_A_DIFF_MS : FOR_THE_ANSWER_MS);
    },
    leaveCoresTo(call) {
      clearTimeout(idle);
      return call.finally(() => settings.frozenBetweenCalls || prepareWhenIdle(FOR_A_DIFF_MS));
    },
    async warm() {
      const running = await responsive();
      prepareSpare();
      await (settings.singleProcess ? running.chromium.kill() : spare);
    },
    pid: () => [...alive].at(-1)?.chromium.pid,
    async close() {
      closed = true;
      await Promise.allSettled([shared]);
      await Promise.all([...alive].map(({ chromium }) => chromium.kill()));
    },
  };
}
