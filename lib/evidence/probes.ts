import type { Expectation } from "../contract/browsing/expectations.ts";

/** Names the question that an expectation puts to the page, whichever answer it wants. */
export const probeOf = ({ not: _, ...question }: Expectation): string => JSON.stringify(question);
