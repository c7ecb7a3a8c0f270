import { changes } from "../changes/changes.ts";
import { isEndless, runningAnimations, targetOf } from "../changes/motion.ts";
import { inViewport } from "../dom/rect.ts";
import { queryAll } from "../dom/tree.ts";
import { sketch } from "../selectors/describe.ts";

const MOST_NAMED = 4;

/** Names what is on screen and does not rest, for a wait that has given up on it. */
export function whatMoves(): string[] {
  const animated = runningAnimations()
    .filter(isEndless)
    .map(
      (each) =>
        [targetOf(each), each instanceof CSSAnimation ? `animation ${each.animationName}` : "animation"] as const,
    );
  const scripted = [...changes.ambient].map((element) => [element, "a script"] as const);
  const playing = queryAll("video, canvas, marquee")
    .filter((each) => !(each instanceof HTMLVideoElement && each.paused))
    .map((element) => [element, undefined] as const);
  const names = [...animated, ...scripted, ...playing].flatMap(([element, cause]) =>
    element?.checkVisibility() && inViewport(element.getBoundingClientRect())
      ? `${sketch(element)}${cause ? ` (${cause.slice(0, 60)})` : ""}`
      : [],
  );
  return [...new Set(names)].slice(0, MOST_NAMED);
}
