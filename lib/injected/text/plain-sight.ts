// Whether text is drawn so plainly that no screenshot is needed to prove it visible. In any doubt it is not.
import { runningAnimations, targetOf } from "../changes/motion.ts";
import { distance, over, type Rgba, rgba } from "../dom/colour.ts";
import { PICTURES } from "../dom/cover.ts";
import { idOf } from "../dom/handles.ts";
import { area, centre, type Edges, intersect, viewport } from "../dom/rect.ts";
import { lineage, rootOf } from "../dom/tree.ts";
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
  const isWhole = style.opacity === "1" && style.mixBlendMode === "normal";
  return isWhole && EFFECTS.every((name) => style[name] === "none") && ONLY_SHIFTED.test(style.transform);
}

/** The element is in front, and behind it lies a plain colour that differs clearly from its ink. */
function standsOutAt(element: Element, x: number, y: number): boolean {
  const stack = rootOf(element).elementsFromPoint(x, y);
  const ground = stack[0] === element && groundOf(stack);
  const ink = rgba(getComputedStyle(element).webkitTextFillColor);
  return !!ground && distance(over(ink, ground), ground) >= CLEAR_CONTRAST;
}

/** The colour that these boxes make, front first, unless something that is no plain fill may show among them. */
function groundOf([front, ...behind]: Element[]): Rgba | undefined {
  if (!front) return canvasColour();
  const { backgroundColor, backgroundImage, backgroundRepeat, backgroundSize } = getComputedStyle(front);
  // An image that is neither repeated nor stretched is the icon beside a message.
  const isIcon =
    backgroundRepeat === "no-repeat" &&
    /^(?:auto|\d\d?px)\b/.test(backgroundSize) &&
    backgroundImage.startsWith("url(");
  if ((backgroundImage !== "none" && !isIcon) || front.matches(PICTURES) || hasLayer(front) || !hasNoEffect(front))
    return undefined;
  const fill = rgba(backgroundColor);
  const under = fill[3] === 1 ? fill : groundOf(behind);
  return under && over(fill, under);
}

const hasLayer = (element: Element): boolean =>
  ["::before", "::after"].some((pseudo) => {
    const { content, position } = getComputedStyle(element, pseudo);
    return content !== "none" && position !== "static";
  });

/** White, unless the page may be dark, or the body's background has spread over the screen. */
function canvasColour(): Rgba | undefined {
  const { backgroundColor, backgroundImage, colorScheme } = getComputedStyle(document.body ?? document.documentElement);
  const mayBeDark = colorScheme.includes("dark") || document.querySelector("meta[name=color-scheme]");
  return mayBeDark || backgroundImage !== "none" || rgba(backgroundColor)[3] > 0 ? undefined : [255, 255, 255, 1];
}
