import { ApiError } from "../contract/errors.ts";
import type { BrowserTask } from "../contract/workers/browser-task.ts";
import type { EgressGuard } from "./guard.ts";
import { namedAddresses } from "./named-addresses.ts";

/** The guard of one browser context, which is made before its task is known. */
export interface ContextGuard extends EgressGuard {
  /** A page that `keepsPage` as an earlier call left it may reach what it could then. Its own address is not judged anew. */
  assign(task: BrowserTask, keepsPage?: boolean): void;
}

const MOST_KEPT = 20;

export function contextGuard(guard: EgressGuard): ContextGuard {
  let guards = [guard.forCall([])];
  let hosts = new Set<string | undefined>();

  async function byAny<T>(ask: (each: EgressGuard) => Promise<T>): Promise<T> {
    let refusal: unknown;
    for (const each of guards)
      try {
        return await ask(each);
      } catch (error) {
        if (!(error instanceof ApiError && error.code === "blocked_address")) throw error;
        refusal ??= error;
      }
    throw refusal;
  }

  return {
    check: (url) => byAny((each) => each.check(url)),
    connect: (endpoint, signal) => byAny((each) => each.connect(endpoint, signal)),
    forCall: guard.forCall,
    assign(task, keepsPage = false) {
      if (!keepsPage) [guards, hosts] = [[], new Set()];
      const hostOf = (url: string) => URL.parse(url)?.hostname;
      const named = namedAddresses(keepsPage ? { ...task, state: undefined } : task).filter(
        (url) => !hosts.has(hostOf(url)),
      );
      for (const url of named) hosts.add(hostOf(url));
      if (keepsPage && named.length === 0) return;
      guards = [...new Set([...guards, guard.forCall(named)])];
      if (guards.length > MOST_KEPT) guards.splice(1, 1);
    },
  };
}
