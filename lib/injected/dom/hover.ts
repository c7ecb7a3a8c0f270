// Controls that a style sheet shows only under the pointer, such as the buttons of a row.
import type { Appearances } from "./appearance.ts";
import { isShown } from "./sight.ts";
import { lineage, parentOf, type Root, rootOf } from "./tree.ts";

type Property = "display" | "visibility" | "opacity";

/** While the pointer is in the right place, the elements that match `selector` are not hidden by `property`. */
interface Reveal {
  selector: string;
  property: Property;
  /** The pointer has to be on the element before it. */
  bySibling: boolean;
}

const HIDES: Record<Property, (value: string) => boolean> = {
  display: (value) => value === "none",
  visibility: (value) => value === "hidden" || value === "collapse",
  opacity: (value) => Number.parseFloat(value) < 0.1,
};
const PROPERTIES = Object.keys(HIDES) as Property[];
const HOVER = /(?<!\\):hover\b/g;
const NOT_HOVER = /:not\(:hover\)/g;
const ANYTHING = ":is(*)";

const bySheet = new WeakMap<CSSStyleSheet, { length: number; reveals: Reveal[] }>();

function revealsOfSheet(sheet: CSSStyleSheet): Reveal[] {
  let rules: CSSRuleList;
  try {
    rules = sheet.cssRules;
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    // A sheet of another origin cannot be read. A transparent control in a row is taken to be its doing.
    return [{ selector: ":is(tr, li, [role=row], [role=listitem]) *", property: "opacity", bySibling: false }];
  }
  const known = bySheet.get(sheet);
  if (known?.length === rules.length) return known.reveals;
  const reveals = revealsIn(rules);
  bySheet.set(sheet, { length: rules.length, reveals });
  return reveals;
}

/** A framework's sheet has thousands of rules, so they are read while the new page has nothing else to do. */
export function readSheetsWhenIdle(): void {
  const read = () => [...document.styleSheets].map(revealsOfSheet);
  addEventListener("load", () => requestIdleCallback(read), { once: true });
}

function revealsIn(rules: CSSRuleList, outer = "", found: Reveal[] = []): Reveal[] {
  for (const rule of rules) {
    const { selectorText: own, cssRules: inner } = rule as Partial<CSSStyleRule>;
    if (own === undefined && rule instanceof CSSImportRule && rule.styleSheet)
      found.push(...revealsOfSheet(rule.styleSheet));
    if (own === undefined && rule instanceof CSSMediaRule && !matchMedia(rule.conditionText).matches) continue;
    const selector = own === undefined ? outer : outer ? own.replaceAll("&", `:is(${outer})`) : own;
    if (selector.includes(":hover") && "style" in rule)
      found.push(...revealsOfRule(selector, rule.style as CSSStyleDeclaration));
    if (inner?.length) revealsIn(inner, selector, found);
  }
  return found;
}

function revealsOfRule(selectors: string, style: CSSStyleDeclaration): Reveal[] {
  // Commas inside brackets part no selectors.
  const each = selectors.split(/,(?![^(]*\))/).filter((selector) => selector.search(HOVER) >= 0);
  return PROPERTIES.filter((property) => style[property] !== "").flatMap((property) =>
    each
      .filter((selector) => HIDES[property](style[property]) === selector.search(NOT_HOVER) >= 0)
      .map((selector) => ({
        selector: `:is(${selector.replace(NOT_HOVER, ANYTHING).replace(HOVER, ANYTHING)})`,
        property,
        bySibling: /:hover\)?\s*[+~]/.test(selector),
      })),
  );
}

const byReading = new WeakMap<Appearances, Map<Root, Reveal[]>>();

function revealsFor(element: Element, appearanceOf: Appearances): Reveal[] {
  const known = byReading.get(appearanceOf) ?? new Map<Root, Reveal[]>();
  byReading.set(appearanceOf, known);
  const root = rootOf(element);
  const reveals = known.get(root) ?? [...root.styleSheets, ...root.adoptedStyleSheets].flatMap(revealsOfSheet);
  known.set(root, reveals);
  return reveals;
}

/** The rule that would undo this element's own `property`. */
export const revealOf = (element: Element, property: Property, appearanceOf: Appearances): Reveal | undefined =>
  revealsFor(element, appearanceOf).find((reveal) => reveal.property === property && element.matches(reveal.selector));

/** For an element that is hidden, and that the pointer would bring out: where the pointer has to be. */
export function hoverTrigger(element: Element, appearanceOf: Appearances): Element | undefined {
  let outermost: { at: Element; reveal: Reveal } | undefined;
  let lacksVisibility = HIDES.visibility(appearanceOf(element).style.visibility);
  for (const at of lineage(element)) {
    const { style } = appearanceOf(at);
    for (const property of PROPERTIES) {
      if (!HIDES[property](style[property]) || (property === "visibility" && !lacksVisibility)) continue;
      const reveal = revealOf(at, property, appearanceOf);
      // Visibility is inherited, so the rule may be an ancestor's.
      if (!reveal && property !== "visibility") return undefined;
      if (reveal) outermost = { at, reveal };
      if (reveal && property === "visibility") lacksVisibility = false;
    }
  }
  if (!outermost || lacksVisibility) return undefined;
  const from = outermost.reveal.bySibling ? outermost.at.previousElementSibling : parentOf(outermost.at);
  const hasBox = (at: Element) => at.getBoundingClientRect().height > 1 && at.getBoundingClientRect().width > 1;
  const trigger = lineage(from).find(hasBox);
  return trigger && isShown(trigger, appearanceOf) ? trigger : undefined;
}
