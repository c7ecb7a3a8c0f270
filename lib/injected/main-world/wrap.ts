import { onLeaving, untilDetached } from "../leaving.ts";

export const { apply, construct } = Reflect;
const NativeProxy = Proxy;

type Builtin = (...args: unknown[]) => unknown;
type Around = (call: (args?: unknown[]) => unknown, args: unknown[], self: unknown) => unknown;

let hasLeft = false;
onLeaving(() => {
  hasLeft = true;
});

function replace<Owner extends object>(owner: Owner, name: keyof Owner, traps: ProxyHandler<Builtin>): void {
  const original = owner[name];
  if (typeof original !== "function") return;
  const proxy = new NativeProxy(original as Builtin, traps) as Owner[keyof Owner];
  owner[name] = proxy;
  // One that the page has wrapped in its turn must stay, and from then on only passes calls through.
  onLeaving(() => {
    if (owner[name] === proxy) owner[name] = original;
  });
}

/** Wraps a built-in in a proxy, which keeps its name, its length and its native look. */
export function wrap<Owner extends object>(owner: Owner, name: keyof Owner, around: Around): void {
  replace(owner, name, {
    apply: (target, self, args) =>
      hasLeft ? apply(target, self, args) : around((changed) => apply(target, self, changed ?? args), args, self),
  });
}

/** Tells of each instance that is made. */
export function wrapConstructor<Owner extends object>(
  owner: Owner,
  name: keyof Owner,
  made: (instance: object) => void,
): void {
  replace(owner, name, {
    construct(target, args, newTarget) {
      const instance = construct(target, args, newTarget);
      if (!hasLeft) made(instance);
      return instance;
    },
  });
}

const { addEventListener } = EventTarget.prototype;

/** Listens ahead of the page's own listeners. */
export function listenFirst(target: unknown, type: string, hear: (event: Event) => void): void {
  apply(addEventListener, target, [type, hear, { capture: true, passive: true, signal: untilDetached }]);
}
