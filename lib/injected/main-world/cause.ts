import type { CauseName, LoopEffect } from "../channel.ts";
import { AMBIENT_FRAME, GATED_FRAME } from "../names.ts";
import { listenFirst } from "./wrap.ts";

/** What set off the code that is running. It is handed down through timers, requests and messages. */
export interface Cause {
  /** 0 for the load; each action adds one. */
  epoch: number;
  /** The delays of the timers that led here, latest first. One that comes again makes a loop. */
  trail: number[];
  /** Shared by all its turns. */
  loop?: { startedAt: number; did: LoopEffect };
  /** A socket or a worker answered the action. */
  answered?: boolean;
  /** A timer that we ran early led here. */
  early?: boolean;
  /** A field was edited, and nothing has been clicked or answered since. */
  typing?: boolean;
  /** A scroll to this position led here. */
  scrolledTo?: string;
  /** Nothing that we follow led here. */
  unknown?: boolean;
}

/** A loop that has run this long is part of the page, whatever started it. */
const LOOP_TURNS_AMBIENT_MS = 2000;

export const now = performance.now.bind(performance);

let epoch = 0;
let running: Cause | undefined;
let entries = 0;
let inputAt = 0;
let scrollAtClick: string | undefined;

/** When the page was last clicked or typed into. */
export const lastInputAt = (): number => inputAt;

export const currentEpoch = (): number => epoch;

/** In a document whose scripts ran before ours: says what set off the code, given what is known of it. */
let guess: ((known: Cause | undefined) => Cause) | undefined;

export function guessCausesBy(guesser: typeof guess): void {
  guess = guesser;
}

export const currentCause = (): Cause => guess?.(running) ?? running ?? { epoch, trail: [] };

const scrollPosition = (): string => `${scrollX} ${scrollY}`;

export const scrollInHand = (): string | undefined =>
  window.event?.type === "scroll" && window.event.target === document ? scrollPosition() : undefined;

/** A driver scrolls to what it will click, and an animation that this begins is no result of the click. */
const ledUpToClick = ({ scrolledTo }: Cause): boolean => scrolledTo !== undefined && scrolledTo === scrollAtClick;

export function isAmbient(cause: Cause): boolean {
  const { epoch: born, loop } = cause;
  if (born < epoch || (loop?.did === "style" && ledUpToClick(cause))) return true;
  return loop !== undefined && now() - loop.startedAt > LOOP_TURNS_AMBIENT_MS;
}

/** Asked whenever the DOM has changed. */
export function nameCause(changed: LoopEffect): CauseName {
  const cause = currentCause();
  if (cause.loop && cause.loop.did !== "request") cause.loop.did = changed;
  if (changed === "style" && ledUpToClick(cause)) return "ambient";
  if (isAmbient(cause)) return cause.epoch < epoch ? "ambient" : "loop";
  if (cause.typing) return "typing";
  if (cause.loop) return "young loop";
  return cause.unknown ? "unknown" : "action";
}

export function forgetCause(): void {
  running = undefined;
}

export function beginAction(): void {
  epoch++;
  scrollAtClick = undefined;
  running = undefined;
}

const { port1, port2 } = new MessageChannel();
const post = port2.postMessage.bind(port2);
// A cause lasts for two tasks after its own, since frameworks render in a message that they post to themselves.
port1.onmessage = ({ data }: MessageEvent<number>) => {
  if (data === entries) post(-data);
  else if (data === -entries) running = undefined;
};

export function enter(cause: Cause): void {
  running = cause;
  post(++entries);
}

const soon = queueMicrotask.bind(window);
/** Longer than the chain of promises that a timer's callback sets off. */
const MICROTASKS = 50;

/** For a timer. An ambient one's cause ends with its own task, since the next may be the action's, from a source that we do not follow. */
export function enterForOneTask(cause: Cause): void {
  enter(cause);
  if (!isAmbient(cause)) return;
  const entry = entries;
  let left = MICROTASKS;
  soon(function countDown() {
    if (entries !== entry) return;
    if (--left > 0) soon(countDown);
    else running = undefined;
  });
}

const gatedEpochs: Record<number, true> = Object.create(null);

/** The writes of this action must not reach the server unasked, however late they are sent. */
export function gateAction(): void {
  gatedEpochs[epoch] = true;
}

export const isGated = (cause: Cause): boolean => cause.epoch in gatedEpochs;

type Work = () => unknown;
const marked = { [AMBIENT_FRAME]: (work: Work) => work(), [GATED_FRAME]: (work: Work) => work() };

/** Runs ambient or gated work under a known name, which shows in the stacks of its requests and exceptions. */
export function runUnder(cause: Cause, work: Work): unknown {
  const run = isGated(cause) ? () => marked[GATED_FRAME](work) : work;
  return isAmbient(cause) ? marked[AMBIENT_FRAME](run) : run();
}

export function followInput(): void {
  for (const type of ["pointerdown", "pointerup", "click", "keydown", "keyup", "change", "submit"])
    listenFirst(window, type, () => {
      inputAt = now();
      running = undefined;
    });
  listenFirst(window, "pointerdown", () => {
    scrollAtClick = scrollPosition();
  });
  listenFirst(window, "input", (event) => {
    // Enter in a text area may have sent the message, just before this.
    const typing = event instanceof InputEvent && !/^insert(?:LineBreak|Paragraph)$/.test(event.inputType);
    inputAt = now();
    enter({ epoch, trail: [], typing });
  });
  // Some carousels and clocks are driven by an endless animation in place of a timer.
  listenFirst(window, "animationiteration", () => enter({ epoch: -1, trail: [] }));
}
