// A tab in a browser that somebody else runs, with its popups and shared workers. We detach from all other targets immediately.

import { ApiError } from "../../contract/errors.ts";
import { contextGuard } from "../../egress/context-guard.ts";
import type { EgressGuard } from "../../egress/guard.ts";
import type { EgressProxy } from "../../egress/proxy.ts";
import { inBackground, unlessGone, within } from "../cdp/commands.ts";
import { detach, whenDetached } from "../cdp/puppeteer.ts";
import type { Link, Protocol, Session } from "../cdp/session.ts";
import { topFrame } from "../page/frames.ts";
import { OURS, type Owner } from "../page/owner.ts";
import { Page } from "../page/page.ts";
import { readFrameTree, type Tab } from "../page/tab.ts";
import { Context } from "../pool/context.ts";
import { type InputListener, listenForInput, visitTo } from "./input-listener.ts";
import { keepDrawn } from "./keep-drawn.ts";
import { followRestoredDocuments } from "./restored.ts";

const LEAVES_WITHIN_MS = 1000;

function refuse(): never {
  throw new ApiError("invalid_request", "html: is not available in your own browser. Give a url.");
}

/** Its owner decides what the browser may reach. */
const NO_GUARD: EgressGuard = { check: async () => {}, connect: refuse, forCall: () => NO_GUARD };
const NO_PROXY: EgressProxy = {
  url: "",
  refused: new Set(),
  failures: new Map(),
  overLimit: () => false,
  downloaded: () => 0,
  restart() {},
  serveDocument: refuse,
  async [Symbol.asyncDispose]() {},
};

/** Its dialogs are ours to answer only while steps of ours run. */
class Guest implements Owner {
  readonly mayEmulate = false;
  readonly mayInterrupt = false;
  runsSteps = false;
  onlyListens = false;
  mayAnswerDialogs = (): boolean => this.runsSteps;
}

export class BorrowedContext extends Context {
  readonly guest: Guest;
  readonly listener: InputListener;
  readonly #targetId: string;
  /** The targets that we are attaching to by name. Their sessions are announced like any other. */
  readonly #named = new Set<string>();
  readonly #link: Link;
  #leaving: Promise<void> | undefined;
  #side: Page | undefined;

  /** Takes the link over, and closes it when the page is given back. */
  static async borrow(
    link: Link,
    targetId: string,
    signal: AbortSignal,
    onlyListens = false,
  ): Promise<BorrowedContext> {
    let context: BorrowedContext | undefined;
    const giveUp = () => void link.close();
    signal.addEventListener("abort", giveUp);
    try {
      const { targetInfo } = await link.connection.send("Target.getTargetInfo", { targetId });
      context = new BorrowedContext(link, targetInfo);
      context.guest.onlyListens = onlyListens;
      await context.#attach(targetId);
      return context;
    } catch (error) {
      await (context ? context[Symbol.asyncDispose]() : link.close());
      throw signal.aborted ? signal.reason : error;
    } finally {
      signal.removeEventListener("abort", giveUp);
    }
  }

  private constructor(link: Link, { targetId, browserContextId = "" }: Protocol.Target.TargetInfo) {
    const guest = new Guest();
    super(link.connection, browserContextId, NO_PROXY, contextGuard(NO_GUARD), guest);
    this.guest = guest;
    this.#targetId = targetId;
    this.#link = link;
    const { page } = this;
    this.listener = listenForInput(page);
    const { onTab } = page;
    page.onTab = (tab) => {
      onTab?.(tab);
      followRestoredDocuments(tab, page.journal);
    };
  }

  /** Of the tab that was asked for. */
  get tabId(): string | undefined {
    return this.page.tabs.find((tab) => this.page.targetOf(tab) === this.#targetId)?.id;
  }

  keepDrawn(): Promise<AsyncDisposable> {
    return keepDrawn(this.page, (targetId) => this.#sessionOf(targetId));
  }

  async #attach(targetId: string): Promise<void> {
    const { connection, page } = this;
    page.adopt(targetId, await this.#sessionOf(targetId));
    const { tab } = page;
    whenDetached(tab.session, () => this.forget(targetId));
    connection.on("Target.attachedToTarget", (attached) => this.#offer(attached));
    const filter = [{ type: "page" }, { type: "shared_worker" }];
    const [{ id, url, urlFragment = "", unreachableUrl }] = await Promise.all([
      readFrameTree(tab),
      page.firstTab.promise,
    ]);
    Object.assign(tab, { id, url: unreachableUrl ?? url + urlFragment });
    const [{ readyState }] = await Promise.all([
      (await topFrame(visitTo(page))).call("standing"),
      connection.send("Target.setAutoAttach", {
        autoAttach: true,
        waitForDebuggerOnStart: true,
        flatten: true,
        filter,
      }),
    ]);
    if (readyState !== "loading") tab.parsedAt ??= Date.now();
    if (readyState === "complete" && !tab.loadedAt) Object.assign(tab, { arrivedAt: 0, loadedAt: Date.now() });
  }

  async #sessionOf(targetId: string): Promise<Session> {
    this.#named.add(targetId);
    const { sessionId } = await this.connection
      .send("Target.attachToTarget", { targetId, flatten: true })
      .finally(() => this.#named.delete(targetId));
    const session = this.connection.session(sessionId);
    if (!session) throw new ApiError("page_crashed", "The tab has closed.");
    return session;
  }

  #offer({ sessionId, targetInfo, waitingForDebugger }: Protocol.Target.AttachedToTargetEvent): void {
    const { connection, page } = this;
    const { targetId, type, url, openerId, browserContextId } = targetInfo;
    const session = connection.session(sessionId);
    if (!session || this.#leaving || ((this.#side || this.#named.has(targetId)) && !waitingForDebugger)) return;
    const isOfSite = browserContextId === this.id && URL.parse(url)?.origin === URL.parse(page.tab.url)?.origin;
    const isPopup = waitingForDebugger && page.tabs.some((tab) => page.targetOf(tab) === openerId);
    if (type === "shared_worker" && isOfSite) page.tab.followWorker?.(session);
    else if (isPopup && page.adopt(targetId, session)) whenDetached(session, () => this.forget(targetId));
    else {
      if (waitingForDebugger) inBackground(session.send("Runtime.runIfWaitingForDebugger"));
      inBackground(connection.send("Target.detachFromTarget", { sessionId }));
    }
  }

  /** The one tab that we open ourselves, and close again. */
  override async withSidePage<T>(use: (side: Page) => Promise<T>): Promise<T> {
    const { connection } = this;
    const side = new Page(connection, OURS, this.page);
    // The browser's default context has no id.
    const browserContextId = (await connection.send("Target.getBrowserContexts")).browserContextIds.find(
      (id) => id === this.id,
    );
    const { targetId } = await connection.send("Target.createTarget", {
      url: "about:blank",
      browserContextId,
      background: true,
    });
    this.#side = side;
    try {
      side.adopt(targetId, await this.#sessionOf(targetId));
      await side.firstTab.promise;
      return await use(side);
    } finally {
      this.#side = undefined;
      await unlessGone(connection.send("Target.closeTarget", { targetId }));
    }
  }

  /** Takes our scripts out of one tab, and follows it no longer. */
  async release(tab: Tab): Promise<void> {
    this.forget(this.page.targetOf(tab));
    await leave(tab);
    await unlessGone(detach(tab.session));
  }

  /** Leaves the browser as it was. */
  override [Symbol.asyncDispose](): Promise<void> {
    this.#leaving ??= Promise.all(this.page.tabs.map(leave)).then(() => {
      this.break("Afterimage has detached from the page.");
      return this.#link.close();
    });
    return this.#leaving;
  }
}

/** A page that does not answer keeps the scripts until its next document. They do nothing by themselves. */
function leave({ session, frames }: Tab): Promise<unknown> {
  // This ends the scripts for new documents, so that none gets them after the cleanup.
  const commands = [session.send("Page.disable"), ...frames.values().map((frame) => frame.call("leavePage"))];
  return within(LEAVES_WITHIN_MS, Promise.allSettled(commands));
}
