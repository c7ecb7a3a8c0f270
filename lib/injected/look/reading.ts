// The walk over the page's text, which is most of a look. A page that has stood still since the last one needs no other.
import { changes } from "../changes/changes.ts";
import { runningAnimations } from "../changes/motion.ts";
import { type Appearances, readAppearances } from "../dom/appearance.ts";
import type { Root } from "../dom/tree.ts";
import { type Run, readRuns } from "../text/text-runs.ts";

interface Reading {
  appearanceOf: Appearances;
  runs: Run[];
  covered: string[];
}

let last: { reading: Reading; state?: string } | undefined;

/** `mayReuse` is only for the look before an action: a rule that a script has rewritten would go unnoticed. */
export function readPage(roots: Root[], mayReuse: boolean): Reading {
  const state = stateOf(roots);
  if (mayReuse && state !== undefined && last?.state === state) return last.reading;
  const appearanceOf = readAppearances();
  const covered: string[] = [];
  const runs = document.documentElement ? readRuns(document.documentElement, appearanceOf, covered) : [];
  last = { reading: { appearanceOf, runs, covered }, state };
  return last.reading;
}

/** Undefined while anything moves. */
function stateOf(roots: Root[]): string | undefined {
  if (runningAnimations(roots).length > 0 || document.fonts.status === "loading") return undefined;
  const media = ["(prefers-color-scheme: dark)", "print"].map((query) => matchMedia(query).matches);
  const styles = roots.map((root) => [
    [...root.styleSheets, ...root.adoptedStyleSheets].map(countRules),
    root.getAnimations().length,
    root.querySelectorAll(":checked, :placeholder-shown").length,
  ]);
  const size = [innerWidth, innerHeight, document.documentElement?.scrollHeight];
  return [changes.signs, scrollX, scrollY, location.hash, size, media, styles].join();
}

/** Another origin's sheet is closed to the page's scripts too. */
function countRules(sheet: CSSStyleSheet): number {
  try {
    return sheet.disabled ? 0 : sheet.cssRules.length;
  } catch {
    return 0;
  }
}
