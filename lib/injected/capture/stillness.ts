// Holds the page still for a screenshot, and lets it go again.

import { unobserved } from "../changes/changes.ts";
import { isEndless, runningAnimations } from "../changes/motion.ts";
import { nextFrame } from "../changes/next-frame.ts";
import { ask } from "../channel.ts";
import { addStyles } from "../dom/styles.ts";
import { allRoots, focusedElement, queryAll, rootOf } from "../dom/tree.ts";

const SEEKS_WITHIN_MS = 2000;
const SHOWS_WITHIN_MS = 500;
const FRAMES_TO_DRAIN = 4;

let undo: (() => void)[] = [];
let showsCaret = false;

export const undoOnRelease = (step: () => void): number => undo.push(step);

export const styleUntilRelease = (css: string): number => undoOnRelease(addStyles(css));

export const expectResizes = (): void => ask("expectResizes");

export function release(): void {
  unobserved(() => {
    for (const step of undo.reverse()) step();
  });
  undo = [];
}

/** Hides the caret, and holds endless animations at their start; `finish` also takes finite ones to their end. */
export async function holdStill(finish: boolean): Promise<void> {
  const roots = allRoots();
  hideCaret();
  for (const animation of runningAnimations(roots)) {
    if (isEndless(animation)) hold(animation);
    else if (finish) animation.finish();
  }
  for (const svg of queryAll<SVGSVGElement>("svg:has(animate, animateTransform, animateMotion)", roots)) holdSvg(svg);
  const looping = queryAll<HTMLVideoElement>("video[loop]", roots).filter(({ paused }) => finish && !paused);
  await Promise.all(looping.map(holdVideo));
}

function hold(animation: Animation): void {
  const { currentTime, playbackRate } = animation;
  // Not pause(), after which a CSS animation no longer obeys its style sheet.
  animation.playbackRate = 0;
  animation.currentTime = 0;
  undo.push(() => Object.assign(animation, { playbackRate, currentTime }));
}

function holdSvg(svg: SVGSVGElement): void {
  if (svg.animationsPaused()) return;
  const time = svg.getCurrentTime();
  svg.pauseAnimations();
  // Any fixed moment would do. By this one, whatever plays only once has ended.
  svg.setCurrentTime(3600);
  undo.push(() => {
    svg.setCurrentTime(time);
    svg.unpauseAnimations();
  });
}

async function holdVideo(video: HTMLVideoElement): Promise<void> {
  const { playbackRate } = video;
  video.playbackRate = 0;
  undo.push(() => Object.assign(video, { playbackRate }));
  // A stopped player drops a frame for good if the compositor has yet to draw the one before it.
  for (let frame = 0; frame < FRAMES_TO_DRAIN; frame++) await nextFrame();
  video.currentTime = 0;
  if (!video.seeking) return;
  const after = (delay: number) => scheduler.postTask(() => undefined, { delay });
  const sought = new Promise((resolve) => video.addEventListener("seeked", resolve, { once: true }));
  // The frame reaches the screen by another road than the event, and may come before or after it.
  const shown = new Promise<void>((resolve) => {
    const watch = () => video.requestVideoFrameCallback((_, { mediaTime }) => (mediaTime < 0.02 ? resolve() : watch()));
    watch();
  });
  await Promise.race([sought, after(SEEKS_WITHIN_MS)]);
  await Promise.race([shown, after(SHOWS_WITHIN_MS)]);
  await nextFrame();
}

export function hideCaret(): void {
  const focused = focusedElement();
  if (!focused?.matches(":read-write")) return;
  const show = addStyles(":read-write:is(*, #a#a) { caret-color: transparent !important }", rootOf(focused));
  if (showsCaret) undo.push(show);
}

/** A person may be typing here, so the caret is hidden only for each screenshot. */
export function keepCaret(): void {
  removeEventListener("focusin", hideCaret, true);
  showsCaret = true;
}
