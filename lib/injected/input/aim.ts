// Finds the point at which to click an element.
import type { Point } from "../../contract/browsing/pointer.ts";
import type { Box } from "../../contract/values.ts";
import { isEndless, runningAnimations } from "../changes/motion.ts";
import { readAppearances } from "../dom/appearance.ts";
import { faceOf } from "../dom/drawn-widgets.ts";
import { elementOf, idOf } from "../dom/handles.ts";
import { hoverTrigger } from "../dom/hover.ts";
import { area, boxOf, drawnRect, type Edges, intersect } from "../dom/rect.ts";
import { isDisabled, nameOf, standIns, TICKABLE } from "../dom/roles.ts";
import { screenEdges } from "../dom/scrolling.ts";
import { isLaidOut, isShown } from "../dom/sight.ts";
import { closest, contains, lineage, parentOf, squeeze, topmostAt } from "../dom/tree.ts";
import { describer, sketch } from "../selectors/describe.ts";
import { isFoundByStaleRef, latest } from "../selectors/find.ts";
import { controlOf, OPENS_LIST } from "./controls.ts";
import { isOwnPart, labelOfBranch, pointsOnShape } from "./own-surface.ts";

export type Aim =
  | { x: number; y: number; box: Box; isUnseen?: boolean }
  | { obstacle: string /** The element whose hovering brings it out. */; trigger?: number };

const FAINTEST_OPACITY = 0.1;
const CONTROL = "button, a[href], label, summary, [role=button], [role=link]";
const MOVES = /"(?:transform|translate|scale|left|top|right|bottom|margin\w*)"/;
const SPOTS = [
  [0.5, 0.5],
  [0.2, 0.5],
  [0.8, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
  [0.02, 0.5],
  [0.98, 0.5],
] as const;

/** A field may lie under its own placeholder or drawn box, so for one only a larger cover is an obstacle. */
export type Purpose = "point" | "click" | "field";

/** For a field, a label or a wrapper stands for its control, unless that is nowhere to be seen. */
export function aimedAt(id: number, purpose: Purpose): Element {
  const element = latest(elementOf(id));
  const control = purpose === "field" ? controlOf(element) : element;
  return [control, ...standIns(control)].some(isLaidOut) ? control : element;
}

/** `offset` counts from the element's top left corner. */
export function aim(id: number, purpose: Purpose, offset?: Point): Aim {
  const found = aimAsItIs(id, purpose, offset);
  const trigger = "obstacle" in found ? hoverTrigger(aimedAt(id, purpose), readAppearances()) : undefined;
  return "obstacle" in found && trigger && !trigger.matches(":hover") ? { ...found, trigger: idOf(trigger) } : found;
}

function aimAsItIs(id: number, purpose: Purpose, offset?: Point): Aim {
  const element = aimedAt(id, purpose);
  if (!element.isConnected || isFoundByStaleRef(elementOf(id))) return { obstacle: "was removed from the page" };
  if (purpose !== "point" && isDisabled(closest(element, "button") ?? element)) return { obstacle: "is disabled" };
  const boxless = getComputedStyle(element).display === "contents";
  const surfaces = [...(boxless ? element.children : [element]), ...standIns(element)].filter(isLaidOut);
  if (isMoving(element)) return { obstacle: "is still moving" };
  if (offset && surfaces.length > 0) return pointWithin(faceOf(element) ?? element, element, purpose, offset);
  let obstacle = "is not visible";
  for (const block of [undefined, "center", "end", "start"] as const)
    for (const surface of surfaces) {
      if (block) surface.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
      const found = pointOn(surface, element, purpose);
      if ("x" in found) return { ...found, isUnseen: surfaces.every(isUnseen) };
      obstacle = found.obstacle;
    }
  return { obstacle };
}

/** A transparent control is still found by a person where it has been laid over something that they can see. */
function isUnseen(surface: Element): boolean {
  const appearanceOf = readAppearances();
  const parent = parentOf(surface);
  if (appearanceOf(surface).opacity >= FAINTEST_OPACITY) return false;
  if (!parent || appearanceOf(parent).opacity < FAINTEST_OPACITY) return true;
  const rect = surface.getBoundingClientRect();
  const isUnder = (other: Element) => area(intersect(rect, other.getBoundingClientRect())) > area(rect) / 4;
  const fillsHolder =
    appearanceOf(surface).style.position === "absolute" && area(rect) > area(parent.getBoundingClientRect()) / 2;
  const hasFace = [...parent.children].some((other) => isShown(other, appearanceOf) && isUnder(other));
  return !(surface.matches("input:not([type=submit], [type=button]), select") || fillsHolder || hasFace);
}

function pointWithin(surface: Element, element: Element, purpose: Purpose, offset: Point): Aim {
  const { width, height } = surface.getBoundingClientRect();
  if (offset.x < 0 || offset.y < 0 || offset.x > width || offset.y > height)
    return {
      obstacle: `is ${Math.round(width)} by ${Math.round(height)} px, and has no point ${offset.x}, ${offset.y}`,
    };
  const place = () => {
    const box = boxOf(surface);
    // The far edges themselves belong to the neighbours.
    return { x: box.x + Math.min(offset.x, width - 0.5), y: box.y + Math.min(offset.y, height - 0.5), box };
  };
  const isReached = () => {
    const hit = topmostAt(place().x, place().y);
    return !!hit && counts(hit, element, purpose);
  };
  if (isReached()) return place();
  surface.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  // The element may be larger than the pane that shows it.
  for (const pane of lineage(surface).drop(1)) {
    if (isReached()) return place();
    const port = pane === document.documentElement ? screenEdges() : pane.getBoundingClientRect();
    const [left, top] = [place().x - (port.left + port.right) / 2, place().y - (port.top + port.bottom) / 2];
    (pane === document.documentElement ? window : pane).scrollBy({ left, top, behavior: "instant" });
  }
  if (isReached()) return place();
  const cover = topmostAt(place().x, place().y);
  return { obstacle: `${cover ? coveredBy(cover) : "is outside the screen"} at ${offset.x}, ${offset.y}` };
}

/** The element at a point of the screen, unless the point lies outside it. */
export function elementAt({ x, y }: Point): number | undefined {
  const { left, top, right, bottom } = screenEdges();
  if (x < 0 || y < 0 || x >= right - left || y >= bottom - top) return undefined;
  return idOf(topmostAt(left + x, top + y) ?? document.documentElement);
}

export function pointOn(surface: Element, element: Element, purpose: Purpose = "point"): Aim {
  const drawn =
    area(drawnRect(surface)) > 0 ? surface : ([...surface.querySelectorAll("*")].find(isLaidOut) ?? surface);
  const lines: Edges[] = [...labelOfBranch(drawn), ...drawn.getClientRects()]
    .map((rect) => intersect(rect, screenEdges()))
    .filter((part) => area(part) > 0);
  let cover: Element | undefined;
  let onInnerControl: Aim | undefined;
  const spots = lines
    .slice(0, 3)
    .flatMap(({ left, top, right, bottom }) =>
      SPOTS.map(([across, down]) => ({ x: left + (right - left) * across, y: top + (bottom - top) * down })),
    );
  for (const points of [spots, pointsOnShape(drawn)])
    for (const { x, y } of points) {
      const hit = topmostAt(x, y);
      if (!hit || !counts(hit, element, purpose)) cover ??= hit;
      else if (isOwnPart(hit, element)) return { x, y, box: boxOf(drawn) };
      else onInnerControl ??= { x, y, box: boxOf(drawn) };
    }
  if (onInnerControl && labelOfBranch(drawn).length === 0) return onInnerControl;
  if (!cover) return { obstacle: "is outside the screen, and scrolling does not bring it in" };
  return {
    obstacle:
      contains(cover, element) && !cover.matches("dialog")
        ? "does not take clicks: it is clipped, inert or has pointer-events: none"
        : coveredBy(cover),
  };
}

function coveredBy(cover: Element): string {
  const layer = lineage(cover).find((at) => /fixed|sticky|absolute/.test(getComputedStyle(at).position)) ?? cover;
  const words = squeeze((layer as HTMLElement).innerText).slice(0, 60);
  const named =
    layer === cover || !(cover.id || cover.classList.length) ? sketch(layer) : `${sketch(cover)} in ${sketch(layer)}`;
  const hint = /cookie|consent/i.test(`${named} ${words}`) ? "; try blockBanners" : "";
  return `is covered by ${named}${words ? ` ("${words}")` : ""}${hint}`;
}

export const counts = (hit: Element, element: Element, purpose: Purpose): boolean =>
  reaches(hit, element) ||
  isOnFace(hit, element) ||
  ((purpose === "field" || element.matches(`input:is(${OPENS_LIST})`)) && isDressing(hit, element));

/** A button there, such as the cross of a tag, is a control of its own. */
function isOnFace(hit: Element, field: Element): boolean {
  const [face, control] = [faceOf(field), closest(hit, CONTROL)];
  return !!face && contains(face, hit) && (!control || contains(control, face));
}

/** A click on `hit` counts as a click on `element`: on a child, on its label, or on the button whose words it is. */
function reaches(hit: Element, element: Element): boolean {
  const label = closest(hit, "label") as HTMLLabelElement | undefined;
  if (contains(element, hit) || (label?.control === element && !closest(hit, "a[href]"))) return true;
  const control = closest(element, CONTROL);
  // Slotted text has no element of its own, and is hit as the shadow root's host.
  const slotted = hit.shadowRoot !== null && contains(hit, element) && element.querySelector("slot") !== null;
  return slotted || (control !== undefined && closest(hit, CONTROL) === control);
}

function isDressing(hit: Element, field: Element): boolean {
  const wrappers = [...lineage(field).drop(1).take(2)].filter((at) => !at.matches("html, body"));
  const small = hit.getBoundingClientRect().height <= Math.max(64, field.getBoundingClientRect().height * 1.5);
  const labelled = (closest(hit, "label") as HTMLLabelElement | undefined)?.control ?? field;
  return (
    small &&
    (labelled === field || !field.matches(TICKABLE)) &&
    wrappers.some((wrapper) => contains(wrapper, hit)) &&
    !closest(field, "[inert]") &&
    !closest(hit, "a[href], button")
  );
}

function isMoving(element: Element): boolean {
  return runningAnimations().some((animation) => {
    const effect = animation.effect as KeyframeEffect;
    const carriesIt = !!effect.target && !effect.pseudoElement && contains(effect.target, element);
    return carriesIt && !isEndless(animation) && MOVES.test(JSON.stringify(effect.getKeyframes()));
  });
}

/** What lies over a point of a frame's element, if anything does. */
export function coverOfFrame(id: number, x: number, y: number): string | undefined {
  const hit = topmostAt(x, y);
  return hit === elementOf(id) ? undefined : hit ? coveredBy(hit) : "is outside the screen";
}

export function placeOfFrame(id: number): { box: Box; scale: number; shown: boolean; selector: string } {
  const frame = elementOf(id);
  const appearanceOf = readAppearances();
  const { x, y, width } = boxOf(frame);
  const { paddingLeft, paddingTop } = appearanceOf(frame).style;
  const scale = width / (frame.offsetWidth || 1) || 1;
  const [left, top] = [
    frame.clientLeft + Number.parseFloat(paddingLeft),
    frame.clientTop + Number.parseFloat(paddingTop),
  ];
  const box = {
    x: x + left * scale,
    y: y + top * scale,
    width: frame.clientWidth * scale,
    height: frame.clientHeight * scale,
  };
  return {
    box,
    scale,
    shown: isShown(frame, appearanceOf) && box.width > 4 && box.height > 4,
    selector: describer()(frame),
  };
}

export function targetFacts(id: number): { selector: string; label: string; box: Box; unfolds: boolean } {
  const given = latest(elementOf(id));
  const element = closest(given, CONTROL) ?? given;
  // A label's own name would include the value of the field inside it.
  const named = (element instanceof HTMLLabelElement && element.control) || element;
  return {
    selector: describer()(element),
    label: (nameOf(named) || squeeze(element.textContent)).slice(0, 80),
    box: boxOf(element),
    unfolds: element.matches("summary, [role=tab], [aria-expanded][aria-controls]:not([aria-haspopup])"),
  };
}
