// A page at rest may still have timers, and until the action has sent a write, any of them may be the save.

import type { OpenWork } from "../../injected/changes/open-work.ts";
import { isCaused, mayOnlyMeasure } from "../../ledger/ledger.ts";
import { inEveryFrame } from "../page/frames.ts";
import { ledgerNow } from "../page/ledger.ts";
import { isHeldUp } from "../page/tab.ts";
import { holds, type Visit } from "../page/visit.ts";
import { BUDGET } from "./budgets.ts";
import { settle } from "./settle.ts";

export interface Terms {
  /** When the page was found at rest. */
  since: number;
  until: number;
  /** The page is about to be closed or left, and its timers with it. */
  isLastChance: boolean;
  /** The page says that it has saved, so an older timer may be about to. */
  claimsSave?: boolean;
}

export interface Finished {
  wrote: boolean;
  /** A timer ran, so the page may have changed. */
  ran: boolean;
  /** One that may be the save is still to run. */
  isOpen: boolean;
}

const EARLY_ROUNDS = 3;
const ANIMATION_FRAME_MS = 50;

/** Runs the timers early where the page is ours, and waits for them where it is not, until one sends a write. */
export async function finishOpenWork(visit: Visit, terms: Terms): Promise<Finished> {
  const { page } = visit;
  const { since, until, isLastChance, claimsSave } = terms;
  const { actionAt = Number.POSITIVE_INFINITY, inputs, navigations } = page.journal;
  const sent = () => ledgerNow(page).requests.filter((each) => each.startedAt >= actionAt && isCaused(each));
  const writes = () => sent().filter((each) => each.kind === "write" && !mayOnlyMeasure(each));
  const wrote = () => writes().some(({ startedAt }) => startedAt >= since);
  const hasSaved = writes().some(({ cause }) => cause === "action");
  const done = { ran: false, isOpen: false };
  if (page.journal.step < 0 || wrote() || (hasSaved && !isLastChance)) return { ...done, wrote: wrote() };

  const leftMs = () => Math.max(0, until - Date.now());
  const withinMs = hasSaved ? BUDGET.load : Math.max(leftMs(), isLastChance ? BUDGET.delayedSave : 0);
  const hasEdited = inputs.some(({ typed, commits, domChanged }) => typed !== undefined || (commits && domChanged));
  // A loop that begins beside requests for data is a poll.
  const mayCountDown = !sent().some(({ kind }) => kind === "read") && navigations.every(({ at }) => at < actionAt);
  const olderUntil = claimsSave ? since + BUDGET.background : 0;
  for (let round = 0; !isHeldUp(page.tab); round++) {
    const olderWithinMs = round === 0 && hasEdited && !hasSaved ? leftMs() : Number.MIN_SAFE_INTEGER;
    const early = page.owner.mayEmulate && round < EARLY_ROUNDS ? { withinMs, olderWithinMs } : undefined;
    const answers = await inEveryFrame(visit, (frame) => frame.call("openWork", early));
    if (hasSaved || wrote()) break;
    if (!answers.some(({ ran }) => ran > 0)) {
      const left = answers.flatMap(({ left }) => left ?? []);
      const own = left.flatMap((work) => dueTimes(work, mayCountDown));
      const olderInMs = left.map(({ joinedLate, olderInMs }) => (joinedLate ? olderUntil - Date.now() - 1 : olderInMs));
      const older = olderInMs.filter((ms) => ms !== undefined && ms > 0 && Date.now() + ms < olderUntil) as number[];
      const nextInMs = Math.min(...own, ...older);
      if (!(Math.max(nextInMs, 0) < leftMs()))
        return { ...done, wrote: wrote(), isOpen: own.some((ms) => ms < BUDGET.delayedSave) };
      if (await holds(visit, Date.now() + Math.max(nextInMs, 0) + BUDGET.quiet, wrote)) break;
    }
    done.ran = true;
    await settle(visit, Math.min(until, Date.now() + BUDGET.followUp));
    if (wrote()) break;
  }
  return { ...done, wrote: wrote() };
}

/** A loop that only restyles is a caret or an animation, and one that fetches is a poll. */
function dueTimes({ timers, loops, awaitsWorker }: OpenWork, mayCountDown: boolean): number[] {
  const counting = loops.filter(
    ({ isOlder, did, periodMs }) =>
      !isOlder && (did === "nothing" || (did === "content" && periodMs > ANIMATION_FRAME_MS)),
  );
  const others = [...counting.map(({ dueInMs }) => dueInMs), ...(awaitsWorker ? [BUDGET.brief] : [])];
  return mayCountDown ? [...timers, ...others] : timers;
}
