// A verification in which the caller acts, by its own means, in its own page.

import { stripVTControlCharacters } from "node:util";
import { before, deadlineAt } from "../../contract/deadline.ts";
import { ApiError } from "../../contract/errors.ts";
import type { BrowserResult, BrowserTask, StepOutcome, Verification } from "../../contract/workers/browser-task.ts";
import type { Workspace } from "../../contract/workers/work.ts";
import type { BorrowedContext } from "../borrow/context.ts";
import { inEveryFrame } from "../page/frames.ts";
import { closeLastInput, watchNewDocuments } from "../record/recorder.ts";
import { beginAction, settle } from "../settle/settle.ts";
import { type Call, callOn } from "../steps/call.ts";
import { reportOn } from "../steps/run.ts";
import type { Actor } from "./actor.ts";
import { checkSelectors } from "./check-selectors.ts";
import { gatherEvidence } from "./verify.ts";

export interface ExternalAction {
  setup?(): unknown;
  action(): unknown;
}

/** For each part of our own work. The caller's functions may take as long as they like. */
const OWN_WORK_MS = 30_000;
const LONGEST_REST_MS = 5000;

export async function recordExternalAction(
  context: BorrowedContext,
  task: BrowserTask & { verify: Verification },
  workspace: Omit<Workspace, "deadline">,
  { setup, action }: ExternalAction,
): Promise<BrowserResult> {
  const { page, listener } = context;
  const { journal } = page;
  let thrown: { step: number; error: unknown } | undefined;

  function withCall<T>(work: (call: Call) => Promise<T>, extraMs = 0): Promise<T> {
    const call = callOn(context, task, { ...workspace, deadline: deadlineAt(Date.now() + OWN_WORK_MS + extraMs) });
    return before(call.deadline, work(call)).catch((error: unknown) => {
      if (!(error instanceof ApiError && error.code === "timeout")) throw error;
      throw new ApiError("timeout", "The page is not responding: a dialog is open, or a script or a navigation hangs.");
    });
  }

  async function run(act: () => unknown): Promise<boolean> {
    listener.begin(journal.step + 1, true);
    try {
      await act();
    } catch (error) {
      // The last input has been sent, so what failed came after it.
      if (journal.inputs.at(-1)?.target && journal.inputs.at(-1)?.action !== "hover") journal.step++;
      thrown = { step: journal.step, error };
    }
    return thrown !== undefined;
  }

  const actor: Actor = {
    withCall,
    async open(call, interest) {
      await Promise.all([checkSelectors(call), watchNewDocuments(call, interest)]);
      // A document that arrived while we watched may still be loading.
      if (page.tab.arrivedAt > (journal.actionAt ?? 0)) await settle(call, Date.now() + LONGEST_REST_MS);
    },
    beginAction: (call) =>
      Promise.all([beginAction(call), inEveryFrame(call, (frame) => frame.call("hearInput", true))]),
    setup: setup && (() => run(setup)),
    act: () => run(action),
    async rest(call) {
      if (!setup) return;
      await settle(call, Date.now() + LONGEST_REST_MS);
      await closeLastInput(call);
    },
    countSteps: () => ({ firstStep: journal.step + 1, stepCount: journal.step + 2 }),
  };
  const gathered = await gatherEvidence(actor, task.verify);
  return withCall(async (call) => {
    const steps = Array.from({ length: journal.step + 1 }, (_, step) => outcomeOf(call, step, thrown));
    gathered.evidence.stepCount = Math.max(gathered.evidence.stepCount, steps.length);
    reportOn(call, steps);
    return { gathered, outcomes: steps, warnings: [...journal.warnings] };
  });
}

function outcomeOf({ page }: Call, step_index: number, thrown?: { step: number; error: unknown }): StepOutcome {
  const { action = "the action" } = page.journal.inputs.find(({ step }) => step === step_index) ?? {};
  const outcome = { step_index, action, url: page.tab.url };
  if (thrown?.step !== step_index) return { ...outcome, status: "ok" };
  // A driver's call log follows, and quotes what was typed.
  const [error] = stripVTControlCharacters(
    String(thrown.error instanceof Error ? thrown.error.message : thrown.error),
  ).split("\n");
  return { ...outcome, status: "error", code: "action_threw", error };
}
