import { type PuppeteerPage, puppeteerDriver } from "./drivers.ts";
import type { VerifyOptions, VerifyResult, Watch } from "./options.ts";
import { verifyWith, watchWith } from "./watcher.ts";

export type { VerifyOptions, VerifyResult, Watch };

/** Runs `action`, and judges whether it worked. If it throws, the verdict is `fail`. */
export async function verify(
  page: PuppeteerPage,
  action: () => unknown,
  options: VerifyOptions = {},
): Promise<VerifyResult> {
  return verifyWith(puppeteerDriver(page), action, options);
}

/** Call it before the page loads, and `verify` knows each of its timers and sockets from the start. */
export async function watch(page: PuppeteerPage): Promise<Watch> {
  return watchWith(puppeteerDriver(page));
}
