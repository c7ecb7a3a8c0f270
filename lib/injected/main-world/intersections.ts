import { construct } from "./wrap.ts";

/** While set: for each element, how to deliver the news of its leaving that the page has not been given. */
let withheld: Map<Element, () => void> | undefined;
let descending = false;

/** Many pages hide content again, or take it out, when an observer says that it has left the screen. */
export function followIntersections(): void {
  window.IntersectionObserver = new Proxy(IntersectionObserver, {
    construct(Observer, [callback, options], subclass) {
      return construct(Observer, [typeof callback === "function" ? filtered(callback) : callback, options], subclass);
    },
  });
}

function filtered(callback: IntersectionObserverCallback): IntersectionObserverCallback {
  return (entries, observer) => {
    const deliver = (some: IntersectionObserverEntry[]) => callback.call(observer, some, observer);
    if (!withheld) return deliver(entries);
    const isInView = ({ isIntersecting, intersectionRatio }: IntersectionObserverEntry) =>
      isIntersecting && intersectionRatio >= (observer.thresholds[0] ?? 0);
    // The end of a feed leaves downwards as the feed grows, and must be able to arrive again.
    const isPushedDown = ({ boundingClientRect }: IntersectionObserverEntry) =>
      descending && boundingClientRect.top > 0;
    const passed = entries.filter((entry) => isInView(entry) || isPushedDown(entry));
    for (const entry of entries)
      if (passed.includes(entry)) withheld.delete(entry.target);
      else withheld.set(entry.target, () => deliver([entry]));
    if (passed.length > 0) deliver(passed);
  };
}

export function beginDescent(): void {
  withheld ??= new Map();
  descending = true;
}

export function endDescent(): void {
  descending = false;
}

export function letHide(): void {
  const deliveries = [...(withheld?.values() ?? [])];
  withheld = undefined;
  for (const deliver of deliveries) queueMicrotask(deliver);
}
