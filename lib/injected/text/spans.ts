// Parts of the passages of the last look: where they lie, and switching their ink off for the test by pixels.
import type { Box } from "../../contract/values.ts";
import { isEndless } from "../changes/motion.ts";
import { readAppearances } from "../dom/appearance.ts";
import { area, type Edges, enclose, toBox } from "../dom/rect.ts";
import { drawsText, hasPlainInk } from "../dom/sight.ts";
import { addStyles } from "../dom/styles.ts";
import { lineage, rootOf } from "../dom/tree.ts";
import { describer } from "../selectors/describe.ts";
import { type Run, rangesOf } from "./text-runs.ts";

export interface PassageSpan {
  /** The passage's place in this frame's last look. */
  index: number;
  start: number;
  end: number;
}

const HIGHLIGHT = "afterimage-unseen";
let runs: Run[] = [];
let undo: (() => void)[] = [];

export function keepRuns(read: Run[]): void {
  runs = read;
}

export function resolveSpan({ index, start, end }: PassageSpan) {
  const run = runs[index];
  const pieces = run?.pieces.filter((piece) => piece.start < end && piece.end > start) ?? [];
  const live = pieces.every(({ element, node }) => (node ?? element).isConnected);
  const ranges = run && live ? rangesOf(run, start, end) : [];
  const rects: Edges[] = ranges.flatMap((range) => [...range.getClientRects()]).filter((rect) => area(rect) > 0);
  return { pieces, ranges, box: rects.length > 0 ? toBox(rects.reduce(enclose)) : undefined };
}

export function locateSpans(spans: PassageSpan[]): ({ box: Box; selector: string } | undefined)[] {
  const describe = describer();
  return spans.map(resolveSpan).map(({ box, pieces: [first, ...rest] }) => {
    const holder =
      first &&
      lineage(first.element).find((at) => rest.every(({ element }) => lineage(element).some((each) => each === at)));
    return box && holder && { box, selector: describe(holder) };
  });
}

/** Where a span is, if its ink can be switched off; with `scroll`, after bringing it to the middle of the screen. */
export function presentSpan(span: PassageSpan, scroll: boolean): Box | "gone" | "untestable" {
  const { pieces } = resolveSpan(span);
  const appearanceOf = readAppearances();
  const element = pieces[0]?.element;
  if (!element?.isConnected || !drawsText(element, appearanceOf)) return "gone";
  if (!pieces.every((piece) => piece.node && hasPlainInk(piece.element, appearanceOf))) return "untestable";
  if (scroll) {
    const places = [...lineage(element)].map((at) => ({ at, left: at.scrollLeft, top: at.scrollTop }));
    undo.push(() => {
      for (const { at, left, top } of places) at.scrollTo({ left, top, behavior: "instant" });
    });
    element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    const { box } = resolveSpan(span);
    // In a block taller than the screen, its middle is not where the words are.
    if (box && (box.y < 0 || box.y + box.height > innerHeight))
      scrollBy({ top: box.y - innerHeight / 2, behavior: "instant" });
  }
  return resolveSpan(span).box ?? "gone";
}

/** A toast that is fading or sliding out shows no ink now, and was seen all the same. */
export function isSpanLeaving(span: PassageSpan, from: Box): boolean {
  const place = presentSpan(span, false);
  if (typeof place === "string" || place.x !== from.x || place.y !== from.y) return true;
  const holders = lineage(resolveSpan(span).pieces[0]?.element ?? null);
  return holders.some((holder) =>
    holder.getAnimations().some((each) => each.playState === "running" && !isEndless(each)),
  );
}

/** A highlight changes no node, so the page cannot notice. */
export function removeInk(span: PassageSpan): void {
  const { pieces, ranges } = resolveSpan(span);
  const css = `::highlight(${HIGHLIGHT}) { color: transparent; -webkit-text-fill-color: transparent; text-shadow: none }`;
  for (const root of new Set(pieces.map(({ element }) => rootOf(element)))) undo.push(addStyles(css, root));
  CSS.highlights.set(HIGHLIGHT, new Highlight(...ranges));
}

export function restoreSpans(): void {
  CSS.highlights.delete(HIGHLIGHT);
  for (const step of undo.reverse()) step();
  undo = [];
}
