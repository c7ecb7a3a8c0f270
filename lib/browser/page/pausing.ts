// Pauses a tab's requests. Chromium keeps one list of patterns, so all who want some go through here.
import { inBackground } from "../cdp/commands.ts";
import type { Protocol } from "../cdp/session.ts";
import type { Tab } from "./tab.ts";

/** `answers` sees responses, and the others requests. Only a request that was paused can be signed in. */
type Purpose = "interception" | "answers" | "sign-in" | "gate";

export interface Pausing {
  patterns: Protocol.Fetch.RequestPattern[];
  /** Must let the request go on, or end it. */
  decide?(paused: Protocol.Fetch.RequestPausedEvent): Promise<unknown>;
}

const pausings = new WeakMap<Tab, Map<Purpose, Pausing>>();

export const isPausing = (tab: Tab, purpose: Purpose): boolean => pausings.get(tab)?.has(purpose) === true;

/** Takes the place of what was asked for that purpose before. */
export function pauseRequests(tab: Tab, purpose: Purpose, pausing: Pausing): Promise<unknown> {
  const all = pausings.get(tab) ?? new Map<Purpose, Pausing>();
  if (all.size === 0)
    tab.session.on("Fetch.requestPaused", (paused) => {
      const isAnswer = (paused.responseStatusCode ?? paused.responseErrorReason) !== undefined;
      const decided = all.get(isAnswer ? "answers" : "interception")?.decide?.(paused);
      inBackground(decided ?? tab.session.send("Fetch.continueRequest", { requestId: paused.requestId }));
    });
  pausings.set(tab, all.set(purpose, pausing));
  const patterns = [...all.values()].flatMap((each) => each.patterns);
  return tab.session.send("Fetch.enable", { patterns, handleAuthRequests: all.has("sign-in") });
}
