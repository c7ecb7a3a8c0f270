import { type PlaywrightPage, playwrightDriver } from "./drivers.ts";
import type { VerifyOptions, VerifyResult, Watch } from "./options.ts";
import { verifyWith, watchWith } from "./watcher.ts";

export type { VerifyOptions, VerifyResult, Watch };

/** Runs `action`, and judges whether it worked. If it throws, the verdict is `fail`. */
export async function verify(
  page: PlaywrightPage,
  action: () => unknown,
  options: VerifyOptions = {},
): Promise<VerifyResult> {
  return verifyWith(playwrightDriver(page), action, options);
}

/** Call it before the page loads, and `verify` knows each of its timers and sockets from the start. */
export async function watch(page: PlaywrightPage): Promise<Watch> {
  return watchWith(playwrightDriver(page));
}
