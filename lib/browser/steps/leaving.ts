import { unlessGone } from "../cdp/commands.ts";
import { topFrame } from "../page/frames.ts";
import { isNavigating } from "../page/tab.ts";
import { holds, type Visit } from "../page/visit.ts";

/** Asks the page something after input, unless that input took the page away: the answer would wait for the next one. */
export async function unlessLeaving<T>(visit: Visit, question: Promise<T>): Promise<T | undefined> {
  const { tab, journal } = visit.page;
  let answered = false;
  const answer = unlessGone(question).finally(() => {
    answered = true;
    journal.wake();
  });
  return Promise.race([
    answer,
    holds(visit, visit.deadline.at, () => answered || isNavigating(tab)).then(() => (answered ? answer : undefined)),
  ]);
}

/** The same, a frame later, by when a framework has drawn what the input changed. */
export function aFrameLater<T>(visit: Visit, ask: () => Promise<T>): Promise<T | undefined> {
  const later = async () => {
    await (await topFrame(visit)).call("nextFrame");
    return ask();
  };
  return unlessLeaving(visit, later());
}

export const nextFrame = (visit: Visit): Promise<unknown> => aFrameLater(visit, async () => undefined);
