// The caller's own changes to a page: injected styles and hidden elements.
import { onChange, unobserved } from "../changes/changes.ts";
import { elementOf } from "../dom/handles.ts";
import { forceStyle, keepStyles } from "../dom/styles.ts";
import { allRoots } from "../dom/tree.ts";
import { query } from "../selectors/query.ts";

const isPlainCss = (selector: string): boolean => CSS.supports(`selector(:is(${selector}))`);

/** Applies to this document from now on, also to what it adds later. */
export function clean(css: string, hidden: string[]): void {
  const rules = hidden.filter(isPlainCss).map((selector) => `:is(${selector}) { display: none !important }`);
  let scheduled = false;
  // Again after each change, since a page may replace its adopted sheets, or add a shadow root.
  const apply = () => {
    scheduled = false;
    if (css && window === top) keepStyles(css);
    if (rules.length > 0) for (const root of allRoots()) keepStyles(rules.join("\n"), root);
    hide(hidden.flatMap((selector) => query(selector).elements));
  };
  apply();
  onChange(() => {
    if (!scheduled) requestAnimationFrame(apply);
    scheduled = true;
  });
}

export const hideElements = (ids: number[]): void => hide(ids.map(elementOf));

function hide(elements: Element[]): void {
  const showing = elements.filter((element) => element.checkVisibility());
  unobserved(() => showing.map((element) => forceStyle(element as HTMLElement, { display: "none" })));
}
