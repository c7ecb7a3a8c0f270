// The browser's half of a verification in which the caller acts, by its own means, in its own page.

import { stripVTControlCharacters } from "node:util";
import { before, deadlineAt } from "../../contract/deadline.ts";
import { ApiError } from "../../contract/errors.ts";
import type { BrowserResult, BrowserTask, StepOutcome, Verification } from "../../contract/workers/browser-task.ts";
import type { Workspace } from "../../contract/workers/work.ts";
import { decodeAndKeep } from "../../vision/decode.ts";
import type { BorrowedContext } from "../borrow/context.ts";
import { measureScreen } from "../borrow/screen.ts";
import { keepInline } from "../capture/keep.ts";
import { shoot } from "../capture/shoot.ts";
import { inBackground } from "../cdp/commands.ts";
import { openBeforeSteps } from "../expect/fresh-page.ts";
import { inEveryFrame, reread } from "../page/frames.ts";
import { type Interest, interestOf } from "../read/interest.ts";
import { beginRecording, closeLastInput, keepAnswers, lookAndWatch, watchNewDocuments } from "../record/recorder.ts";
import { beginAction, settle } from "../settle/settle.ts";
import { type Call, callOn } from "../steps/call.ts";
import { reportOn } from "../steps/run.ts";
import { checkSelectors } from "./check-selectors.ts";
import { filmSteps } from "./filming.ts";
import { conclude } from "./verify.ts";

export interface Actor {
  setup?(): unknown;
  action(): unknown;
}

/** For each part of our own work. The caller's functions may take as long as they like. */
const OWN_WORK_MS = 30_000;
const LONGEST_REST_MS = 5000;

export async function witness(
  context: BorrowedContext,
  task: BrowserTask & { verify: Verification },
  workspace: Omit<Workspace, "deadline">,
  actor: Actor,
): Promise<BrowserResult> {
  const { page, hearing } = context;
  const { journal } = page;
  const { expect, mask, recheck, timeoutSec } = task.verify;
  const interest = interestOf(expect, mask);
  let thrown: { step: number; error: unknown } | undefined;

  function inTime<T>(work: (call: Call) => Promise<T>, extraMs = 0): Promise<T> {
    const call = callOn(context, task, { ...workspace, deadline: deadlineAt(Date.now() + OWN_WORK_MS + extraMs) });
    return before(call.deadline, work(call)).catch((error: unknown) => {
      if (!(error instanceof ApiError && error.code === "timeout")) throw error;
      throw new ApiError("timeout", "The page does not answer: a dialog is open, or a script or a navigation hangs.");
    });
  }

  async function letAct(act: () => unknown): Promise<void> {
    hearing.begin(journal.step + 1, true);
    try {
      await act();
    } catch (error) {
      // The last input has been sent, so what failed came after it.
      if (journal.inputs.at(-1)?.target && journal.inputs.at(-1)?.action !== "hover") journal.step++;
      thrown = { step: journal.step, error };
    }
  }

  const loaded = await inTime(async (call) => {
    await Promise.all([checkSelectors(call), keepAnswers(call), watchNewDocuments(call, interest)]);
    // A document that arrived while we watched may still be loading.
    if (page.tab.arrivedAt > (journal.actionAt ?? 0)) await settle(call, Date.now() + LONGEST_REST_MS);
    if (!actor.setup) return undefined;
    await beginHearing(call);
    return lookAndWatch(call, interest);
  });
  if (actor.setup) await letAct(actor.setup);

  const { film, ...ready } = await inTime(async (call) => {
    if (actor.setup) await settle(call, Date.now() + LONGEST_REST_MS);
    if (actor.setup) await closeLastInput(call);
    const fresh = recheck && !thrown ? await openBeforeSteps(call, recheck, mask) : undefined;
    const film = await filmSteps(call);
    await beginHearing(call);
    const firstStep = journal.step + 1;
    const first = await firstLook(call, interest, mask, { firstStep, stepCount: firstStep + 1, loaded });
    return { ...first, fresh, film, before: keepInline(call.workspace, first.first.image) };
  });
  using _ = film;
  // Another thread does this while the caller acts, and the diff finds it done.
  inBackground(decodeAndKeep(ready.first.image.bytes));
  if (!thrown) await letAct(actor.action);

  return inTime(async (call) => {
    const gathered = await conclude(call, task.verify, { ...ready, film, failed: thrown !== undefined });
    const steps = Array.from({ length: journal.step + 1 }, (_, step) => outcomeOf(call, step, thrown));
    gathered.evidence.stepCount = Math.max(gathered.evidence.stepCount, steps.length);
    reportOn(call, steps);
    return { gathered, outcomes: steps, warnings: [...journal.warnings] };
  }, 2000 * timeoutSec);
}

async function beginHearing(call: Call): Promise<void> {
  await Promise.all([beginAction(call), inEveryFrame(call, (frame) => frame.call("hearInput", true))]);
}

async function firstLook(
  call: Call,
  interest: Interest,
  mask: string[],
  terms: Omit<Parameters<typeof beginRecording>[1], "interest">,
) {
  const take = () =>
    Promise.all([beginRecording(call, { ...terms, interest }), shoot(call, { mask, undisturbed: true })]);
  const taken = await take();
  const [recording, first] = (await reread(call, () => measureScreen(call, taken[1].image))) ? await take() : taken;
  return { recording, first };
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
