import { type PlaywrightPage, playwrightDriver } from "./drivers.ts";
import { noticeReading } from "./fixture/unread.ts";
import type { VerifyOptions, VerifyResult, Watch } from "./options.ts";

export type { VerifyOptions, VerifyResult, Watch };

/** Playwright loads a suite's imports in each of its processes, and most of them verify nothing. */
const watcher = () => import("./watcher.ts");

/** Runs `action`, and judges whether it worked. If it throws, the verdict is `fail`. */
export async function verify(
  page: PlaywrightPage,
  action: () => unknown,
  options: VerifyOptions = {},
): Promise<VerifyResult> {
  return noticeReading(await (await watcher()).verifyWith(playwrightDriver(page), action, options));
}

/** Call it before the page loads, and `verify` knows each of its timers and sockets from the start. */
export async function watch(page: PlaywrightPage): Promise<Watch> {
  return (await watcher()).watchWith(playwrightDriver(page));
}
