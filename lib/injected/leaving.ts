// In somebody else's browser our scripts must be able to go again. Each world has its own copy of this.
const stay = new AbortController();
const undo: (() => void)[] = [];

/** Aborts when we leave. Every listener of ours is added with it. */
export const staying = stay.signal;

export const onLeaving = (step: () => void): number => undo.push(step);

export function leave(): void {
  stay.abort();
  for (const step of undo.splice(0).reverse()) step();
}
