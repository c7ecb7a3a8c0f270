// To capture past the viewport, Chromium resizes it and puts it back. Pages answer that by folding their menus or
// redrawing their charts. Nothing else ever resizes a tab, so from the first such capture on they are not told.
import { apply, construct, wrap } from "./wrap.ts";

const { addEventListener } = EventTarget.prototype;
let captured = false;

function swallow(event: Event): void {
  if (captured && event.isTrusted) event.stopImmediatePropagation();
}

export function followResizes(): void {
  apply(addEventListener, window, ["resize", swallow, true]);
  wrap(window, "matchMedia", (call, [query]) => {
    const list = call();
    if (!`${query}`.includes("print")) apply(addEventListener, list, ["change", swallow]);
    return list;
  });
  window.ResizeObserver = new Proxy(ResizeObserver, {
    construct: (Observer, [callback], subclass) =>
      construct(Observer, [typeof callback === "function" ? filtered(callback) : callback], subclass),
  });
}

/** On the way the viewport is one pixel wide. A frame drawn just then would report every box, and the next one again. */
function filtered(callback: ResizeObserverCallback): ResizeObserverCallback {
  const told = new WeakMap<Element, string>();
  const withheld = new WeakSet<Element>();
  const isNews = ({ target, contentRect: { width, height } }: ResizeObserverEntry) => {
    if (captured && innerWidth <= 1) {
      withheld.add(target);
      return false;
    }
    const size = `${width}x${height}`;
    const isBack = withheld.delete(target) && told.get(target) === size;
    told.set(target, size);
    return !isBack;
  };
  return (entries, observer) => {
    const news = entries.filter(isNews);
    if (news.length > 0) callback.call(observer, news, observer);
  };
}

export function expectResizes(): void {
  captured = true;
}
