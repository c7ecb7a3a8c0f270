import { before, deadlineAt, pause } from "../contract/deadline.ts";
import { ApiError, type Failure } from "../contract/errors.ts";
import { type BrowserResult, browserResult } from "../contract/workers/browser-task.ts";
import {
  VISION_RESULTS,
  type VisionResult,
  type VisionTaskName,
  type VisionTasks,
} from "../contract/workers/vision-task.ts";
import { createInvoker } from "../invocation/invoker.ts";
import type { Services } from "../operations/services.ts";
import { type Secrets, secretsInAddresses, secretsOf } from "../secrets/gather.ts";
import { hideInError, hideSecrets } from "../secrets/hide.ts";
import { actionKey } from "../storage/actions.ts";
import { saveAudit } from "../storage/audits.ts";
import { referenceTo } from "../storage/links.ts";
import { newReportId, saveReport } from "../storage/reports.ts";
import { sweepStore } from "../storage/sweeps.ts";
import { whenDue } from "./after-answer.ts";
import { imageResolver } from "./image-input.ts";
import { ABANDONED_AFTER_MS, type Caller, outcomeUnknown, type Runtime } from "./runtime.ts";
import { endSession, openSession, startSession } from "./sessions.ts";

const FOR_ANOTHER_WORKER_MS = 100;

export interface CallTerms {
  deadlineAt: number;
  remainingCalls: number;
  /** Where a job's progress goes. */
  progressPrefix?: string;
  /** Awaited before the browser is invoked. */
  beforeSteps?(): Promise<void>;
}

/**
 * Runs one call's work with its `Services`, and removes its scratch objects afterwards. Every answer, error and report
 * leaves through here, so this is where the call's secrets are hidden.
 */
export async function withServices<Answer>(
  runtime: Runtime,
  caller: Caller,
  terms: CallTerms,
  work: (services: Services) => Promise<Answer>,
): Promise<Answer> {
  const { bucket, telemetry, stopping } = runtime;
  const { account, links, requestId, hungUp, cancellation } = caller;
  const deadline = deadlineAt(terms.deadlineAt, stopping);
  const invoker = createInvoker({ bucket, accountId: account.id, requestId, deadline, calledOff: stopping });
  const resolveImage = imageResolver(runtime, caller, invoker, deadline);
  const givenImages = new Set<string>();
  let browserCalls = 0;
  let liveSession: string | undefined;
  let secrets: Secrets = [];
  const learn = (more: Secrets) => {
    secrets = [...new Set([...secrets, ...more])];
  };

  /** `busy` tells a client to send the call again, so once steps may have run it is waited out instead. */
  async function patiently<Result>(stepsMayHaveRun: () => boolean, invoke: () => Promise<Result>): Promise<Result> {
    for (let waitMs = 100; ; waitMs = Math.min(2 * waitMs, 2000)) {
      try {
        return await invoke();
      } catch (error) {
        if (!(stepsMayHaveRun() && error instanceof ApiError && error.code === "busy")) throw error;
        await pause(deadline, waitMs);
      }
    }
  }

  /** A worker that does not have the page has run nothing, so another may be asked. */
  async function untilPageAnswers<Result>(invoke: () => Promise<Result>): Promise<Result> {
    for (let tries = 1; ; tries++) {
      try {
        return await invoke();
      } catch (error) {
        const isLost = error instanceof ApiError && error.code === "page_lost";
        if (!isLost || tries >= (runtime.livePages?.tries ?? 1)) throw error;
        await pause(deadline, tries * FOR_ANOTHER_WORKER_MS);
      }
    }
  }

  const services: Services = {
    deadline,
    remainingCalls: terms.remainingCalls,
    async browser(task) {
      browserCalls++;
      learn(secretsOf(task));
      await terms.beforeSteps?.();
      const options = { progressPrefix: terms.progressPrefix, salvage: keepOutcomes, unwanted: hungUp, cancellation };
      liveSession = task.live?.sessionId;
      const invoke = () =>
        untilPageAnswers(() =>
          invoker.invoke(runtime.browser, task, browserResult, { ...options, seat: task.live?.seat }),
        );
      try {
        const result = await patiently(() => browserCalls > 1 && !hungUp?.aborted, invoke);
        learn([...secretsOf(task, result), ...(result.live?.secrets ?? [])]);
        return result;
      } catch (error) {
        if (error instanceof ApiError) throw error;
        telemetry.fault("The browser function did not answer", hideInError(error, secrets), { requestId });
        throw outcomeUnknown("call");
      }
    },
    vision<Name extends VisionTaskName>(name: Name, task: VisionTasks[Name]) {
      // Once steps have run the call is finished and charged, whether or not its client is still there.
      const options = { unwanted: browserCalls === 0 ? hungUp : undefined };
      const invoke = () =>
        invoker.invoke<unknown>(runtime.vision, { task: name, ...task }, VISION_RESULTS[name], options);
      const result = patiently(() => browserCalls > 0, invoke);
      return before(deadline, result as Promise<VisionResult<Name>>);
    },
    images: {
      async resolve(reference, field) {
        learn(secretsInAddresses(reference));
        const source = await resolveImage(reference, field);
        givenImages.add(reference);
        return source;
      },
      reference(image) {
        if (invoker.madeImage(image.id) || givenImages.has(image.id)) return referenceTo(links, account.id, image);
        throw new Error("A worker named an image that does not belong to this call.");
      },
    },
    linkToFile(id) {
      if (invoker.madeFile(id)) return links.sign("files", account.id, id);
      throw new Error("A worker named a file that does not belong to this call.");
    },
    secrets: () => secrets,
    // A report opens without a key, so it also loses the tokens that the site put in its own addresses.
    async saveReport(report) {
      const reportId = newReportId();
      await whenDue(runtime, () => {
        const requests = report.requests.map(({ body: _, query: __, ...request }) => request);
        const hidden = hideSecrets({ ...report, requests }, [...secrets, ...secretsInAddresses(report)]);
        return saveReport(runtime, account.id, reportId, { ...hidden, session_id: liveSession });
      });
      return { reportId, reportUrl: links.sign("reports", account.id, reportId) };
    },
    saveAudit: (found) =>
      saveAudit(bucket, links, account.id, hideSecrets(found, [...secrets, ...secretsInAddresses(found)])),
    sweeps: sweepStore(bucket, links, account.id),
    saveAction: (sessionId, action, reportId) =>
      whenDue(runtime, () =>
        bucket.put(actionKey(account.id, sessionId, reportId), { body: JSON.stringify(action) }),
      ).catch((error) => telemetry.fault("An action was not recorded", error, { requestId })),
    openSession: (id) => openSession(runtime, caller, id, deadline.at + ABANDONED_AFTER_MS),
    startSession: async (request, how) =>
      (await startSession(runtime, caller, request, { ...how, disposable: true })).session_id,
    endSession: (id) => endSession(runtime, caller, id),
  };

  try {
    const answer = await work(services);
    return hideSecrets(answer, secrets, { keepScriptResults: true });
  } catch (error) {
    throw hideInError(error, secrets);
  } finally {
    await invoker.cleanUp().catch((error) => telemetry.fault("Scratch objects were not removed", error, { requestId }));
  }
}

/** The caller must learn which steps ran, also when their pictures were lost. */
const keepOutcomes = (result: BrowserResult, failure: Failure): BrowserResult => ({ ...result, failure });
