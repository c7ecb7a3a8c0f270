import { inBackground } from "../cdp/commands.ts";
import { inEveryFrame, reread } from "../page/frames.ts";
import type { Visit } from "../page/visit.ts";

export const holdStill = (visit: Visit, finish: boolean): Promise<unknown> =>
  inEveryFrame(visit, (frame) => frame.call("holdStill", finish));

/** Runs a capture, and then undoes whatever it did to the page. */
export function thenRelease<T>(visit: Visit, capture: () => Promise<T>): Promise<T> {
  return reread(visit, async () => {
    try {
      return await capture();
    } finally {
      // Commands run in order, so whatever comes next finds the page released.
      inBackground(inEveryFrame(visit, (frame) => frame.call("release")));
    }
  });
}
