// A desktop Chrome can show a document without loading it: from its back-forward cache, or one that it has prerendered.
// No script of ours has run in such a document, and Chrome reports no navigation for a prerendered one.
import { inBackground, unlessGone } from "../cdp/commands.ts";
import type { Journal } from "../page/journal.ts";
import { expectNavigation, instrument, readFrameTree, type Tab } from "../page/tab.ts";

const JOINS_WITHIN_MS = 10_000;

const isScript = (answer: unknown): answer is { identifier: string } =>
  answer instanceof Object && "identifier" in answer;

export function followRestoredDocuments(tab: Tab, journal: Journal): void {
  const { session } = tab;
  let awaitsDocument = false;

  async function join(): Promise<void> {
    const until = Date.now() + JOINS_WITHIN_MS;
    tab.navigatingUntil = until;
    const answers = await Promise.all([readFrameTree(tab), ...instrument(tab)]);
    // The scripts have run, and those for the documents to come are there already.
    const scripts = answers.filter(isScript);
    await Promise.all(scripts.map((script) => session.send("Page.removeScriptToEvaluateOnNewDocument", script)));
    if (tab.navigatingUntil === until) tab.navigatingUntil = 0;
    journal.wake();
  }

  /** A prerendered document comes in a top frame of its own. */
  async function joinIfPrerendered(): Promise<void> {
    const { id, url: address, urlFragment = "" } = await readFrameTree(tab);
    if (id === tab.id) return;
    awaitsDocument = false;
    const [at, url] = [Date.now(), address + urlFragment];
    Object.assign(tab, { id, url, status: undefined, error: undefined, arrivedAt: at, parsedAt: at, loadedAt: at });
    journal.add("navigations", { step: journal.step, at, url });
    await join();
  }

  session.on("Page.frameStartedNavigating", ({ frameId, navigationType }) => {
    awaitsDocument ||= frameId === tab.id && !/sameDocument/i.test(navigationType);
  });
  // For these documents, loading stops before they arrive.
  session.on("Page.frameStoppedLoading", ({ frameId }) => {
    if (frameId === tab.id && awaitsDocument) expectNavigation(tab);
  });
  session.on("Runtime.executionContextsCleared", () => {
    if (awaitsDocument) inBackground(unlessGone(joinIfPrerendered()));
  });
  session.on("Page.frameNavigated", ({ frame, type }) => {
    if (frame.id !== tab.id) return;
    awaitsDocument = false;
    if (type === "BackForwardCacheRestore") inBackground(unlessGone(join()));
  });
}
