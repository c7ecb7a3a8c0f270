// Pauses a tab's requests. Chromium keeps one list of patterns, so those who want some go through here.
import { inBackground } from "../cdp/commands.ts";
import type { Protocol } from "../cdp/session.ts";
import type { Tab } from "./tab.ts";

type Stage = Protocol.Fetch.RequestStage;

export interface Pausing {
  patterns: Omit<Protocol.Fetch.RequestPattern, "requestStage">[];
  /** Must let the request go on, or end it. */
  decide(paused: Protocol.Fetch.RequestPausedEvent): Promise<unknown>;
}

const pausings = new WeakMap<Tab, Map<Stage, Pausing>>();

export const isPausing = (tab: Tab, stage: Stage): boolean => pausings.get(tab)?.has(stage) === true;

/** Takes the place of what was asked for that stage before. */
export function pauseRequests(tab: Tab, stage: Stage, pausing: Pausing): Promise<unknown> {
  const stages = pausings.get(tab) ?? new Map<Stage, Pausing>();
  if (stages.size === 0)
    tab.session.on("Fetch.requestPaused", (paused) => {
      const isAnswer = (paused.responseStatusCode ?? paused.responseErrorReason) !== undefined;
      const decided = stages.get(isAnswer ? "Response" : "Request")?.decide(paused);
      inBackground(decided ?? tab.session.send("Fetch.continueRequest", { requestId: paused.requestId }));
    });
  pausings.set(tab, stages.set(stage, pausing));
  const patterns = [...stages].flatMap(([requestStage, each]) =>
    each.patterns.map((one) => ({ ...one, requestStage })),
  );
  return tab.session.send("Fetch.enable", { patterns });
}
