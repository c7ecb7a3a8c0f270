// The page's own world and ours share no variables, but they share the `visualViewport` object, and its events are
// delivered synchronously. Built-ins are captured here, before a page can overwrite them.
import type { Look } from "../contract/evidence.ts";
import { untilDetached } from "./leaving.ts";

export type LoopEffect = "nothing" | "style" | "content" | "request";

export interface TimerReport {
  /** The time left for each one-shot timer that the load or the action started. */
  timers: number[];
  /** Timers and animation frames that keep scheduling themselves. */
  loops: { ageMs: number; periodMs: number; dueInMs: number; ambient: boolean; isOlder: boolean; did: LoopEffect }[];
  /** The time left for the next timer that is older than the action. */
  olderInMs?: number;
  /** A worker has been started or asked something, and has not answered. */
  awaitsWorker: boolean;
}

export interface EarlyRun {
  /** By `performance.now()`. Timers that were set later are left alone. */
  since: number;
  withinMs: number;
  olderWithinMs: number;
}

/**
 * What set off the code now running: something older than the action, a loop that has run long or is still young,
 * typing, or the rest of the action. It is `unknown` only in a document whose scripts ran before ours.
 */
export type CauseName = "ambient" | "loop" | "young loop" | "typing" | "action" | "unknown";

export interface Questions {
  cause(changed: LoopEffect): CauseName;
  knowsAnswer(): boolean;
  timers(): TimerReport;
  /** False if there is none. */
  runNextTimer(run: EarlyRun): boolean;
  noteCopying(): void;
  gateAction(): void;
  /** The document's scripts ran before ours, so it may have timers that are in no report. */
  joinedLate(): boolean;
  /** The stores that the action has written to. */
  stored(): Look["stored"];
  /** From here on, whatever is already scheduled is ambient. */
  beginAction(): void;
  /** Puts back every built-in that was wrapped, and stops listening. */
  leave(): void;
  /** Tells of every element that a script listens to for clicks. */
  listClickable(): void;
  /** From the first of these to the last, the page is not told of content that is scrolled out of view. */
  beginDescent(): void;
  endDescent(): void;
  letHide(): void;
  /** From here on, a change of the window's size is a capture's doing. */
  expectResizes(): void;
  /** Between these two, a file picker waits to be handed its files. */
  holdPickers(): void;
  releasePickers(): void;
  waitingPicker(): { multiple: boolean } | undefined;
}

export type Notice = "shadowHost" | "clickable" | "animatedCanvas";

// Not `performance`, which a test's fake clock replaces.
const wire = visualViewport;
const { addEventListener, dispatchEvent } = EventTarget.prototype;
const { apply } = Reflect;
const { parse, stringify } = JSON;
const [Message, Pointer, Parcel] = [CustomEvent, FocusEvent, DragEvent];

const send = (event: Event): boolean => apply(dispatchEvent, wire, [event]);
const listen = <E extends Event>(name: string, hear: (event: E) => void): void =>
  apply(addEventListener, wire, [`afterimage:${name}`, hear, { signal: untilDetached }]);

export function answer<Name extends keyof Questions>(name: Name, reply: Questions[Name]): void {
  listen<CustomEvent<string>>(name, ({ detail }) =>
    send(new Message("afterimage:answer", { detail: stringify(apply(reply, undefined, parse(detail))) })),
  );
}

let lastAnswer: string | null = null;
listen<CustomEvent<string | null>>("answer", ({ detail }) => {
  lastAnswer = detail;
});

/** Undefined where the page's scripts are switched off. */
export function ask<Name extends keyof Questions>(
  name: Name,
  ...args: Parameters<Questions[Name]>
): ReturnType<Questions[Name]> | undefined {
  lastAnswer = null;
  send(new Message(`afterimage:${name}`, { detail: stringify(args) }));
  return lastAnswer ? parse(lastAnswer) : undefined;
}

export function tell(notice: Notice, element: Element): void {
  send(new Pointer(`afterimage:${notice}`, { relatedTarget: element }));
}

export function hear(notice: Notice, take: (element: Element) => void): void {
  listen<FocusEvent>(notice, ({ relatedTarget }) => relatedTarget instanceof Element && take(relatedTarget));
}

export function handOver(dataTransfer: DataTransfer): void {
  send(new Parcel("afterimage:files", { dataTransfer }));
}

export function receive(take: (transfer: DataTransfer) => void): void {
  listen<DragEvent>("files", ({ dataTransfer }) => dataTransfer && take(dataTransfer));
}

/** The window's own listeners run in the order of their adding, so those of a page that came before us come first. */
export const isInWindowEvent = (): boolean =>
  /^(?:message|hashchange|popstate)$/.test(window.event?.target === window ? window.event.type : "");
