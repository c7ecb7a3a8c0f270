// Whether text is drawn so plainly that no screenshot is needed to prove it visible. In any doubt it is not.
import { runningAnimations, targetOf } from "../changes/motion.ts";
import { distance, over, rgba } from "../dom/colour.ts";
import { PICTURES } from "../dom/cover.ts";
import { idOf } from "../dom/handles.ts";
import { area, centre, type Edges, intersect, viewport } from "../dom/rect.ts";
import { contains, lineage, rootOf } from "../dom/tree.ts";
import { type PassageSpan, resolveSpan } from "./spans.ts";

/** Points of the document, and the number of the element that must be in front at each. */
export interface Spots {
  id: number;
  points: { x: number; y: number }[];
}

const CLEAR_CONTRAST = 60;
const SMALLEST_PX = 8;
/** Each of these can hide or recolour what is inside it. */
const EFFECTS = ["filter", "maskImage", "clipPath", "rotate", "scale", "backdropFilter"] as const;
const ONLY_SHIFTED = /^(?:none|matrix\(1, 0, 0, 1, .*)$/;

/** A script's hit test misses what ignores the pointer, so the caller must still have the browser test the spots. */
export function plainSpots(span: PassageSpan): Spots | undefined {
  const { pieces, ranges } = resolveSpan(span);
  const element = pieces[0]?.element;
  const [line, ...more] = ranges.flatMap((range) => [...range.getClientRects()]).filter((rect) => area(rect) > 0);
  if (!element || !line || pieces.some((piece) => !piece.node || piece.element !== element)) return undefined;
  if (document.fonts.status !== "loaded" || !(element instanceof HTMLElement)) return undefined;
  const holders = [...lineage(element)];
  const animated = runningAnimations().map(targetOf);
  if (!holders.every((each) => hasNoEffect(each) && !animated.includes(each))) return undefined;
  const points = [line, ...more.slice(-1)].map(pointsAlong);
  const isClear = (along?: Spots["points"]) => along?.every(({ x, y }) => standsOutAt(element, x, y));
  if (!points.every(isClear)) return undefined;
  const inDocument = ({ x, y }: Spots["points"][number]) => ({
    x: Math.round(x + scrollX),
    y: Math.round(y + scrollY),
  });
  return { id: idOf(element), points: points.flatMap((along) => along?.map(inDocument) ?? []) };
}

function pointsAlong(line: Edges): Spots["points"] | undefined {
  const { left, right, top, bottom } = line;
  if (bottom - top < SMALLEST_PX || area(intersect(line, viewport())) < area(line)) return undefined;
  return [0.1, 0.5, 0.9].map((share) => ({ x: left + share * (right - left), y: centre(line).y }));
}

function hasNoEffect(element: Element): boolean {
  const style = getComputedStyle(element);
  const isLaidOver = (pseudo: string) => {
    const { content, position } = getComputedStyle(element, pseudo);
    return content !== "none" && position !== "static";
  };
  return (
    EFFECTS.every((name) => style[name] === "none") &&
    ONLY_SHIFTED.test(style.transform) &&
    style.opacity === "1" &&
    style.mixBlendMode === "normal" &&
    !["::before", "::after"].some(isLaidOver)
  );
}

/** The element is in front, and behind it lies one plain colour that differs clearly from its ink. */
function standsOutAt(element: Element, x: number, y: number): boolean {
  const stack = rootOf(element).elementsFromPoint(x, y);
  if (stack[0] !== element) return false;
  const ink = rgba(getComputedStyle(element).webkitTextFillColor);
  // The body's background fills the screen, wherever its box ends.
  for (const behind of [...stack, document.body ?? element]) {
    const { backgroundColor, backgroundImage } = getComputedStyle(behind);
    const fill = rgba(backgroundColor);
    if (backgroundImage !== "none" || behind.matches(PICTURES) || !contains(behind, element)) return false;
    if (fill[3] > 0) return fill[3] === 1 && distance(over(ink, fill), fill) >= CLEAR_CONTRAST;
  }
  const white = rgba("rgb(255, 255, 255)");
  const mayBeDark = getComputedStyle(document.documentElement).colorScheme.includes("dark");
  return (
    !mayBeDark &&
    !document.querySelector("meta[name=color-scheme]") &&
    distance(over(ink, white), white) >= CLEAR_CONTRAST
  );
}
