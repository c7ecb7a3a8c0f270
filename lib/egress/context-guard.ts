import type { BrowserTask } from "../contract/browser-task.ts";
import type { Guard } from "./guard.ts";
import { namedAddresses } from "./named-addresses.ts";

/** The guard of one browser context, which is made before its task is known. */
export interface ContextGuard extends Guard {
  assign(task: BrowserTask): void;
}

export function contextGuard(guard: Guard): ContextGuard {
  let current = guard.forCall([]);
  return {
    check: (url) => current.check(url),
    connect: (endpoint, signal) => current.connect(endpoint, signal),
    forCall: guard.forCall,
    assign(task) {
      current = guard.forCall(namedAddresses(task));
    },
  };
}
