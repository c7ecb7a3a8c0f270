// A live page in a context of our own.

import { opensPage } from "../../contract/browsing/page-options.ts";
import { pageLost } from "../../contract/resources/sessions.ts";
import type { BrowserResult, BrowserTask } from "../../contract/workers/browser-task.ts";
import type { Workspace } from "../../contract/workers/work.ts";
import { type Secrets, secretsOf } from "../../secrets/gather.ts";
import { LATE, unlessGone, within } from "../cdp/commands.ts";
import { BLANK_PATH } from "../open/interception.ts";
import { forgetOutline } from "../outline/outline.ts";
import { callInNewDocuments } from "../page/frames.ts";
import { consoleOf } from "../page/log/console.ts";
import { isNavigating } from "../page/tab.ts";
import type { Context } from "../pool/context.ts";
import { keepAnswers } from "../record/recorder.ts";
import { judgesInterval, onlyWaits } from "../record/since-mark.ts";
import { type Call, callOn } from "../steps/call.ts";
import { carryOut } from "../tasks/carry-out.ts";
import { readLog } from "../tasks/diagnosis/log.ts";
import { settingsOf } from "../tasks/prepare.ts";
import { Handover, resetJournal } from "./handover.ts";
import type { LivePage } from "./holder.ts";
import type { IdleWatch } from "./idle-watch.ts";
import { keepLateWrites } from "./late-writes.ts";
import { withPersistentOptions } from "./persistent-options.ts";

const WAKES_WITHIN_MS = 8000;
const POLL_MS = 100;
const MOST_SECRETS = 500;

/** `betweenCalls` is absent where the host freezes the page then. */
export function ownLivePage(
  context: Context,
  close: () => void,
  betweenCalls?: (context: Context) => IdleWatch,
): LivePage {
  const { page, proxy, guard } = context;
  const { journal } = page;
  let isOpen = false;
  let idle: IdleWatch | undefined;
  let setUpWith: string | undefined;
  const handover = new Handover();
  /** Typed passwords are kept here, with the page that could show them, and are never stored. */
  let secrets: Secrets = [];

  /** Returns whether the page had been frozen. */
  async function wake(): Promise<boolean> {
    const waking = async () => {
      const wasFrozen = (await idle?.end()) ?? false;
      const { tab } = page;
      const answer = unlessGone(tab.session.send("Runtime.evaluate", { expression: "0" }));
      // Chromium holds the question back while another document is on its way.
      while (!isNavigating(tab) && !page.broken.aborted && (await within(POLL_MS, answer)) === LATE);
      return wasFrozen;
    };
    const wasFrozen = await within(WAKES_WITHIN_MS, waking());
    if (wasFrozen === LATE) page.break("It was closed, because a script in it would not stop.");
    if (page.broken.aborted) throw pageLost(page.broken.reason.message);
    return wasFrozen === true;
  }

  async function begin(given: BrowserTask, workspace: Workspace): Promise<Call> {
    const wasFrozen = await wake();
    const keepsPage = isOpen && !opensPage(given.page);
    const task = withPersistentOptions(given, keepsPage ? page.tab.url : undefined);
    page.nextRef = Math.max(page.nextRef, task.state?.nextRef ?? 0);
    const call = callOn(context, keepsPage ? handover.continuing(task) : task, workspace);
    call.earlier = isOpen ? { keepsPage, mark: handover.mark, setUpWith } : undefined;
    if (!judgesInterval(call) && !onlyWaits(call)) passOverInterval(keepsPage);
    if (wasFrozen && keepsPage)
      journal.warn(
        "page_paused",
        "The page kept working or fetching between calls, so it was paused, which closes its sockets.",
      );
    page.keepsPopups = keepsPage ? page.keepsPopups || undefined : undefined;
    proxy.restart();
    guard.assign(task, keepsPage);
    if (isOpen && !keepsPage) {
      await page.runInNewDocuments("watchFromStart", "");
      forgetOutline(page);
    }
    if (!isOpen) {
      const measuring = page.setUpTabs("metrics", ({ session }) => [session.send("Performance.enable")]);
      await unlessGone(Promise.all([keepAnswers(call), measuring, callInNewDocuments(page, "readSheetsWhenIdle")]));
    }
    return call;
  }

  function passOverInterval(keepsPage: boolean): void {
    const { dialogs, warnings } = journal;
    keepLateWrites(page);
    resetJournal(journal);
    if (!keepsPage) return void Object.assign(journal, { requests: [], exceptions: [], console: [] });
    journal.warnings = warnings;
    for (const { kind, text, accepted } of dialogs)
      journal.warn("dialog_between_calls", `A ${kind} was ${accepted ? "accepted" : "dismissed"}: ${text}`);
  }

  async function end(call: Call, result: BrowserResult): Promise<void> {
    await handover.stopSteps(call, "It was closed, because a call ran out of time and could not be stopped.");
    if (proxy.overLimit()) page.break("It was closed, because it fetched more than 100 MB in one call.");
    if (page.broken.aborted) return;
    isOpen ||= page.tab.url !== "about:blank" && !page.tab.url.endsWith(BLANK_PATH);
    page.keepsPopups ||= journal.inputs.length > 0;
    proxy.restart();
    setUpWith = call.isSetUp ? settingsOf(call.task) : undefined;
    if (onlyWaits(call)) await handover.endWait(call);
    else await handover.endCall(call, result, isOpen ? {} : { make: async () => undefined });
    idle = betweenCalls?.(context);
  }

  return {
    lost: page.broken,
    close,
    async work(task, workspace) {
      if (task.log) return readLog(callOn(context, task, workspace), task.log, secrets);
      const call = await begin(task, workspace);
      const { calledAt } = consoleOf(journal);
      const result = await carryOut(call);
      if (onlyWaits(call)) consoleOf(journal).calledAt = calledAt;
      const nothingRan = result.outcomes.every(({ status }) => status === "skipped");
      if (call.earlier?.keepsPage && nothingRan && result.failure?.code === "page_crashed")
        throw pageLost(result.failure.error);
      const given = secretsOf({ ...call.task, state: undefined }, { outcomes: result.outcomes });
      secrets = [...new Set([...given, ...secrets])].slice(0, MOST_SECRETS);
      await end(call, result);
      // The caller has not seen this page, so its loss need not be reported.
      if (!isOpen && nothingRan) page.break("It was never opened.");
      const state = result.state && { ...result.state, nextRef: page.nextRef };
      return { ...result, state, live: { hasPage: isOpen || !nothingRan, secrets: [...secrets] } };
    },
  };
}
