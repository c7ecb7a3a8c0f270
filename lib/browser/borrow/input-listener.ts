// Keeps the journal's steps for a page that somebody else drives: each input that the page receives is one.

import { pageOptions } from "../../contract/browsing/page-options.ts";
import type { Input } from "../../contract/evidence.ts";
import type { Heard } from "../../injected/guest/input.ts";
import { INTO } from "../../injected/names.ts";
import { inBackground } from "../cdp/commands.ts";
import { fromFrame, placedFrames, qualify } from "../page/frames.ts";
import type { Page } from "../page/page.ts";
import type { Tab } from "../page/tab.ts";
import type { Visit } from "../page/visit.ts";
import { noteAccounts } from "../record/recorder.ts";

export interface InputListener {
  /** From here on, what happens belongs to `step`. With `acts`, somebody will act, whether or not the page receives it. */
  begin(step: number, acts: boolean): void;
  /** While steps of our own run, which say for themselves what they do. */
  stop(): void;
}

const DEFAULTS = pageOptions.parse({});
const BY_NAVIGATION: Record<string, string> = {
  reload: "reload",
  reloadBypassingCache: "reload",
  historyDifferentDocument: "back",
  differentDocument: "navigate",
};

/** For work that only the page's end cuts short. */
export const visitTo = (page: Page): Visit => ({
  page,
  deadline: { at: Number.POSITIVE_INFINITY, signal: page.broken },
  options: DEFAULTS,
  gathersEvidence: true,
});

export function listenForInput(page: Page): InputListener {
  const { journal } = page;
  let isOn = false;
  /** No input has been received since `begin`, unless it was the pointer's moving. */
  let isFirst = false;

  function add(heard: Omit<Input, "step" | "domChanged">): Input {
    if (!isFirst) journal.step++;
    else if (journal.inputs.at(-1)?.step === journal.step) journal.inputs.pop();
    isFirst = heard.action === "hover";
    const input = { ...heard, step: journal.step, at: Date.now(), domChanged: false };
    journal.add("inputs", input);
    return input;
  }

  function onInput(heard: Heard, tab: Tab, frameId?: string): void {
    if (!isOn || (heard.action === "hover" && !isFirst)) return;
    if (heard.action !== "hover") page.turnTo(tab);
    const input = heard.action === undefined ? journal.inputs.at(-1) : begun(heard);
    if (!input) return;
    if (heard.typed !== undefined) input.typed = heard.typed.trim();
    if (heard.action && input.target && frameId !== tab.id) inBackground(place(input.target, frameId));
  }

  function begun({ action, commits, target, closed }: Heard & { action: string }): Input {
    if (closed) noteAccounts(journal, [closed]);
    // What showed on the way to the first input, such as a tooltip, is no answer to it.
    if (closed && isFirst) for (const seen of journal.sightings) if (seen.step === journal.step) seen.step--;
    return add({ action, commits, target });
  }

  async function place(target: NonNullable<Input["target"]>, frameId?: string): Promise<void> {
    const inFrame = { ...target };
    target.selector = `iframe${INTO}${target.selector}`;
    const placed = (await placedFrames(visitTo(page)).catch(() => [])).find(({ frame }) => frame.id === frameId);
    if (!placed) return;
    await qualify([], placed, [inFrame]);
    Object.assign(target, inFrame, { box: fromFrame(placed, inFrame.box) });
  }

  page.onTab = (tab) => {
    tab.onInput = (heard, frameId) => onInput(heard, tab, frameId);
    // A popup's first navigation is its opener's doing.
    let isPagesOwn = page.tabs.length > 0;
    tab.session.on("Page.frameRequestedNavigation", ({ frameId, disposition }) => {
      isPagesOwn ||= frameId === tab.id && disposition === "currentTab";
    });
    tab.session.on("Page.frameStartedNavigating", ({ frameId, navigationType }) => {
      if (frameId !== tab.id) return;
      const action = BY_NAVIGATION[navigationType];
      // A page goes back without asking, so that is the caller's doing only where nothing came before it.
      if (isOn && action && !isPagesOwn && (isFirst || action !== "back")) add({ action, commits: false });
      isPagesOwn = false;
    });
  };

  return {
    begin(step, acts) {
      [isOn, isFirst, journal.step] = [true, true, step];
      if (acts) journal.add("inputs", { step, action: "the action", commits: true, domChanged: false });
    },
    stop() {
      isOn = false;
    },
  };
}
