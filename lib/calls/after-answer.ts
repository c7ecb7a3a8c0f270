// For a service whose data ends with its process. A write that a kill would lose is lost with the rest, so a call
// need not wait for it, as long as the next request does.
import type { Telemetry } from "../contract/workers/telemetry.ts";

/** Takes writes off the caller's wait. They are done before the next request is served. */
export interface AfterAnswer {
  add(write: () => Promise<unknown>): void;
  /** Runs what is waiting, in order. */
  flush(): Promise<unknown>;
}

/** For a write that the answer does not depend on. */
export const whenDue = async (
  { afterAnswer }: { afterAnswer?: AfterAnswer },
  write: () => Promise<unknown>,
): Promise<void> => void (await (afterAnswer ? afterAnswer.add(write) : write()));

/** Time for the answer to get out, since it needs the same thread. */
const DELAY_MS = 15;

export function afterAnswer(telemetry: Telemetry): AfterAnswer {
  const waiting: (() => Promise<unknown>)[] = [];
  let written: Promise<unknown> = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;

  function flush(): Promise<unknown> {
    for (const write of waiting.splice(0))
      written = written.then(write).catch((error) => telemetry.fault("A write after the answer failed", error));
    return written;
  }

  return {
    flush,
    add(write) {
      waiting.push(write);
      clearTimeout(timer);
      timer = setTimeout(flush, DELAY_MS).unref();
    },
  };
}
