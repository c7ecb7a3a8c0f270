// In somebody else's browser our scripts must be able to go again. Each world has its own copy of this.
const attachment = new AbortController();
const undo: (() => void)[] = [];

/** Aborts when we leave. Every listener of ours is added with it. */
export const untilDetached = attachment.signal;

export const onLeaving = (step: () => void): number => undo.push(step);

export function leave(): void {
  attachment.abort();
  for (const step of undo.splice(0).reverse()) step();
}
