// Our attachment to one page of the caller's: for one verification, or from `watch` until it is stopped.
import { BorrowedContext } from "../browser/borrow/context.ts";
import { inBackground } from "../browser/cdp/commands.ts";
import type { Session } from "../browser/cdp/session.ts";
import { tunnelThrough } from "../browser/cdp/tunnel.ts";
import { resetJournal } from "../browser/live/handover.ts";
import { bringAgent } from "../browser/page/tab.ts";
import { deadlineAt } from "../contract/deadline.ts";
import { ApiError, invalidRequest } from "../contract/errors.ts";
import type { Driver } from "./drivers.ts";
import { requestFrom, type VerifyOptions, type VerifyResult, type Watch } from "./options.ts";
import type { Memory } from "./verify.ts";

/** A DevTools session of Playwright's or Puppeteer's. Their types differ, and their behaviour does not. */
type TheirSession = Session & { detach(): Promise<void> };

interface Attachment {
  borrowing: Promise<BorrowedContext>;
  /** Once it has been borrowed. */
  context?: BorrowedContext;
  users: number;
}

/** One user's share of an attachment. The page is given back with the last. */
export interface Share extends Watch {
  context: BorrowedContext;
}

const ATTACHES_WITHIN_MS = 30_000;

const targetIds = new WeakMap<object, string>();
const attachments = new Map<string, Attachment>();
const memories = new WeakMap<object, Memory>();
const verifying = new WeakSet<object>();
/** Told when a verification takes a page's journal over, and when it hands it back. */
export const interruptions = new WeakMap<BorrowedContext, { begin(): void; end(): void }>();

async function targetIdOf({ page, pageSession }: Driver): Promise<string> {
  const known = targetIds.get(page);
  if (known) return known;
  const session = (await pageSession()) as TheirSession;
  const { targetId } = (await session.send("Target.getTargetInfo")).targetInfo;
  // Not awaited: Playwright first asks the page something, and a page with an open dialog does not answer.
  session.detach().catch(() => undefined);
  targetIds.set(page, targetId);
  return targetId;
}

async function borrow(driver: Driver, targetId: string, onlyListens: boolean): Promise<BorrowedContext> {
  // A page has room for one listener, and this one may be followed as another's popup.
  for (const { context } of [...attachments.values()]) {
    const popup = context?.page.tabs.find(({ id }) => id === targetId);
    if (popup) await context?.release(popup);
  }
  const link = await tunnelThrough((await driver.browserSession()) as TheirSession);
  return BorrowedContext.borrow(link, targetId, deadlineAt(Date.now() + ATTACHES_WITHIN_MS).signal, onlyListens);
}

export async function attachTo(driver: Driver, { onlyListens = false } = {}): Promise<Share> {
  const targetId = await targetIdOf(driver);
  const attachment = attachments.get(targetId) ?? { borrowing: borrow(driver, targetId, onlyListens), users: 0 };
  const forget = () => attachments.get(targetId) === attachment && attachments.delete(targetId);
  attachments.set(targetId, attachment);
  attachment.users++;
  const context = await attachment.borrowing.catch((error: unknown) => {
    forget();
    throw error;
  });
  if (!attachment.context)
    context.page.broken.addEventListener("abort", () => {
      forget();
      inBackground(context[Symbol.asyncDispose]());
    });
  attachment.context = context;
  let hasStopped = false;
  async function stop(): Promise<void> {
    if (hasStopped) return;
    hasStopped = true;
    if (--attachment.users > 0) return;
    forget();
    await context[Symbol.asyncDispose]();
  }
  if (!onlyListens && context.guest.onlyListens) {
    context.guest.onlyListens = false;
    await context.page.setUpTabs("agent", bringAgent);
  }
  return { context, stop, [Symbol.asyncDispose]: stop };
}

export async function watchWith(driver: Driver): Promise<Watch> {
  const { stop } = await attachTo(driver);
  return { stop, [Symbol.asyncDispose]: stop };
}

export async function verifyWith(driver: Driver, action: () => unknown, options: VerifyOptions): Promise<VerifyResult> {
  for (const [path, given] of Object.entries({ action, setup: options.setup ?? action }))
    if (typeof given !== "function")
      throw invalidRequest([{ path, message: "must be a function, such as () => page.click(…), and not its result" }]);
  const request = requestFrom(options);
  if (verifying.has(driver.page))
    throw new ApiError("in_progress", "Another verify is running in this page. Await it first.");
  verifying.add(driver.page);
  try {
    const memory = memories.get(driver.page) ?? {};
    memories.set(driver.page, memory);
    // It brings the image libraries, which a page that is only listened to does not need.
    const { verifyIn } = await import("./verify.ts");
    await using share = await attachTo(driver);
    return await inTurn(share.context, () =>
      verifyIn(share.context, request, { action, setup: options.setup }, memory),
    );
  } finally {
    verifying.delete(driver.page);
  }
}

export function resetRecording({ page: { journal }, listener }: BorrowedContext): void {
  const { actionAt } = journal;
  listener.stop();
  resetJournal(journal);
  journal.actionAt = actionAt;
}

/** A page that is watched has a past, and goes on afterwards. */
async function inTurn<T>(context: BorrowedContext, verify: () => Promise<T>): Promise<T> {
  const { page } = context;
  interruptions.get(context)?.begin();
  await Promise.all(page.tabs.filter(({ id }) => id !== context.tabId).map((popup) => context.release(popup)));
  resetRecording(context);
  try {
    return await verify();
  } finally {
    resetRecording(context);
    interruptions.get(context)?.end();
  }
}
