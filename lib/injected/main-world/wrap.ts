export const { apply, construct } = Reflect;
const NativeProxy = Proxy;

type Around = (call: (args?: unknown[]) => unknown, args: unknown[], self: unknown) => unknown;

/** Wraps a built-in in a proxy, which keeps its name, its length and its native look. */
export function wrap<Owner extends object>(owner: Owner, name: keyof Owner, around: Around): void {
  const original = owner[name];
  if (typeof original !== "function") return;
  owner[name] = new NativeProxy(original, {
    apply: (target, self, args) => around((changed) => apply(target, self, changed ?? args), args, self),
  });
}

/** Tells of each instance that is made. */
export function wrapConstructor<Owner extends object>(
  owner: Owner,
  name: keyof Owner,
  made: (instance: object) => void,
): void {
  const original = owner[name];
  if (typeof original !== "function") return;
  owner[name] = new NativeProxy(original, {
    construct(target, args, newTarget) {
      const instance = construct(target, args, newTarget);
      made(instance);
      return instance;
    },
  });
}

const { addEventListener } = EventTarget.prototype;

/** Listens ahead of the page's own listeners. */
export function listenFirst(target: unknown, type: string, hear: (event: Event) => void): void {
  apply(addEventListener, target, [type, hear, { capture: true, passive: true }]);
}
