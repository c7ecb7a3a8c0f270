import type { LayoutFault } from "../../contract/diagnosis/layout.ts";
import type { Box } from "../../contract/values.ts";
import { contains } from "../dom/tree.ts";
import { describer } from "../selectors/describe.ts";
import { query } from "../selectors/query.ts";
import { findBrokenImages, findBrokenValues } from "./broken.ts";
import { findCovered, findOverlaps } from "./collisions.ts";
import { findClipped, findOverflow } from "./overflow.ts";
import { excerpt, type Found, survey } from "./survey.ts";

const CHECKS = [findOverflow, findClipped, findOverlaps, findCovered, findBrokenImages, findBrokenValues];
const MOST_OF_A_KIND = 8;

export function boxInDocument(element: Element): Box {
  const { x, y, width, height } = element.getBoundingClientRect();
  return {
    x: Math.round(x + scrollX),
    y: Math.round(y + scrollY),
    width: Math.round(width),
    height: Math.round(height),
  };
}

/** Undefined if the selectors of `within` match nothing. */
export function layoutFaults(within?: string[]): LayoutFault[] | undefined {
  const scopes = within?.flatMap((selector) => query(selector).elements) ?? [document.documentElement];
  if (scopes.length === 0) return undefined;
  if (!document.body) return [];
  const page = survey();
  const isInScope = ({ element }: Found) => scopes.some((scope) => contains(scope, element));
  return described(CHECKS.flatMap((check) => oncePerComponent(check(page).filter(isInScope))));
}

/** Every row of a list has the same fault, and one fix ends it. */
function oncePerComponent(found: Found[]): Found[] {
  const distinct = [...Map.groupBy(found, ({ element }) => element).values()].flatMap(([first]) => first ?? []);
  const shapeOf = ({ element }: Found) =>
    [element.id, ...[element, element.parentElement].map((each) => `${each?.localName}.${each?.classList}`)].join();
  return [...Map.groupBy(distinct, shapeOf).values()].slice(0, MOST_OF_A_KIND).flatMap(([first, ...others]) => {
    const more = others.length > 0 ? ` The same goes for ${others.length} more like it.` : "";
    return first ? { ...first, detail: first.detail + more } : [];
  });
}

function described(found: Found[]): LayoutFault[] {
  const describe = describer();
  return found.map(({ kind, element, detail, text }) => ({
    kind,
    selector: describe(element),
    text: (text ?? excerpt((element as HTMLElement).innerText)) || undefined,
    detail,
    box: boxInDocument(element),
  }));
}

interface Axe {
  run(
    options: object,
  ): Promise<{ violations: { id: string; help: string; nodes: { impact?: string; element?: Element }[] }[] }>;
}

/** axe-core must have been loaded into this world. */
export async function accessibilityFaults(): Promise<LayoutFault[]> {
  const axe: Axe = Reflect.get(globalThis, "axe");
  const { violations } = await axe.run({
    elementRef: true,
    iframes: false,
    preload: false,
    resultTypes: ["violations"],
  });
  return described(
    violations.flatMap(({ id, help, nodes }) => {
      const serious = nodes.filter(({ impact }) => impact === "serious" || impact === "critical");
      const detail = `${help} (${id}).`;
      return oncePerComponent(
        serious.flatMap(({ element }) => (element ? { kind: "accessibility", element, detail } : [])),
      );
    }),
  );
}
