// What moves on the page, and where, so that a diff can pass over it.
import type { Box } from "../../contract/values.ts";
import { ask, hear } from "../channel.ts";
import { area, centre, type Edges, enclose, inViewport, shareOfViewport, toBox } from "../dom/rect.ts";
import { allRoots, lineage, queryAll, type Root } from "../dom/tree.ts";
import { changes } from "./changes.ts";

export const isEndless = (animation: Animation): boolean =>
  !Number.isFinite(animation.effect?.getComputedTiming().endTime);
export const targetOf = (animation: Animation): Element | null =>
  (animation.effect as KeyframeEffect | null)?.target ?? null;

export function runningAnimations(roots: Root[] = allRoots()): Animation[] {
  const all = roots.flatMap((root) => root.getAnimations());
  return all.filter(
    ({ playState, timeline, playbackRate }) =>
      playState === "running" && timeline instanceof DocumentTimeline && playbackRate !== 0,
  );
}

let earlierAnimations: Set<Animation> | undefined;

export function noteEarlierMotion(): void {
  earlierAnimations = new Set(runningAnimations());
}

export function isAmbientAnimation(animation: Animation): boolean {
  const target = targetOf(animation);
  return (
    earlierAnimations?.has(animation) === true ||
    (!!target && changes.ambient.has(target) && !changes.touched.has(target))
  );
}

/** The animations that an action has to be waited out for. */
export const finiteAnimations = (roots: Root[]): Animation[] =>
  runningAnimations(roots).filter(
    (each) => !isEndless(each) && !isAmbientAnimation(each) && targetOf(each)?.checkVisibility(),
  );

/** Anything longer may be a countdown. */
const LONGEST_SKIPPED_MS = 600;

/**
 * Takes animations to their last moment, if all are short and go straight from one state to another. Whatever those
 * show can be seen at one end or the other, which is not so for a toast that comes and goes in its keyframes.
 */
export function skipShortAnimations(look: () => void): void {
  const animations = finiteAnimations(allRoots());
  const endOf = ({ effect }: Animation) => Number(effect?.getComputedTiming().endTime);
  const isShort = (animation: Animation) => {
    const effect = animation.effect as KeyframeEffect;
    const isStraight = effect.getTiming().iterations === 1 && effect.getKeyframes().length <= 2;
    return isStraight && animation.playbackRate === 1 && endOf(animation) <= LONGEST_SKIPPED_MS;
  };
  if (!animations.every(isShort)) return;
  look();
  for (const animation of animations) animation.currentTime = endOf(animation) - 1;
  look();
}

const animatedCanvases = new WeakSet<Element>();

export const followMotion = (): void => hear("animatedCanvas", (canvas) => animatedCanvases.add(canvas));

/** One in a shadow root is told of as its host. */
const isAnimatedCanvas = (canvas: Element): boolean => lineage(canvas).some((at) => animatedCanvases.has(at));

type Measure = (element: Element) => Edges;

export function ambientBoxes(): Box[] {
  const roots = allRoots();
  const animated = runningAnimations(roots).filter(
    (each) => isAmbientAnimation(each) || (!earlierAnimations && isEndless(each)),
  );
  const drawing = ask("timers")?.loops.some(({ ambient, periodMs }) => (ambient || !changes.acting) && periodMs <= 250);
  const media = queryAll(
    `video, marquee, img[src*=".gif" i], img[src^="data:image/gif"], svg:has(animate, animateTransform)`,
    roots,
  );
  if (drawing) media.push(...queryAll("canvas", roots).filter(isAnimatedCanvas));
  const playing = media.filter((element) => !(element instanceof HTMLVideoElement && element.paused));
  const unmoved = [...changes.ambient, ...playing].map((element): [Element, Measure] => [element, inkOf]);
  const measures = new Map([...unmoved, ...animated.flatMap(sweptBy)]);
  // A backdrop that moves behind everything would hide every real change.
  const places = [...measures]
    .filter(([element]) => element.isConnected && !changes.touched.has(element))
    .slice(0, 200)
    .map(([element, measure]) => measure(element))
    .filter((edges) => inViewport(edges) && shareOfViewport(edges) < 0.6);
  return places.map(({ left, top, right, bottom }) =>
    toBox({ left: left - 3, top: top - 3, right: right + 3, bottom: bottom + 3 }),
  );
}

/** What slides moves within its parent, what spins fills a circle, and anything else stays where it is. */
function sweptBy(animation: Animation): [Element, Measure][] {
  const effect = animation.effect as KeyframeEffect;
  if (!effect.target) return [];
  const frames = JSON.stringify(effect.getKeyframes());
  const parent = effect.target.parentElement;
  if (/translate|"left"|"top"|margin/.test(frames) && parent && !parent.matches("html, body")) return [[parent, inkOf]];
  return [[effect.target, frames.includes("rotate") && !effect.pseudoElement ? circleOf : inkOf]];
}

/** A frame is compared some time after it was painted, so the angle of the moment says nothing. */
function circleOf(element: Element): Edges {
  const box = element.getBoundingClientRect();
  const { x, y } = centre(box);
  const size = element instanceof HTMLElement ? [element.offsetWidth, element.offsetHeight] : [box.width, box.height];
  const radius = Math.hypot(...size) / 2;
  return enclose(box, { left: x - radius, top: y - radius, right: x + radius, bottom: y + radius });
}

/** An inline clock's box changes with its digits, and pushes the rest of its line about. */
function inkOf(element: Element): Edges {
  const { left, top, right, bottom, height } = element.getBoundingClientRect();
  const own = { left, top, right, bottom };
  return getComputedStyle(element).display === "inline" && area(own) > 0
    ? enclose(own, { ...own, right: right + height })
    : own;
}

/** Ends the transitions that the pointer's arrival began, so that they are not taken for the click's result. */
export function finishTransitions(): void {
  for (const animation of runningAnimations()) if (animation instanceof CSSTransition) animation.finish();
}
