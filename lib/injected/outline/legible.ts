// Whether a person could read a line of text, on the screen or after scrolling to it. A page can hide orders for an
// agent in text that nobody else sees.
import type { Appearances } from "../dom/appearance.ts";
import { coverOf, PICTURES, paintOf } from "../dom/cover.ts";
import { area, centre, type Edges, intersect, inViewport, viewport } from "../dom/rect.ts";
import { standsOut } from "../dom/sight.ts";
import { closest, contains, lineage, queryAll, topmostAt } from "../dom/tree.ts";
import { CONTROLS } from "../selectors/actionable.ts";

interface Box {
  element: Element;
  rect: Edges;
}

const POPUPS =
  "dialog, :popover-open, [role$=dialog], [role=menu], [role=listbox], [role=tooltip], [role=alert], [role=status]";
const OPAQUE = 0.9;
const BAND_PX = 256;
const MOST_BANDS = 400;
/** Text in the flow is painted over negative layers, and under all that is positioned. */
const IN_FLOW = -0.5;

/** `positioned` are the elements that are out of the flow or shifted, of which only those can lie over text. */
export function legibility(appearanceOf: Appearances, dialogs: Element[], positioned: Element[]) {
  const covers = lazily(() => inBands(positioned.filter((each) => paintOf(each, appearanceOf) >= OPAQUE)));
  const backdrops = lazily(() =>
    inBands([
      ...queryAll(PICTURES),
      ...positioned.filter((each) => paintOf(each, appearanceOf) > 0.3 || !appearanceOf(each).background),
    ]),
  );

  /** What lies under a dialog, a menu or a banner is back once that has been dealt with, and under a frozen column after scrolling. */
  function isPassing(cover: Element | undefined, element: Element): boolean {
    if (!cover) return false;
    if (lineage(cover).some((at) => appearanceOf(at).style.position === "sticky" && !contains(at, element)))
      return true;
    const layer = [...lineage(cover)].findLast((at) => !contains(at, element));
    const hasWayOut = !!layer && appearanceOf(cover).pinned && !!layer.querySelector(CONTROLS);
    return hasWayOut || dialogs.some((dialog) => !contains(dialog, element)) || !!closest(cover, POPUPS);
  }

  /** A hit test reaches only the screen, so elsewhere the boxes and the order of painting decide. */
  const liesUnderBox = (element: Element, line: Edges): boolean =>
    covers()(line).some(
      ({ element: cover, rect }) =>
        area(intersect(intersect(rect, appearanceOf(cover).ownClip), line)) >= OPAQUE * area(line) &&
        isPaintedOver(cover, element, appearanceOf) &&
        !isPassing(cover, element),
    );

  function isCovered(element: Element, line: Edges): boolean {
    const sight = coverOf(element, line, appearanceOf);
    if (!inViewport(line))
      return sight === "hidden"
        ? !isPassing(topmostAt(innerWidth / 2, innerHeight / 2), element)
        : liesUnderBox(element, line);
    if (sight !== "hidden") return sight === "doubtful" && liesUnderBox(element, line);
    const { x, y } = centre(intersect(line, viewport()));
    return !isPassing(topmostAt(x, y), element);
  }

  const behind = (line: Edges): Element[] =>
    backdrops()(line).flatMap(({ element, rect }) => (area(intersect(rect, line)) > 0 ? element : []));

  return {
    isCovered,
    isLegible: (element: Element, line: Edges): boolean =>
      standsOut(element, line, appearanceOf, inViewport(line) ? undefined : behind) && !isCovered(element, line),
  };
}

function lazily<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

/** Gives the function that finds the boxes at a line's height. */
function inBands(elements: Element[]): (line: Edges) => Box[] {
  const bands = new Map<number, Box[]>();
  for (const element of elements.filter((each) => each.checkVisibility({ visibilityProperty: true }))) {
    const rect = element.getBoundingClientRect();
    const first = Math.floor(rect.top / BAND_PX);
    for (let band = first; band <= rect.bottom / BAND_PX && band < first + MOST_BANDS; band++)
      bands.get(band)?.push({ element, rect }) ?? bands.set(band, [{ element, rect }]);
  }
  return (line) => bands.get(Math.floor(centre(line).y / BAND_PX)) ?? [];
}

/** Only where the two scroll together, so that the one never comes out from under the other. */
function isPaintedOver(cover: Element, element: Element, appearanceOf: Appearances): boolean {
  const apart = (one: Element, other: Element) => [...lineage(one).filter((at) => !contains(at, other))];
  const [coverPath, path] = [apart(cover, element), apart(element, cover)];
  const movesAlone = (at: Element) =>
    /auto|scroll/.test(appearanceOf(at).style.overflow) || /fixed|sticky/.test(appearanceOf(at).style.position);
  if (coverPath.length === 0 || [...coverPath, ...path].some(movesAlone)) return false;
  const [over, under] = [layerOf(coverPath, appearanceOf), layerOf(path, appearanceOf)];
  const comesLater = !!(element.compareDocumentPosition(cover) & Node.DOCUMENT_POSITION_FOLLOWING);
  return over > under || (over === under && comesLater);
}

/** The `z-index` of the outermost stacking context on a path that leads up from an element. */
function layerOf(path: Element[], appearanceOf: Appearances): number {
  const styles = path.map((at) => appearanceOf(at).style);
  const stacked = styles.findLast(
    ({ zIndex, transform, opacity }) => zIndex !== "auto" || transform !== "none" || opacity !== "1",
  );
  if (stacked) return Number(stacked.zIndex) || 0;
  return styles.some(({ position }) => position !== "static") ? 0 : IN_FLOW;
}
