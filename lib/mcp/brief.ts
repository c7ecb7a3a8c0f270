import type { Inspection } from "../contract/browsing/inspect.ts";
import type { Observation } from "../contract/browsing/observe.ts";
import type { StepResult } from "../contract/browsing/sequence.ts";
import type { Box, ImageReference, Warning } from "../contract/values.ts";

export interface Picture {
  label: string;
  image: ImageReference;
  /** Where to look, if the image is too tall to show whole. */
  focus?: Box[];
  /** The image's own bytes, where the answer had them. */
  inline?: { data?: string; content_type: string };
}

/** An answer cut down to what a model needs for its next move. */
export interface Brief {
  facts: { warnings?: Warning[]; outline?: string; [name: string]: unknown };
  pictures?: Picture[];
}

const MOST_ITEMS = 30;

export const named = ({ id, width, height }: ImageReference) => ({ id, width, height });
export const unlessEmpty = <Item>(list: Item[]) => (list.length > 0 ? list : undefined);

/** The start of each list, and under `omitted` how much was left off. */
export function capped(lists: Record<string, unknown[]>): object {
  const entries = Object.entries(lists);
  const long = entries.filter(([, list]) => list.length > MOST_ITEMS);
  return {
    ...Object.fromEntries(entries.map(([name, list]) => [name, list.slice(0, MOST_ITEMS)])),
    omitted: unlessEmpty(long.map(([name, list]) => `${list.length - MOST_ITEMS} more ${name}`))?.join(", "),
  };
}

export function briefStep(step: Pick<StepResult, "action" | "result">): object {
  const { action, result } = step;
  if (action === "evaluate" || typeof result !== "object" || result === null) return step;
  if (action === "observe") return { ...step, result: (result as Observation).outline };
  if (action === "inspect") return { ...step, result: briefInspection(result as Inspection) };
  const { diff_image: _, image, ...rest } = result as { diff_image?: string; image?: ImageReference };
  return { ...step, result: { ...rest, image: image && named(image) } };
}

export function briefInspection({
  url,
  title,
  metadata,
  elements,
  headings,
  links,
  images,
  ...rest
}: Inspection): object {
  return {
    url,
    title,
    httpStatusCode: metadata.httpStatusCode,
    elements: elements.map(({ role, tag, name, text, selector, state, attributes: { type, href } }) => ({
      role: role || tag,
      name,
      text: text === name ? undefined : text,
      selector,
      type,
      href,
      state: Object.keys(state).length > 0 ? state : undefined,
    })),
    ...capped({ headings, links, images }),
    ...rest,
  };
}
