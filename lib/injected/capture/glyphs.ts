// Finds the characters that no font has, and that are drawn as boxes.
import { allRoots } from "../dom/tree.ts";

/** Less what the shipped fonts are known to cover, and what draws nothing by itself. */
const DOUBTFUL =
  /[^\p{ASCII}\p{Cc}\u00a0-\u024f\u0400-\u045f\u2010-\u2027\u3041-\u3096\u4e00-\u9fa5\uac00-\ud7a3\p{M}\p{Z}\p{Cf}\p{DI}]/gu;
const UNASSIGNED = "\u0378";
const MOST_TRIED = 2000;
const MOST_NAMED = 8;

export function missingGlyphs(): string[] {
  const [tried, missing] = [new Set<string>(), new Set<string>()];
  let pen: OffscreenCanvasRenderingContext2D | null = null;
  const shapeOf = (character: string) => {
    const metrics = pen?.measureText(character);
    return [metrics?.width, metrics?.actualBoundingBoxRight, metrics?.actualBoundingBoxAscent].join();
  };
  for (const root of allRoots()) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode() && tried.size < MOST_TRIED && missing.size < MOST_NAMED) {
      const { data, parentElement: holder } = walker.currentNode as Text;
      const characters = holder?.matches("script, style") ? null : data.match(DOUBTFUL);
      if (!characters || !holder?.checkVisibility({ visibilityProperty: true })) continue;
      const { fontStyle, fontWeight, fontFamily } = getComputedStyle(holder);
      const font = `${fontStyle} ${fontWeight} 100px ${fontFamily}`;
      const untried = [...new Set(characters)].filter((each) => tried.size < tried.add(each + font).size);
      if (untried.length === 0) continue;
      pen ??= new OffscreenCanvas(1, 1).getContext("2d");
      if (!pen) return [];
      pen.font = font;
      const box = shapeOf(UNASSIGNED);
      for (const character of untried) if (shapeOf(character) === box) missing.add(character);
    }
  }
  return [...missing].slice(0, MOST_NAMED);
}
