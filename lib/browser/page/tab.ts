import { agent, hooks } from "#injected";
import { SIGHTING, WORLD } from "../../injected/names.ts";
import { type Keyboard, keyboardOver } from "../cdp/puppeteer.ts";
import type { Session } from "../cdp/session.ts";
import { type Frame, frameOf } from "./frame.ts";
import type { Journal } from "./journal.ts";

export interface Tab {
  /** Also the id of its top frame. */
  id: string;
  session: Session;
  keyboard: Keyboard;
  frames: Map<string, Frame>;
  /** Each child frame's parent. */
  parents: Map<string, string>;
  /** The scripts that run in each new document, by name. */
  scripts: Map<string, Promise<{ identifier: string }>>;
  url: string;
  status?: number;
  /** Chromium's reason, while the tab shows its error page. */
  error?: string;
  /** When the current document arrived, and when it fired its events. */
  arrivedAt: number;
  parsedAt?: number;
  loadedAt?: number;
  /** Until then another document is on its way, and Chromium holds back every command meant for the page. */
  navigatingUntil: number;
  /** Where the mouse was last moved to. */
  pointer?: { x: number; y: number };
  onClosed?(): void;
  /** Takes in a worker that Chromium holds paused. */
  followWorker?(worker: Session): void;
}

/** A page may ask for a navigation that never starts, such as to `mailto:`. */
const NAVIGATION_STARTS_WITHIN_MS = 500;

export const isNavigating = (tab: Tab): boolean => tab.navigatingUntil > Date.now();

export function expectNavigation(tab: Tab): void {
  tab.navigatingUntil = Math.max(tab.navigatingUntil, Date.now() + NAVIGATION_STARTS_WITHIN_MS);
}

export function followTab(id: string, session: Session, journal: Journal): Tab {
  const tab: Tab = {
    id,
    session,
    keyboard: keyboardOver(session),
    frames: new Map(),
    parents: new Map(),
    scripts: new Map(),
    url: "about:blank",
    arrivedAt: Date.now(),
    navigatingUntil: 0,
  };
  followFrames(tab, journal);
  followNavigation(tab, journal);
  return tab;
}

/** Sent together and never one by one: a new tab answers nothing until it is told to run. */
export function instrument({ session }: Tab): Promise<unknown>[] {
  return [
    session.send("Page.enable"),
    session.send("Runtime.enable"),
    session.send("Runtime.addBinding", { name: SIGHTING, executionContextName: WORLD }),
    session.send("Page.addScriptToEvaluateOnNewDocument", { source: agent, worldName: WORLD, runImmediately: true }),
    session.send("Page.addScriptToEvaluateOnNewDocument", { source: hooks, runImmediately: true }),
    session.send("Emulation.setFocusEmulationEnabled", { enabled: true }),
    session.send("Page.setInterceptFileChooserDialog", { enabled: true }),
  ];
}

function followFrames({ session, frames, parents }: Tab, journal: Journal): void {
  const contexts = new Map<string, Frame>();
  session.on("Runtime.executionContextCreated", ({ context }) => {
    if (context.name !== WORLD) return;
    const frame = frameOf(session, context);
    contexts.set(context.uniqueId, frame);
    frames.set(frame.id, frame);
    journal.wake();
  });
  session.on("Runtime.executionContextDestroyed", ({ executionContextUniqueId }) => {
    const frame = contexts.get(executionContextUniqueId);
    contexts.delete(executionContextUniqueId);
    if (frame && frames.get(frame.id) === frame) frames.delete(frame.id);
  });
  session.on("Runtime.executionContextsCleared", () => {
    contexts.clear();
    frames.clear();
  });
  session.on("Page.frameAttached", ({ frameId, parentFrameId }) => parents.set(frameId, parentFrameId));
  session.on("Page.frameDetached", ({ frameId }) => parents.delete(frameId));
}

function followNavigation(tab: Tab, journal: Journal): void {
  const { session } = tab;
  const update = (frameId: string, change: Partial<Tab>) => {
    if (frameId !== tab.id) return;
    Object.assign(tab, change);
    journal.wake();
  };
  session.on("Page.frameRequestedNavigation", ({ frameId, disposition }) => {
    if (disposition === "currentTab" && frameId === tab.id) expectNavigation(tab);
  });
  session.on("Page.frameStartedNavigating", ({ frameId, navigationType }) => {
    if (!/sameDocument/i.test(navigationType)) update(frameId, { navigatingUntil: Number.POSITIVE_INFINITY });
  });
  session.on("Page.frameStoppedLoading", ({ frameId }) => update(frameId, { navigatingUntil: 0 }));
  session.on("Page.navigatedWithinDocument", ({ frameId, url }) =>
    update(frameId, { url, ...(Number.isFinite(tab.navigatingUntil) && { navigatingUntil: 0 }) }),
  );
  session.on("Page.frameNavigated", ({ frame }) => {
    if (frame.id !== tab.id) return;
    const url = frame.unreachableUrl ?? frame.url + (frame.urlFragment ?? "");
    const request = journal.requests.findLast(
      ({ type, loaderId }) => type === "Document" && loaderId === frame.loaderId,
    );
    // An error status with an empty body gets Chromium's error page, and is still the server's answer.
    const status = frame.unreachableUrl && (request?.status ?? 0) < 400 ? undefined : request?.status;
    const error = frame.unreachableUrl && !status ? (request?.networkError ?? "net::ERR_FAILED") : undefined;
    update(frame.id, {
      url,
      status,
      error,
      arrivedAt: Date.now(),
      parsedAt: undefined,
      loadedAt: undefined,
      navigatingUntil: 0,
    });
    journal.add("navigations", { step: journal.step, at: Date.now(), url, status, error });
  });
  session.on("Page.domContentEventFired", () => update(tab.id, { parsedAt: Date.now() }));
  session.on("Page.loadEventFired", () => update(tab.id, { loadedAt: Date.now() }));
}
