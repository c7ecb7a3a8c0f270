import { nameOf } from "../dom/roles.ts";
import { isLaidOut } from "../dom/sight.ts";
import { queryAll } from "../dom/tree.ts";
import { CONTROLS } from "./actionable.ts";
import { describer } from "./describe.ts";

const MOST_COMPARED = 300;
const NAMING = ["id", "name", "class", "data-testid"];

const pairsIn = (text: string): Set<string | undefined> =>
  new Set(
    text
      .toLowerCase()
      .matchAll(/(?=([\p{L}\p{N}]{2}))/gu)
      .map((pair) => pair[1]),
  );

/** The controls that a selector which matched nothing may have meant, by the pairs of letters that they share. */
export function nearestTo(selector: string): string[] {
  const wanted = pairsIn(selector.replace(/^\w+=|:(?:has-)?text(?:-is)?|\[name=/g, " "));
  const scoreOf = (element: Element, name: string) => {
    const own = pairsIn([name, ...NAMING.map((each) => element.getAttribute(each))].join(" "));
    // Of two that share as much, the one with less besides is nearer.
    return own.intersection(wanted).size - own.size / 1000;
  };
  const describe = describer();
  return queryAll(CONTROLS)
    .filter(isLaidOut)
    .slice(0, MOST_COMPARED)
    .map((element) => ({ element, name: nameOf(element).slice(0, 40) }))
    .map(({ element, name }) => ({ element, name, score: scoreOf(element, name) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, 3)
    .map(({ element, name }) => {
      const own = describe(element);
      return name && !own.includes(name) ? `${own} ("${name}")` : own;
    });
}
