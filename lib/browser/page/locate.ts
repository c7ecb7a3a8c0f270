// Finds elements anywhere in the page, and waits for them.

import type { Box } from "../../contract/values.ts";
import { INTO, REF, TOP } from "../../injected/names.ts";
import type { Visibility } from "../../injected/selectors/find.ts";
import { LATE, unlessGone, within } from "../cdp/commands.ts";
import { askFrames, fromFrame, type PlacedFrame, placedFrames, topFrame } from "./frames.ts";
import { chooseMatch, type Match, type Target } from "./matches/choose.ts";
import { isNavigating } from "./tab.ts";
import { StepFailure, type Visit } from "./visit.ts";

export type { Match, Target };

export const DEFAULT_TIMEOUT_MS = 10_000;
const POLL_MS = 40;
/** A single look at the page may take this long on a busy machine, however short the step's timeout. */
const ONE_TRY_MS = 3000;

/** Gives the function that says how much of a step's time is left. */
export function countdown({ timeout = DEFAULT_TIMEOUT_MS }: Pick<Target, "timeout">): () => number {
  const until = Date.now() + timeout;
  return () => Math.max(0, until - Date.now());
}

export async function findAll(frames: PlacedFrame[], selector: string): Promise<Match[]> {
  async function search(starts: PlacedFrame[], part: string): Promise<Match[]> {
    const found = await askFrames(starts, async (placed) => {
      const { matches, inFrames } = await placed.frame.call("find", part);
      const entered = inFrames.map(({ owner, rest }) =>
        search(
          frames.filter(({ holder }) => holder?.placed === placed && holder.owner === owner),
          rest,
        ),
      );
      const own = matches.map(
        ({ id, visibility, stale }): Match => ({ placed, id, stale, visibility: placed.shown ? visibility : 0 }),
      );
      return [...own, ...(await Promise.all(entered)).flat()];
    });
    return found.flatMap(({ answer }) => answer);
  }
  if (!selector.includes(INTO.trim())) return search(frames, selector);
  const fromTop = await search(frames.slice(0, 1), selector);
  return fromTop.length > 0 || selector.startsWith(TOP + INTO) ? fromTop : search(frames.slice(1), selector);
}

/** The boxes of everything that these selectors match, in the top viewport. */
export async function boxesOf(visit: Visit, selectors: string[]): Promise<Box[]> {
  const frames = selectors.length > 0 ? await placedFrames(visit) : [];
  const matches = (await Promise.all(selectors.map((selector) => findAll(frames, selector))))
    .flat()
    .filter(({ visibility }) => visibility > 0);
  const byFrame = Map.groupBy(matches, ({ placed }) => placed);
  const answers = await askFrames([...byFrame.keys()], (placed) =>
    placed.frame.call("boxesOf", byFrame.get(placed)?.map(({ id }) => id) ?? []),
  );
  return answers.flatMap(({ placed, answer }) => answer.map((box) => fromFrame(placed, box)));
}

/** Why an element cannot be used yet, in words that follow its selector. */
export class Obstacle {
  readonly why: string;

  constructor(why: string) {
    this.why = why;
  }
}

class TooFew extends Obstacle {}

const MISSING = new Obstacle("matches nothing");
const STILL_LOADING = new Obstacle("could not be found: the next page has not loaded");
const NO_ANSWER = new Obstacle("could not be found: the page is not responding");

/**
 * Waits for a match that is at least this visible, and for `ready` to accept it. The element is looked up
 * again each time, since pages replace them. `ready` may be cut off, so it must submit nothing.
 */
export async function waitForElement<T extends object | boolean>(
  visit: Visit,
  target: Target,
  least: Visibility,
  ready: (match: Match) => Promise<T | Obstacle>,
): Promise<T> {
  const { page, deadline } = visit;
  const { selector, nth, timeout = DEFAULT_TIMEOUT_MS } = target;
  const until = Date.now() + timeout;

  async function attempt(): Promise<T | Obstacle> {
    const matches = await findAll(await placedFrames(visit), selector);
    const { match: best, count, isGuess } = await chooseMatch(matches, target);
    if (!best && count > 0) return new TooFew(`has no nth ${nth}: its last match is nth ${count - 1}`);
    if (best ? best.stale : REF.test(selector)) throw staleRef(selector, best);
    if (!best) return MISSING;
    if (best.visibility < least) return new Obstacle("exists, but is not visible");
    if (nth === undefined) await visit.onMatch?.(selector, best.placed.frame, best.id);
    const result = await ready(best);
    if (isGuess && !(result instanceof Obstacle))
      page.journal.warn(
        "ambiguous_selector",
        `${selector} matches ${matches.length} elements; the first visible one was used.`,
      );
    return result;
  }

  for (let obstacle = MISSING; ; await page.journal.news(POLL_MS)) {
    deadline.signal.throwIfAborted();
    const loading = isNavigating(page.tab) || page.isOpeningTab;
    const result = loading
      ? STILL_LOADING
      : await within(Math.max(until - Date.now(), ONE_TRY_MS), unlessGone(attempt()));
    if (result === LATE) obstacle = NO_ANSWER;
    else if (result instanceof Obstacle) obstacle = result;
    else if (result !== undefined) return result;
    if (Date.now() >= until) throw await failure(visit, selector, obstacle, timeout);
  }
}

function staleRef(selector: string, match?: Match): StepFailure {
  const why = match
    ? "now refers to something else: its name, its row or the record that the page shows has changed"
    : "is not on this page: its element is gone, or the page was reloaded";
  return new StepFailure("stale_ref", `${selector} ${why}. Take a ref from the newest outline of a live session.`);
}

async function failure(visit: Visit, selector: string, obstacle: Obstacle, timeout: number): Promise<StepFailure> {
  const code = obstacle instanceof TooFew ? "selector_not_found" : "not_actionable";
  if (obstacle !== MISSING) return new StepFailure(code, `${selector} ${obstacle.why} (waited ${timeout} ms)`);
  const nearest = await within(ONE_TRY_MS, unlessGone((await topFrame(visit)).call("nearestTo", selector)));
  const advice = nearest !== LATE && nearest?.length ? ` Nearest: ${nearest.join(", ")}` : "";
  return new StepFailure("selector_not_found", `Nothing matches ${selector} (waited ${timeout} ms).${advice}`);
}

export const waitForVisible = (visit: Visit, target: Target): Promise<Match> =>
  waitForElement(visit, target, 2, async (match) => match);
