// A tab's frames as one page: where each lies, and how a selector or a box from inside reads from the top.

import { EVIDENCE_LIMITS } from "../../contract/evidence-limits.ts";
import type { Box } from "../../contract/values.ts";
import type { Agent } from "../../injected/entries/agent.ts";
import { AGENT, INTO, TOP } from "../../injected/names.ts";
import { isCaptureUnavailable, isGone, unlessGone } from "../cdp/commands.ts";
import type { Frame } from "./frame.ts";
import type { Page } from "./page.ts";
import { isNavigating } from "./tab.ts";
import type { Visit } from "./visit.ts";

export interface PlacedFrame {
  frame: Frame;
  /** The frame that holds it, and the agent's number there for its element. */
  holder?: { placed: PlacedFrame; owner: number };
  /** Where its viewport begins on the screen, and how much it is scaled. */
  x: number;
  y: number;
  scale: number;
  shown: boolean;
  /** What goes in front of a selector from inside it. */
  prefix: string;
}

export async function topFrame({ page, deadline }: Visit): Promise<Frame> {
  for (;;) {
    deadline.signal.throwIfAborted();
    const frame = page.tab.frames.get(page.tab.id);
    if (frame) return frame;
    await page.journal.news(20);
  }
}

/** Runs a reading again when its document is replaced under it. Never for anything that sends input. */
export async function reread<T>(visit: Visit, read: () => Promise<T>): Promise<T> {
  for (;;) {
    visit.deadline.signal.throwIfAborted();
    const { tab } = visit.page;
    const arrivedAt = tab.arrivedAt;
    try {
      return await read();
    } catch (error) {
      const navigated = isNavigating(tab) || tab.arrivedAt !== arrivedAt;
      if (!isGone(error) && !(navigated && isCaptureUnavailable(error))) throw error;
      await visit.page.journal.news(20);
    }
  }
}

/** Parents come before their children. */
export async function placedFrames(visit: Visit): Promise<[PlacedFrame, ...PlacedFrame[]]> {
  const frame = await topFrame(visit);
  // A phone's screen pans over a page that is wider than itself.
  const pan = visit.page.screen.mobile ? await frame.call("screenEdges") : { left: 0, top: 0 };
  const top: PlacedFrame = { frame, x: 0 - pan.left, y: 0 - pan.top, scale: 1, shown: true, prefix: "" };
  const { frames, parents } = visit.page.tab;
  const all: [PlacedFrame, ...PlacedFrame[]] = [top];
  for (const placed of all) {
    const children = [...frames.values()]
      .filter(({ id }) => parents.get(id) === placed.frame.id)
      .slice(0, EVIDENCE_LIMITS.frames - all.length);
    const found = await Promise.all(children.map((child) => unlessGone(place(child, placed))));
    all.push(...found.filter((child) => child !== undefined));
  }
  return all;
}

export const shownFrames = async (visit: Visit): Promise<PlacedFrame[]> =>
  (await placedFrames(visit)).filter(({ shown }) => shown);

async function place(frame: Frame, parent: PlacedFrame): Promise<PlacedFrame> {
  const owner = await parent.frame.ownerOf(frame.id);
  const { box, scale, shown, selector } = await parent.frame.call("placeOfFrame", owner);
  const { x, y } = fromFrame(parent, box);
  return {
    frame,
    holder: { placed: parent, owner },
    x,
    y,
    scale: scale * parent.scale,
    shown: shown && parent.shown,
    prefix: prefixed(parent, selector) + INTO,
  };
}

/** Asks every frame that is still there. Only the top one's going is an error. */
export async function askFrames<T>(
  frames: PlacedFrame[],
  ask: (placed: PlacedFrame) => Promise<T>,
): Promise<{ placed: PlacedFrame; answer: T }[]> {
  const asked = frames.map(async (placed) => {
    const found = ask(placed).then((answer) => [{ placed, answer }]);
    return placed.holder ? ((await unlessGone(found)) ?? []) : found;
  });
  return (await Promise.all(asked)).flat();
}

/** For calls whose answers need no placing. */
export async function inEveryFrame<T>(visit: Visit, ask: (frame: Frame) => Promise<T>): Promise<T[]> {
  const frames = [...visit.page.tab.frames.values()].slice(0, EVIDENCE_LIMITS.frames);
  return (await Promise.all(frames.map((frame) => unlessGone(ask(frame))))).filter((answer) => answer !== undefined);
}

export const fromFrame = ({ x, y, scale }: Pick<PlacedFrame, "x" | "y" | "scale">, box: Box): Box => ({
  x: x + box.x * scale,
  y: y + box.y * scale,
  width: box.width * scale,
  height: box.height * scale,
});

const ANCHOR = TOP + INTO;

const prefixed = ({ prefix }: PlacedFrame, selector: string): string =>
  prefix && selector.startsWith(ANCHOR) ? prefix + selector.slice(ANCHOR.length) : prefix + selector;

/** Gives the function that makes selectors from one frame mean one element in the whole page. */
export async function qualifier(
  frames: PlacedFrame[],
  placed: PlacedFrame,
  selectors: string[],
): Promise<(selector: string) => string> {
  if (placed.holder) return (selector) => prefixed(placed, selector);
  const loose = [...new Set(selectors)].filter((selector) => !selector.includes(INTO));
  const others = loose.length > 0 ? frames.filter(({ holder }) => holder) : [];
  const answers = await askFrames(others, ({ frame }) => frame.call("matchesAny", loose));
  const repeated = new Set(loose.filter((_, index) => answers.some(({ answer }) => answer[index])));
  return (selector) => (repeated.has(selector) ? ANCHOR + selector : selector);
}

/** Rewrites the `selector` of each item in place. */
export async function qualify(
  frames: PlacedFrame[],
  placed: PlacedFrame,
  items: { selector?: string }[],
): Promise<void> {
  const whole = await qualifier(
    frames,
    placed,
    items.flatMap(({ selector }) => selector ?? []),
  );
  for (const item of items) item.selector &&= whole(item.selector);
}

/** Has the agent make this call in each document from now on, in place of any earlier call of that name. */
export function callInNewDocuments<Name extends keyof Agent>(
  page: Page,
  name: Name,
  ...args: Parameters<Agent[Name]>
): Promise<void> {
  return page.runInNewDocuments(name, `${AGENT}.${name}(...${JSON.stringify(args)})`);
}
