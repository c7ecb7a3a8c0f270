import { agent, guestHooks, hooks, listener } from "#injected";
import type { Input } from "../../contract/evidence.ts";
import type { Heard } from "../../injected/guest/input.ts";
import { AGENT, INPUT, SIGHTING, WORLD } from "../../injected/names.ts";
import { type Keyboard, keyboardOver, whenDetached } from "../cdp/puppeteer.ts";
import type { Protocol, Session } from "../cdp/session.ts";
import { type Frame, frameOf } from "./frame.ts";
import type { Journal } from "./journal.ts";
import type { Owner } from "./owner.ts";

export interface Tab {
  /** Also the id of its top frame. */
  id: string;
  /** From 1, in the order of opening. No number is given twice. */
  number: number;
  openedBy?: Input;
  session: Session;
  owner: Owner;
  /** Names a native dialog that waits for its owner's answer. Until then the page answers nothing. */
  openDialog?: string;
  keyboard: Keyboard;
  frames: Map<string, Frame>;
  /** Each child frame's parent. */
  parents: Map<string, string>;
  /** The scripts that run in each new document, by name. */
  scripts: Map<string, Promise<{ identifier: string }>>;
  url: string;
  /** Of the request for its document, if that was seen. */
  method?: string;
  status?: number;
  /** Chromium's reason, while the tab shows its error page. */
  error?: string;
  /** When the current document arrived, and when it fired its events. */
  arrivedAt: number;
  parsedAt?: number;
  loadedAt?: number;
  /** Until then another document is on its way, and Chromium holds back every command meant for the page. */
  navigatingUntil: number;
  /** Where the mouse was last moved to, and whether that was a hover step. */
  pointer?: { x: number; y: number; hovers?: boolean };
  onClosed?(): void;
  onInput?(heard: Heard, frameId?: string): void;
  /** Takes in a worker that Chromium holds paused. */
  followWorker?(worker: Session, type?: string): void;
}

/** A page may ask for a navigation that never starts, such as to `mailto:`. */
const NAVIGATION_STARTS_WITHIN_MS = 500;

export const isNavigating = (tab: Tab): boolean => tab.navigatingUntil > Date.now();

/** A form's write is held, and with it the navigation. The page answers nothing until that is released. */
export const waitsForRelease = ({ held }: Journal): boolean => held.values().some(({ topLevel }) => topLevel);

/** The page answers nothing until its dialog has been answered, or its next document has come. */
export const isHeldUp = (tab: Tab): boolean => tab.openDialog !== undefined || isNavigating(tab);

export function expectNavigation(tab: Tab): void {
  tab.navigatingUntil = Math.max(tab.navigatingUntil, Date.now() + NAVIGATION_STARTS_WITHIN_MS);
}

export function followTab(id: string, session: Session, journal: Journal, owner: Owner, number: number): Tab {
  const tab: Tab = {
    id,
    number,
    session,
    owner,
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
export function instrument({ session, owner }: Tab): Promise<unknown>[] {
  const bind = (name: string) => session.send("Runtime.addBinding", { name, executionContextName: WORLD });
  const run = (source: string, worldName?: string) =>
    session.send("Page.addScriptToEvaluateOnNewDocument", { source, worldName, runImmediately: true });
  const listening = [session.send("Page.enable"), session.send("Runtime.enable"), bind(SIGHTING)];
  const guest = owner.onlyListens ? LISTENER : GUEST_AGENT;
  if (!owner.mayEmulate) return [...listening, bind(INPUT), run(guest, WORLD), run(guestHooks)];
  return [
    ...listening,
    run(agent, WORLD),
    run(hooks),
    session.send("Emulation.setFocusEmulationEnabled", { enabled: true }),
    session.send("Page.setInterceptFileChooserDialog", { enabled: true }),
  ];
}

/** The world outlives a connection, and may still hold the agent of one that broke. */
const GUEST_AGENT = `globalThis.${AGENT}?.leavePage(); ${agent}; ${AGENT}.beGuest()`;

const LISTENER = `globalThis.${AGENT}?.leavePage(); ${listener}`;

/** For a tab that has only been listened to. Its hooks stay, with all that they know of the page's timers. */
export function bringAgent({ session }: Tab): Promise<unknown>[] {
  const source = `if (globalThis.${AGENT}?.stepAside) { ${AGENT}.stepAside(); ${agent}; ${AGENT}.beGuest() }`;
  return [session.send("Page.addScriptToEvaluateOnNewDocument", { source, worldName: WORLD, runImmediately: true })];
}

export function followFrames({ session, frames, parents }: Tab, journal: Journal, isRemote = false): void {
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
  const clear = () => {
    for (const frame of contexts.values()) if (frames.get(frame.id) === frame) frames.delete(frame.id);
    contexts.clear();
  };
  session.on("Runtime.executionContextsCleared", clear);
  // A tab keeps its last frames, so that asking them fails at once.
  if (isRemote) whenDetached(session, clear);
  session.on("Page.frameAttached", ({ frameId, parentFrameId }) => parents.set(frameId, parentFrameId));
  // One that is swapped lives on in another process.
  session.on("Page.frameDetached", ({ frameId, reason }) => reason === "swap" || parents.delete(frameId));
}

/** Learns of the frames that were there before we came. */
export async function readFrameTree(tab: Tab): Promise<Protocol.Page.Frame> {
  const { frameTree } = await tab.session.send("Page.getFrameTree");
  const trees = [frameTree];
  for (const { frame, childFrames = [] } of trees) {
    if (frame.parentId) tab.parents.set(frame.id, frame.parentId);
    trees.push(...childFrames);
  }
  return frameTree.frame;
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
  session.on("Page.frameNavigated", ({ frame, type }) => {
    if (frame.id !== tab.id) return;
    const url = frame.unreachableUrl ?? frame.url + (frame.urlFragment ?? "");
    const request = journal.requests.findLast(
      ({ type, loaderId }) => type === "Document" && loaderId === frame.loaderId,
    );
    // An error status with an empty body gets Chromium's error page, and is still the server's answer.
    const status = frame.unreachableUrl && (request?.status ?? 0) < 400 ? undefined : request?.status;
    const error = frame.unreachableUrl && !status ? (request?.networkError ?? "net::ERR_FAILED") : undefined;
    // A document that comes back from the cache fires no events again.
    const restoredAt = type === "BackForwardCacheRestore" ? Date.now() : undefined;
    update(frame.id, {
      url,
      method: request?.method,
      status,
      error,
      arrivedAt: Date.now(),
      parsedAt: restoredAt,
      loadedAt: restoredAt,
      navigatingUntil: 0,
    });
    journal.add("navigations", { step: journal.step, at: Date.now(), url, status, error });
  });
  session.on("Page.domContentEventFired", () => update(tab.id, { parsedAt: Date.now() }));
  session.on("Page.loadEventFired", () => update(tab.id, { loadedAt: Date.now() }));
}
