// A live page in the operator's own Chrome. Between calls anybody may drive it, and we listen.

import { screenFields } from "../../contract/browsing/page-options.ts";
import { before, type Deadline } from "../../contract/deadline.ts";
import { ApiError, invalidRequest } from "../../contract/errors.ts";
import { persistentOptions, type SavedState } from "../../contract/resources/saved-state.ts";
import { pageLost } from "../../contract/resources/sessions.ts";
import type { BrowserResult, BrowserTask } from "../../contract/workers/browser-task.ts";
import type { Workspace } from "../../contract/workers/work.ts";
import { secretsOf } from "../../secrets/gather.ts";
import { shortUrl, withoutQuery } from "../../text/short-url.ts";
import { BorrowedContext } from "../borrow/context.ts";
import { measureScreen } from "../borrow/screen.ts";
import { grabViewport } from "../capture/pixels.ts";
import { connectTo, tabsOf } from "../cdp/remote.ts";
import type { Link } from "../cdp/session.ts";
import { forgetOutline } from "../outline/outline.ts";
import { inEveryFrame } from "../page/frames.ts";
import { isHeldUp } from "../page/tab.ts";
import type { Visit } from "../page/visit.ts";
import { keepAnswers } from "../record/recorder.ts";
import { judgesInterval, type Mark } from "../record/since-mark.ts";
import { type Call, callOn } from "../steps/call.ts";
import { carryOut } from "../tasks/carry-out.ts";
import { readLog } from "../tasks/diagnosis/log.ts";
import { settingsOf } from "../tasks/prepare.ts";
import { Handover, markPage, resetJournal } from "./handover.ts";
import type { LivePage } from "./holder.ts";
import { keepLateWrites } from "./late-writes.ts";

type Attachment = NonNullable<SavedState["attachment"]>;

/** The first mark is made with no steps' results waiting behind it. */
const FIRST_MARK_WITHIN_MS = 10_000;
const MOST_SECRETS = 500;
const MOST_TABS_NAMED = 10;
const CHANGE_THE_BROWSER = [
  ...Object.keys({ ...screenFields, ...persistentOptions.shape }),
  "cookies",
  "authState",
  "html",
  "writes",
  "fault",
];

async function chooseTab(link: Link, { cdpUrl, tab, targetId, opensTab }: Attachment, { signal }: Deadline) {
  if (opensTab && !targetId)
    return (await link.connection.send("Target.createTarget", { url: "about:blank" })).targetId;
  const tabs = await tabsOf(link, cdpUrl, signal);
  const isNamed = (text: string) => text.toLowerCase().includes(tab?.toLowerCase() ?? "");
  // Once a session has had a tab it takes no other, which may hold anything.
  const found = tabs.find((each) => (targetId ? each.targetId === targetId : isNamed(each.url) || isNamed(each.title)));
  if (found) return found.targetId;
  if (targetId) throw new ApiError("not_found", "The session's tab has been closed.", { hint: "Start a new session." });
  const open = tabs.slice(0, MOST_TABS_NAMED).map(({ url }) => shortUrl(withoutQuery(url)));
  const message =
    tabs.length > 0 ? `is in no tab's URL or title. Open: ${open.join(", ")}` : "the browser has no tab open";
  throw invalidRequest([{ path: "tab", message }]);
}

export async function borrowLivePage(attachment: Attachment, deadline: Deadline): Promise<LivePage> {
  const link = await connectTo(attachment.cdpUrl, deadline.signal);
  const targetId = await before(deadline, chooseTab(link, attachment, deadline)).catch(async (error: unknown) => {
    await link.close();
    throw error;
  });
  return livePageOf(await BorrowedContext.borrow(link, targetId, deadline.signal), { ...attachment, targetId });
}

function livePageOf(context: BorrowedContext, attachment: Attachment): LivePage {
  const { page, listener, guest } = context;
  const { journal } = page;
  const secrets = new Set<string>();
  let isNew = true;
  const handover = new Handover();

  /** A refusal leaves the interval running, for the next call to judge. */
  function refusalOf({ page: options }: BrowserTask): ApiError | undefined {
    const message = "would change the browser, which a session with cdpUrl leaves as it is";
    const given = Object.entries(options).filter(
      ([name, value]) => CHANGE_THE_BROWSER.includes(name) && value !== undefined,
    );
    if (given.length > 0) return invalidRequest(given.map(([path]) => ({ path, message })));
    const { openDialog } = page.tab;
    const hint = "Answer it in the browser, then call again.";
    return openDialog ? new ApiError("in_progress", `The page waits for ${openDialog}.`, { hint }) : undefined;
  }

  async function run(given: BrowserTask, workspace: Workspace): Promise<BrowserResult> {
    await using _drawn = await context.keepDrawn();
    const keepsPage = given.page.url === undefined;
    // Its cookies and storage are its own, and none of them is read or kept.
    const task = { ...(keepsPage ? handover.continuing(given) : given), state: undefined };
    const call = callOn(context, task, workspace);
    call.earlier = { keepsPage, mark: handover.mark, setUpWith: settingsOf(task) };
    if (isNew) await before(call.deadline, Promise.all([keepAnswers(call), learnScreen(call)]));
    if (!judgesInterval(call)) {
      listener.stop();
      keepLateWrites(page);
      resetJournal(journal);
    }
    if (!keepsPage) forgetOutline(page);
    guest.runsSteps = task.steps.length > 0 || !keepsPage;
    const result = await carryOut(call);
    await handover.stopSteps(
      call,
      "Afterimage detached from it, because a call ran out of time and could not be stopped.",
    );
    guest.runsSteps = false;
    for (const secret of secretsOf(task, result)) secrets.add(secret);
    const timeoutMs = isNew ? FIRST_MARK_WITHIN_MS : undefined;
    if (!page.broken.aborted) await handover.endCall(call, result, { make: markAndListen, timeoutMs });
    isNew = false;
    return result;
  }

  const learnScreen = async (call: Call) => measureScreen(call, await grabViewport(call));

  async function markAndListen(visit: Visit, result: BrowserResult): Promise<Mark | undefined> {
    listener.begin(0, false);
    if (isHeldUp(page.tab)) return undefined;
    const [made] = await Promise.all([
      markPage(visit, result),
      inEveryFrame(visit, (frame) => frame.call("hearInput")),
    ]);
    const isResized = made?.screen && (await measureScreen(visit, made.screen));
    return isResized ? markPage(visit, { ...result, gathered: undefined }) : made;
  }

  return {
    lost: page.broken,
    outlivesOurBrowser: true,
    close: () => context[Symbol.asyncDispose](),
    async work(task, workspace) {
      if (page.broken.aborted) throw pageLost(page.broken.reason.message);
      if (task.log) return readLog(callOn(context, task, workspace), task.log, [...secrets]);
      page.nextRef = Math.max(page.nextRef, task.state?.nextRef ?? 0);
      const refusal = refusalOf(task);
      const result = refusal
        ? { outcomes: [], warnings: [], failure: refusal.toFailure() }
        : await run(task, workspace);
      const state = task.state && { ...task.state, attachment, nextRef: page.nextRef };
      const known = [...secrets, ...page.secrets.list()];
      return { ...result, state, live: { hasPage: true, secrets: known.slice(-MOST_SECRETS) } };
    },
  };
}
