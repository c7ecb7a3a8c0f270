import { ApiError } from "../../contract/errors.ts";
import type { Input } from "../../contract/evidence.ts";
import { LIMITS } from "../../contract/limits.ts";
import { WORLD } from "../../injected/names.ts";
import { inBackground, unlessGone } from "../cdp/commands.ts";
import { whenDetached } from "../cdp/puppeteer.ts";
import type { Connection, Protocol, Session } from "../cdp/session.ts";
import { type DownloadPlace, followDownloads } from "./downloads/follow.ts";
import { type Journal, openJournal } from "./journal.ts";
import type { Owner } from "./owner.ts";
import { followDialogs, followPageEvents } from "./page-events.ts";
import { DEFAULT_SCREEN, type Screen } from "./screen.ts";
import { keepTypedSecrets } from "./secrets/typed.ts";
import { followFrames, followTab, instrument, readFrameTree, type Tab } from "./tab.ts";
import { followTraffic } from "./traffic.ts";

/** Commands that every tab of a page must have before its first document. They are sent at once, in order. */
export type TabSetup = (tab: Tab) => Promise<unknown>[];

const TAB_OPENS_WITHIN_MS = 2000;
/** Not every input is a gesture to Chromium: a choice in a select is none. */
const FOLLOWS_INPUT_WITHIN_MS = 1000;

/** A tab with its frames and its popups. It knows nothing of who drives it, or for how long. */
export class Page {
  readonly owner: Owner;
  readonly journal: Journal = openJournal();
  readonly secrets = keepTypedSecrets();
  readonly firstTab = Promise.withResolvers<void>();
  screen: Screen = DEFAULT_SCREEN;
  acceptsDialogs = false;
  promptText: string | undefined;
  /** Without one, downloads are followed and their files left alone. */
  downloadPlace?: DownloadPlace;
  /** Whether a new tab is wanted. By default one is, once a step has sent input. */
  keepsPopups: boolean | undefined;
  /** No number is given twice, so a ref of an earlier document names nothing in a later one. */
  nextRef = 1;
  onTab?: (tab: Tab) => void;

  readonly #connection: Connection;
  readonly #tabs: Tab[] = [];
  readonly #targets = new WeakMap<Tab, string>();
  /** Cross-site frames in processes of their own. Each is its tab, with another session. */
  readonly #remoteFrames = new Set<Tab>();
  readonly #setups: Map<string, TabSetup> = new Map();
  readonly #scripts = new Map<string, string>();
  readonly #broken = new AbortController();
  #last: Tab | undefined;
  #announced: { url: string; at: number; input?: Input }[] = [];
  #tabsOpened = 0;

  /** With `like`, it is set up as that page is. */
  constructor(connection: Connection, owner: Owner, like?: Page) {
    // Its own copy, since a page in a window changes hands between calls.
    this.owner = { ...owner };
    this.#connection = connection;
    if (!like) return;
    this.#setups = new Map(like.#setups);
    this.screen = like.screen;
    this.downloadPlace = like.downloadPlace;
    this.acceptsDialogs = like.acceptsDialogs;
  }

  /** The current tab: the last that an action opened or turned to. */
  get tab(): Tab {
    return this.#tabs.at(-1) ?? (this.#last as Tab);
  }

  get tabs(): readonly Tab[] {
    return this.#tabs;
  }

  /** Aborts, with the error to answer with, when the page or the browser is lost. */
  get broken(): AbortSignal {
    return this.#broken.signal;
  }

  get hasRoomForTab(): boolean {
    return this.#tabs.length < LIMITS.tabs;
  }

  get isOpeningTab(): boolean {
    return this.#announced.some(({ at }) => Date.now() - at < TAB_OPENS_WITHIN_MS);
  }

  break(message: string): void {
    this.#broken.abort(new ApiError("page_crashed", message));
    this.journal.wake();
  }

  /** For the tabs that are open, and for those to come in place of any earlier setup of that name. */
  async setUpTabs(name: string, setup: TabSetup): Promise<void> {
    this.#setups.set(name, setup);
    await Promise.all([...this.#tabs.flatMap(setup), ...[...this.#remoteFrames].flatMap(setup).map(unlessGone)]);
  }

  isSetUpFor(name: string): boolean {
    return this.#setups.has(name);
  }

  /** Runs a script beside the agent in each new document, in place of any earlier script of that name. */
  async runInNewDocuments(name: string, source: string): Promise<void> {
    if (this.#scripts.get(name) === source) return;
    this.#scripts.set(name, source);
    await this.setUpTabs(name, ({ session, scripts }) => {
      const earlier = scripts.get(name);
      const added = session.send("Page.addScriptToEvaluateOnNewDocument", { source, worldName: WORLD });
      scripts.set(name, added);
      const removed = earlier?.then((script) => session.send("Page.removeScriptToEvaluateOnNewDocument", script));
      return removed ? [added, removed] : [added];
    });
  }

  /** Takes in a tab that Chromium holds paused. False if it is not wanted. */
  adopt(targetId: string, session: Session): boolean {
    const { journal } = this;
    const announced = this.#announced.shift();
    const unasked = announced !== undefined && !(this.keepsPopups ?? journal.step >= 0);
    if (unasked || !this.hasRoomForTab) {
      if (!this.owner.mayInterrupt) return false;
      journal.warn(
        "tab_closed",
        unasked
          ? "A tab that the page opened by itself was closed."
          : `A tab past the limit of ${LIMITS.tabs} was closed.`,
      );
      // Its opener stays blocked inside window.open until the tab is told to run.
      inBackground(session.send("Runtime.runIfWaitingForDebugger").then(() => this.#close(targetId)));
      return false;
    }
    const tab = followTab(targetId, session, journal, this.owner, ++this.#tabsOpened);
    this.#targets.set(tab, targetId);
    tab.openedBy = announced?.input;
    if (announced?.url.startsWith("http")) tab.navigatingUntil = Number.POSITIVE_INFINITY;
    followDialogs(tab, journal, this);
    followPageEvents(tab, journal);
    this.onTab?.(tab);
    session.on("Page.windowOpen", (event) => this.#announce(event));
    session.on("Page.downloadWillBegin", ({ frameId }) => {
      // A tab that was opened only for a download stays blank, and a browser with windows would close it.
      const isSpare = frameId === targetId && tab.url === "about:blank" && tab.number > 1;
      if (!isSpare) return;
      this.forget(targetId);
      if (this.owner.mayInterrupt) inBackground(this.#close(targetId));
    });
    session.on("Inspector.targetCrashed", () =>
      this.break("The page crashed, most likely because it ran out of memory."),
    );
    const commands = [
      followDownloads(this, tab, this.#connection),
      this.secrets.follow(session),
      ...instrument(tab),
      ...followTraffic(tab, journal, this.#connection, (frame) => this.#followRemoteFrame(tab, frame)),
      ...this.#setUp(tab),
    ];
    const ready = Promise.all([...commands, session.send("Runtime.runIfWaitingForDebugger")]);
    if (this.#last) inBackground(ready);
    else ready.then(() => this.firstTab.resolve(), this.firstTab.reject);
    if (announced && !announced.input) {
      this.#tabs.unshift(tab);
      journal.warn("tab_opened", `The page opened tab ${tab.number} by itself. Steps stay in tab ${this.tab.number}.`);
    } else this.#tabs.push(tab);
    this.#last = this.tab;
    journal.wake();
    return true;
  }

  /** The journal has inputs only while an action is under way, so a tab that opens between calls has none. */
  #announce({ url, userGesture }: Protocol.Page.WindowOpenEvent): void {
    const [at, input] = [Date.now(), this.journal.inputs.at(-1)];
    const isCaused = userGesture || at - (input?.at ?? at) < FOLLOWS_INPUT_WITHIN_MS;
    this.#announced.push({ url, at, input: isCaused ? input : undefined });
  }

  #setUp(tab: Tab): Promise<unknown>[] {
    return [...this.#setups.values()].flatMap((setup) => setup(tab));
  }

  #followRemoteFrame(tab: Tab, session: Session): Promise<unknown>[] {
    const remote: Tab = { ...tab, session, scripts: new Map() };
    this.#remoteFrames.add(remote);
    whenDetached(session, () => this.#remoteFrames.delete(remote));
    followFrames(remote, this.journal, true);
    followPageEvents(tab, this.journal, session);
    session.on("Page.windowOpen", (event) => this.#announce(event));
    return [
      followDownloads(this, remote, this.#connection),
      this.secrets.follow(session),
      ...instrument(remote),
      readFrameTree(remote),
      ...this.#setUp(remote),
    ];
  }

  /** Makes an earlier tab the current one. */
  turnTo(tab: Tab): void {
    const index = this.#tabs.indexOf(tab);
    if (index >= 0) this.#tabs.push(...this.#tabs.splice(index, 1));
  }

  /** A tab's `id` is its top frame's, which is no longer its target's once a prerendered document has taken it over. */
  targetOf(tab: Tab): string {
    return this.#targets.get(tab) ?? tab.id;
  }

  async closeTab(tab: Tab): Promise<void> {
    const targetId = this.targetOf(tab);
    await unlessGone(this.#close(targetId));
    this.forget(targetId);
  }

  /** For a tab that has closed. */
  forget(targetId: string): void {
    const index = this.#tabs.findIndex((tab) => this.targetOf(tab) === targetId);
    if (index < 0) return;
    this.#tabs.splice(index, 1)[0]?.onClosed?.();
    if (this.#tabs.length === 0) this.break("The page closed its own tab.");
    this.journal.wake();
  }

  #close(targetId: string): Promise<unknown> {
    return this.#connection.send("Target.closeTarget", { targetId });
  }
}
