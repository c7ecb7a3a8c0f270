// Carries out one task on a page, and returns its result, whatever went wrong.

import { before } from "../../contract/deadline.ts";
import { ApiError } from "../../contract/errors.ts";
import type { BrowserResult, BrowserTask, StepOutcome } from "../../contract/workers/browser-task.ts";
import { secretsForLog } from "../../secrets/gather.ts";
import { hideInError } from "../../secrets/hide.ts";
import { withoutTypedSecrets } from "../../secrets/saved-state.ts";
import { screenshotOfFailure } from "../capture/failure-screenshot.ts";
import { isGone } from "../cdp/commands.ts";
import { prepareGate, release, reportStoppedWrites } from "../gate/control.ts";
import { readState } from "../open/identity.ts";
import { consoleOf } from "../page/log/console.ts";
import { requestsOf } from "../page/log/requests.ts";
import { waitsForRelease } from "../page/tab.ts";
import { StepFailure } from "../page/visit.ts";
import { type Call, closesAfter } from "../steps/call.ts";
import { noteLastingSelectors } from "../steps/lasting.ts";
import { rest, restBeforeLeaving } from "../steps/rest.ts";
import { reportOn, runSteps, skipped } from "../steps/run.ts";
import { checkSelectors } from "./check-selectors.ts";
import { standingProblem } from "./diagnosis/standing.ts";
import { sweepPages } from "./diagnosis/sweep.ts";
import { ownSteps } from "./own-steps.ts";
import { openSource, prepareContext } from "./prepare.ts";
import { recordVideo } from "./record-video.ts";
import { gatherEvidence } from "./verify.ts";

const LOOKS = /^(?:observe|wait_for_change)$/;

export async function carryOut(call: Call): Promise<BrowserResult> {
  const { task, page, context } = call;
  // Filled in as the steps run, so that it is right whenever the call is cut off.
  const outcomes = task.steps.map(skipped);
  const lasting = task.live && noteLastingSelectors(call);
  const browsing = browse(call, outcomes);
  call.stopped = Promise.allSettled([browsing]);
  const made = await before(call.deadline, browsing).catch((error: unknown) => ({
    failure: failureOf(error, call, outcomes),
  }));
  call.baseline?.frames?.[Symbol.dispose]();
  reportOn(call, outcomes);
  consoleOf(page.journal).calledAt = Date.now();
  const [input] = task.steps.length > 0 ? page.journal.inputs : [];
  if (input) requestsOf(page.journal).actedAt = input.at;
  for (const address of context.proxy.refused)
    page.journal.warn("blocked_address", `The page was not allowed to reach ${address}.`);
  if (context.proxy.overLimit())
    page.journal.warn("too_large", "The page fetched more than 100 MB, and the rest was cut off.");
  const result = {
    ...made,
    outcomes: structuredClone(outcomes),
    lasting: lasting && Object.fromEntries(lasting),
    httpStatusCode: page.tab.status,
  };
  const staysOpen = task.live !== undefined;
  const hasStoppedWrite = reportStoppedWrites(call, "gathered" in made ? made.gathered : undefined);
  // A call that failed before its context had the session's state would read an empty one.
  const hasState = call.isSetUp || call.earlier !== undefined;
  const seen = task.state && hasState ? await readState(call, task.state, staysOpen) : task.state;
  // The page may have queued the write, and the session's next page would send it.
  const read = hasStoppedWrite && task.state && seen ? { ...task.state, url: seen.url, cookies: seen.cookies } : seen;
  const typedSecrets = page.secrets.list();
  const state = read && withoutTypedSecrets(read, typedSecrets, staysOpen);
  return { ...result, state, typedSecrets, warnings: [...page.journal.warnings] };
}

async function browse(
  call: Call,
  outcomes: StepOutcome[],
): Promise<Pick<BrowserResult, "gathered" | "swept" | "problems" | "failureScreenshot" | "recording">> {
  const { task } = call;
  // A mistake in the call is found before anything is sent. A page whose form is held cannot be set up until its release.
  const releasesFirst = waitsForRelease(call.page.journal);
  if (releasesFirst && task.release) await checkSelectors(call);
  await (releasesFirst ? release(call) : prepareGate(call));
  await prepareContext(call);
  if (!releasesFirst) await release(call);
  if (task.sweep) return { swept: await sweepPages(call, task.sweep) };
  if (task.verify)
    return { gathered: await gatherEvidence(ownSteps(call, task.verify.setupSteps, outcomes), task.verify) };
  await openSource(call);
  using video = await recordVideo(call);
  const failed = await runSteps(call, outcomes, 0, task.steps.length);
  // A request that the last step began would be cut off with the context.
  if (!failed) await (closesAfter(call) ? restBeforeLeaving : rest)(call);
  const recording = await video?.end();
  if (!failed && LOOKS.test(task.steps.at(-1)?.action ?? ""))
    return { recording, problems: [(await standingProblem(call)) ?? []].flat() };
  if (!failed || !task.screenshotOnFailure) return { recording };
  return { recording, failureScreenshot: await screenshotOfFailure(call, call.workspace, failed) };
}

function failureOf(
  thrown: unknown,
  { deadline, context, task }: Call,
  outcomes: StepOutcome[],
): BrowserResult["failure"] {
  const error = asApiError(deadline.signal.aborted ? deadline.signal.reason : thrown, context.proxy.overLimit(), task);
  const running = outcomes.find(({ code }) => code === "interrupted");
  if (running)
    Object.assign(running, {
      code: error.code,
      error: `${error.message} This step had begun, and may have taken effect.`,
    });
  return error.toFailure();
}

function asApiError(error: unknown, overLimit: boolean, task: BrowserTask): ApiError {
  if (error instanceof ApiError)
    return overLimit && error.code === "timeout"
      ? new ApiError("too_large", "The page fetched more than 100 MB.")
      : error;
  if (error instanceof StepFailure) return new ApiError("selector_not_found", error.message);
  if (isGone(error)) return new ApiError("page_crashed", "The page or the browser closed during the call.");
  // Returned rather than thrown, since the caller must still learn which steps ran.
  process.emitWarning(hideInError(error, secretsForLog(task)) as Error);
  return new ApiError("internal", "Afterimage had an internal error in the browser.");
}
