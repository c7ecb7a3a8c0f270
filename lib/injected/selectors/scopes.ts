import { idOf } from "../dom/handles.ts";
import { contains, queryAll } from "../dom/tree.ts";
import { query } from "./query.ts";

/** A caller's `within` or `mask` selector, and how it reads in this frame. */
export interface Scope {
  selector: string;
  here: string;
}

export function resolveScopes(scopes: Scope[]): { selector: string; elements: Element[] }[] {
  return scopes.map(({ selector, here }) => ({ selector, elements: query(here).elements }));
}

/** For each frame in this document, by its element's number: the scopes as they read inside it. */
export function scopesInFrames(scopes: Scope[]): Record<number, Scope[]> {
  const found = scopes.map((scope) => ({ ...scope, ...query(scope.here) }));
  const inside = (frame: Element) =>
    found.flatMap(({ selector, here, elements, inFrames }): Scope[] => {
      if (elements.some((element) => contains(element, frame))) return [{ selector, here: ":root" }];
      const rest =
        inFrames.find((each) => each.frame === frame)?.rest ??
        (here.includes(">>>") || here === ":root" ? undefined : here);
      return rest ? [{ selector, here: rest }] : [];
    });
  return scopes.length === 0
    ? {}
    : Object.fromEntries(queryAll("iframe, frame").map((frame) => [idOf(frame), inside(frame)]));
}
