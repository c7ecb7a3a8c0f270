// Runs steps in order and records how each went.

import type { DownloadResult } from "../../contract/browsing/sequence.ts";
import type { Step } from "../../contract/browsing/steps.ts";
import { ApiError } from "../../contract/errors.ts";
import type { Download } from "../../contract/evidence.ts";
import type { StepOutcome } from "../../contract/workers/browser-task.ts";
import type { Workspace } from "../../contract/workers/work.ts";
import { observe } from "../outline/observe.ts";
import { keepFile } from "../page/downloads/files.ts";
import { waitsForRelease } from "../page/tab.ts";
import { StepFailure } from "../page/visit.ts";
import type { Call } from "./call.ts";
import { rest, type Waits, waitBefore } from "./rest.ts";
import { STEPS, type StepRun } from "./table.ts";

const BRIEFLY = { maxTokens: 400, maxElements: 20 };

export const skipped = ({ action }: Step, step_index: number): StepOutcome => ({
  step_index,
  action,
  status: "skipped",
  url: "",
});

/** Returns the outcome that stopped the steps, if one did. */
export async function runSteps(
  call: Call,
  outcomes: StepOutcome[],
  from: number,
  to: number,
): Promise<StepOutcome | undefined> {
  const { task, page, workspace } = call;
  for (const [index, step] of [...task.steps.entries()].slice(from, to)) {
    const outcome = outcomes[index] as StepOutcome;
    const { waits, run } = STEPS[step.action] as { waits: Waits; run: StepRun<Step> };
    await waitBefore(call, waits);
    reportOn(call, outcomes);
    Object.assign(outcome, { status: "error", code: "interrupted", url: page.tab.url });
    try {
      if (waitsForRelease(page.journal))
        throw new StepFailure("write_held", "The page is waiting for a held form submission");
      Object.assign(outcome, await onceUnambiguous(call, index, () => run(step, call, index)), {
        status: "ok",
        code: undefined,
      });
    } catch (error) {
      call.deadline.signal.throwIfAborted();
      if (!(error instanceof StepFailure || error instanceof ApiError)) throw error;
      Object.assign(outcome, { code: error.code, error: error.message });
    }
    if (task.observeAfterEachStep) outcome.state = await stateAfterStep(call, task.steps[index + 1]);
    outcome.url = page.tab.url;
    workspace.putProgress({ done: index + 1, total: task.steps.length });
    if (outcome.status === "error" && !step.optional) return outcome;
  }
  return undefined;
}

/** The step before may yet narrow a list, or open the dialog that is meant. */
async function onceUnambiguous<Result>(call: Call, index: number, run: () => Promise<Result>): Promise<Result> {
  try {
    return await run();
  } catch (error) {
    const isAmbiguous = error instanceof StepFailure && error.code === "ambiguous_selector";
    if (!isAmbiguous || !call.inputPending || call.page.journal.step === index) throw error;
    await rest(call);
    return run();
  }
}

async function stateAfterStep(call: Call, next?: Step): Promise<StepOutcome["state"]> {
  // A wait that comes next is to see the page change.
  if (!next || STEPS[next.action].waits !== "for itself") await rest(call);
  const { url, outline, pageType, elements, actions } = await observe(call, BRIEFLY);
  return { url, outline, pageType, elements, actions };
}

/** Gives each step the dialogs and downloads that it caused, and the last input the address that it led to. */
export function reportOn({ page: { journal, tab, tabs }, workspace }: Call, outcomes: StepOutcome[]): void {
  for (const outcome of outcomes.filter(({ status }) => status !== "skipped")) {
    const own = ({ step }: { step: number }) => Math.max(step, 0) === outcome.step_index;
    const dialogs = journal.dialogs.filter(own).map(({ step: _, ...dialog }) => dialog);
    const downloads = journal.downloads.filter(own).map((download) => describeDownload(download, workspace));
    const newTabs = tabs
      .filter(({ openedBy }) => openedBy && journal.inputs.includes(openedBy) && own(openedBy))
      .map(({ number, url }) => ({ number, url }));
    Object.assign(
      outcome,
      { newTabs: newTabs.length > 0 ? newTabs : undefined },
      dialogs.length > 0 && { dialogs },
      downloads.length > 0 && { downloads },
      outcome.step_index === journal.step && { url: tab.url },
    );
  }
}

/** A file's link is signed by whoever answers the call. */
function describeDownload(download: Download, workspace: Workspace): DownloadResult {
  const { name, url, size, state = "done" } = download;
  const id = keepFile(download, workspace);
  return { name, url, state, size, file: id === undefined ? undefined : { id, url: "" } };
}
