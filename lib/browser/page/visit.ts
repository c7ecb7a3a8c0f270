import type { PageOptions } from "../../contract/browsing/page-options.ts";
import type { Deadline } from "../../contract/deadline.ts";
import type { Frame } from "./frame.ts";
import type { Page } from "./page.ts";

/** One bounded use of a page, which may have been open before and may stay open after. */
export interface Visit {
  page: Page;
  /** Also aborts when the page or the browser is lost. */
  deadline: Deadline;
  options: PageOptions;
  /** What happens will be judged, so a click of our own must not be mixed in with it. */
  gathersEvidence: boolean;
  /** Told of the element that a selector is taken to mean, before anything is done to it. */
  onMatch?(selector: string, frame: Frame, id: number): Promise<void>;
}

/** A step that could not be done. The call goes on, and answers 200. */
export class StepFailure extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** Waits for something that Node already knows of, such as a navigation's end. False if `until` comes first. */
export async function holds({ page, deadline }: Visit, until: number, condition: () => boolean): Promise<boolean> {
  while (!condition()) {
    deadline.signal.throwIfAborted();
    if (Date.now() >= until) return false;
    await page.journal.news(25);
  }
  return true;
}
