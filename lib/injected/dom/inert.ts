import { closest } from "./tree.ts";

/** By the `inert` attribute or by CSS. Older browsers have only the former, which a modal dialog escapes. */
export const isInert = (element: Element): boolean =>
  getComputedStyle(element).getPropertyValue("interactivity") === "inert" ||
  (closest(element, "[inert], :modal")?.hasAttribute("inert") ?? false);
