// The actor of a request's own `setup` and `steps`.

import type { Step } from "../../contract/browsing/steps.ts";
import type { StepOutcome } from "../../contract/workers/browser-task.ts";
import { placedFrames, reread, topFrame } from "../page/frames.ts";
import { findAll } from "../page/locate.ts";
import { candidatesAmong } from "../page/matches/choose.ts";
import { watchNewDocuments } from "../record/recorder.ts";
import { judgesInterval } from "../record/since-mark.ts";
import { beginAction, settle, stopIfStuck } from "../settle/settle.ts";
import type { Call } from "../steps/call.ts";
import { rest } from "../steps/rest.ts";
import { runSteps } from "../steps/run.ts";
import type { Actor } from "./actor.ts";
import { openSource } from "./prepare.ts";

const AFTER_SCROLLING_MS = 2000;
const ACTS_ON_ELEMENT = /^(?:click|dblclick|hover|check|uncheck|fill|type|select|select_text|press_key|drag)$/;

export function ownSteps(call: Call, setupSteps: number, outcomes: StepOutcome[]): Actor {
  const { steps } = call.task;
  const running = (from: number, to: number) =>
    to > from ? async () => (await runSteps(call, outcomes, from, to)) !== undefined : undefined;
  return {
    withCall: (work) => work(call),
    async open(_, interest) {
      // Without steps the load itself is judged.
      if (steps.length === 0) await watchNewDocuments(call, interest);
      await openSource(call);
      if (steps.length > 0) await watchNewDocuments(call, interest);
    },
    beginAction,
    setup: running(0, setupSteps),
    act: running(setupSteps, steps.length),
    async rest() {
      await rest(call);
      // What is under way between two calls is part of what is judged, and must not be cut off.
      if (!judgesInterval(call)) await stopIfStuck(call);
    },
    aim: () => scrollToTarget(call, steps[setupSteps]),
    countSteps: () => ({ firstStep: setupSteps, stepCount: steps.length }),
  };
}

/** The first step would scroll to its element anyway, and then every pixel would seem to have changed. */
async function scrollToTarget(call: Call, step: Step | undefined): Promise<void> {
  const selector = step && "selector" in step && ACTS_ON_ELEMENT.test(step.action) && step.selector;
  if (!selector) return;
  const { journal } = call.page;
  const requestsBefore = journal.requestsBegun;
  const scrolled = await reread(call, async () => {
    const candidates = await candidatesAmong(await findAll(await placedFrames(call), selector), true);
    const nth = "nth" in step ? step.nth : undefined;
    const match = nth === undefined ? candidates.find(({ visibility }) => visibility === 2) : candidates[nth];
    return match?.placed.frame.call("scrollToElement", match.id, true);
  });
  if (!scrolled) return;
  // What the scroll loads may move the element. What it only animates is older than the action, and is ignored.
  await reread(call, async () => (await topFrame(call)).call("nextFrame"));
  if (journal.requestsBegun > requestsBefore) await settle(call, Date.now() + AFTER_SCROLLING_MS);
}
