// The pages that stay open between calls: whose each is, which call may come next, and when it has been idle too long.

import { ApiError } from "../../contract/errors.ts";
import { idleTooLong, type LiveTerms, pageLost } from "../../contract/resources/sessions.ts";
import type { BrowserResult, BrowserTask } from "../../contract/workers/browser-task.ts";
import type { Work, Workspace } from "../../contract/workers/work.ts";

/** All that the holder knows of a page. It need not be in a browser of ours. */
export interface LivePage {
  work: Work<BrowserTask, BrowserResult>;
  /** Aborts when it can serve no more calls. The reason's message says why. */
  lost: AbortSignal;
  outlivesOurBrowser?: boolean;
  /** Never rejects. */
  close(): unknown;
}

export interface PageHolder {
  /** Runs a task on its session's page, or on the one that `open` gives if the task asks for a new one. */
  work(task: LiveTask, workspace: Workspace, open: () => Promise<LivePage>): Promise<BrowserResult>;
  close(sessionId: string): unknown;
  /** Gives back the pages that would outlive our own browser. */
  closeAll(): Promise<unknown>;
}

export type LiveTask = BrowserTask & { live: LiveTerms };

interface Seat {
  /** Absent while it is being opened. */
  page?: LivePage;
  lastCall: string;
  idle?: NodeJS.Timeout;
}

/** The session's record counts idle time from a little later, and must be the first to say that it is up. */
const IDLE_SLACK_MS = 1000;
const MOST_REMEMBERED_LOSSES = 200;
const UNKNOWN_LOSS = "The service was restarted, the process that held it was ended, or a call on it was interrupted.";

export function holdPages(most: number): PageHolder {
  const seats = new Map<string, Seat>();
  const losses = new Map<string, string>();

  function close(sessionId: string, why?: string): unknown {
    const seat = seats.get(sessionId);
    seats.delete(sessionId);
    clearTimeout(seat?.idle);
    const closing = seat?.page?.close();
    losses.delete(sessionId);
    if (why) losses.set(sessionId, why);
    if (losses.size > MOST_REMEMBERED_LOSSES) losses.delete(losses.keys().next().value as string);
    return closing;
  }

  async function seatNewPage({ sessionId, call }: LiveTerms, open: () => Promise<LivePage>): Promise<Seat> {
    close(sessionId);
    if (seats.size >= most)
      throw new ApiError("busy", "The server has reached its limit of live pages, and nothing has run.", {
        retryAfterSec: 10,
      });
    const seat: Seat = { lastCall: call };
    const isSeated = () => seats.get(sessionId) === seat;
    seats.set(sessionId, seat);
    const page = await open().catch((error: unknown) => {
      if (isSeated()) close(sessionId);
      throw error;
    });
    if (!isSeated()) page.close();
    page.lost.addEventListener("abort", () => isSeated() && close(sessionId, page.lost.reason.message));
    seat.page = page;
    return seat;
  }

  /** A page that has missed a call, or served one that its session never heard of, is not the page that the caller knows. */
  function resume({ sessionId, call, after }: LiveTerms): Seat {
    const seat = seats.get(sessionId);
    if (!seat?.page || seat.lastCall !== after) {
      const why = losses.get(sessionId) ?? UNKNOWN_LOSS;
      close(sessionId, why);
      throw pageLost(why);
    }
    clearTimeout(seat.idle);
    seat.lastCall = call;
    return seat;
  }

  return {
    close: (sessionId) => close(sessionId),
    closeAll: () =>
      Promise.all([...seats].map(([sessionId, { page }]) => page?.outlivesOurBrowser && close(sessionId))),
    async work(task, workspace, open) {
      const { sessionId, idleSec, after } = task.live;
      const seat = after === undefined ? await seatNewPage(task.live, open) : resume(task.live);
      try {
        return await (seat.page as LivePage).work(task, workspace);
      } finally {
        const expire = () => close(sessionId, idleTooLong(idleSec));
        if (seats.get(sessionId) === seat) seat.idle = setTimeout(expire, idleSec * 1000 + IDLE_SLACK_MS).unref();
      }
    },
  };
}
