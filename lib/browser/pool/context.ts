import { type ContextGuard, contextGuard } from "../../egress/context-guard.ts";
import type { EgressGuard } from "../../egress/guard.ts";
import { type EgressProxy, startProxy } from "../../egress/proxy.ts";
import { unlessGone } from "../cdp/commands.ts";
import { whenDetached } from "../cdp/puppeteer.ts";
import type { Connection, Protocol, Session } from "../cdp/session.ts";
import { OURS, type Owner } from "../page/owner.ts";
import { Page } from "../page/page.ts";
import type { Visit } from "../page/visit.ts";

/** A visit to a page in a context of our own. */
export interface ContextVisit extends Visit {
  context: Context;
  /** A first document has been opened. */
  opened?: boolean;
}

const through = ({ url }: EgressProxy) => ({ proxyServer: url, proxyBypassList: "<-loopback>" });

const contexts = new WeakMap<Connection, Set<Context>>();
export const contextsOf = (connection: Connection): Set<Context> => contexts.get(connection) ?? new Set();

/** A browser context with its own proxy: all that one caller may touch. It is never given to another. */
export class Context implements AsyncDisposable {
  readonly id: string;
  readonly connection: Connection;
  readonly proxy: EgressProxy;
  readonly guard: ContextGuard;
  readonly page: Page;
  /** Whose each tab, frame and worker is that it has ever had. A request may outlive its frame. */
  readonly sources = new Map<string, Page>();
  readonly workers = new Map<Session, { targetId: string; type: string }>();
  onWorker?: (worker: Session) => void;
  /** Runs once nothing can leave any more. */
  onDisposed?: () => void;
  readonly #sides = new Set<Page>();

  static async create(connection: Connection, shared: EgressGuard): Promise<Context> {
    const guard = contextGuard(shared);
    const proxy = await startProxy(guard);
    try {
      const { browserContextId } = await connection.send("Target.createBrowserContext", through(proxy));
      return new Context(connection, browserContextId, proxy, guard, OURS);
    } catch (error) {
      await proxy[Symbol.asyncDispose]();
      throw error;
    }
  }

  protected constructor(connection: Connection, id: string, proxy: EgressProxy, guard: ContextGuard, owner: Owner) {
    this.connection = connection;
    this.id = id;
    this.proxy = proxy;
    this.guard = guard;
    this.page = new Page(connection, owner);
    contexts.set(connection, contextsOf(connection).add(this));
  }

  async openFirstTab(page: Page = this.page, browserContextId = this.id): Promise<void> {
    const { width, height } = page.screen;
    await Promise.all([
      this.connection.send("Target.createTarget", { url: "about:blank", browserContextId, width, height }),
      page.firstTab.promise,
    ]);
  }

  /** Lends a second page, with the same cookies, storage and options, and a journal of its own. */
  async withSidePage<T>(use: (side: Page) => Promise<T>, browserContextId = this.id): Promise<T> {
    const side = new Page(this.connection, OURS, this.page);
    this.#sides.add(side);
    try {
      await this.openFirstTab(side, browserContextId);
      return await use(side);
    } finally {
      this.#sides.delete(side);
      const closing = side.tabs.map(({ id }) => this.connection.send("Target.closeTarget", { targetId: id }));
      await Promise.all(closing.map(unlessGone));
    }
  }

  /** The same with the cookies alone: it has no storage, no worker and no channel in common with the page. */
  async withPageApart<T>(use: (side: Page) => Promise<T>): Promise<T> {
    const { connection } = this;
    const { browserContextId } = await connection.send("Target.createBrowserContext", through(this.proxy));
    const adopt = ({ sessionId, targetInfo }: Protocol.Target.AttachedToTargetEvent) => {
      const session = targetInfo.browserContextId === browserContextId && connection.session(sessionId);
      if (session) this.adopt(targetInfo, session);
    };
    const copyCookies = async (from: string, to: string) => {
      const { cookies } = await connection.send("Storage.getCookies", { browserContextId: from });
      await connection.send("Storage.setCookies", { cookies, browserContextId: to });
    };
    connection.on("Target.attachedToTarget", adopt);
    try {
      await copyCookies(this.id, browserContextId);
      const result = await this.withSidePage(use, browserContextId);
      // The server may have renewed the session, and would take the old cookie for a stolen one.
      await copyCookies(browserContextId, this.id);
      return result;
    } finally {
      connection.off("Target.attachedToTarget", adopt);
      await unlessGone(connection.send("Target.disposeBrowserContext", { browserContextId }));
    }
  }

  /** Hands a new tab to the page that opened it. A shared worker belongs to no tab, and goes to the one in use. */
  adopt(target: Protocol.Target.TargetInfo, session: Session): void {
    const { targetId, openerId, type } = target;
    const owns = ({ tabs }: Page) => (openerId ? tabs.some(({ id }) => id === openerId) : tabs.length === 0);
    const sides = [...this.#sides];
    const page =
      (type === "shared_worker" ? sides.findLast(({ tabs }) => tabs.length > 0) : sides.find(owns)) ?? this.page;
    this.#noteSource(target, session, page);
    if (type === "shared_worker") page.tab.followWorker?.(session);
    else page.adopt(targetId, session);
  }

  /** This listens first, so a worker is set up before it is told to run. */
  #noteSource({ targetId, type }: Protocol.Target.TargetInfo, session: Session, page: Page): void {
    this.sources.set(targetId, page);
    session.on("Page.frameAttached", ({ frameId }) => this.sources.set(frameId, page));
    session.on("Target.attachedToTarget", ({ sessionId, targetInfo }) => {
      const child = this.connection.session(sessionId);
      if (child) this.#noteSource(targetInfo, child, page);
    });
    if (!type.endsWith("worker")) return;
    this.workers.set(session, { targetId, type });
    whenDetached(session, () => this.workers.delete(session));
    this.onWorker?.(session);
  }

  forget(targetId: string): void {
    for (const page of [this.page, ...this.#sides]) page.forget(targetId);
  }

  break(message: string): void {
    for (const page of [this.page, ...this.#sides]) page.break(message);
  }

  /** Ends the page's processes, whatever they are doing. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.break("The call has ended.");
    await this.proxy[Symbol.asyncDispose]();
    await unlessGone(this.connection.send("Target.disposeBrowserContext", { browserContextId: this.id }));
    contextsOf(this.connection).delete(this);
    this.onDisposed?.();
  }
}
