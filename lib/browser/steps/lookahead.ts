// All that is learnt by reading a task's steps in advance.

import type { Action, Step } from "../../contract/browsing/steps.ts";
import type { BrowserTask } from "../../contract/workers/browser-task.ts";
import { type Interest, interestOf } from "../read/interest.ts";

export interface Lookahead {
  /** A verdict or an `expect` step will ask what happened. */
  gathersEvidence: boolean;
  /** For each step, what the steps after it need of the page as it was before its input. */
  baselines: (BaselineNeeds | undefined)[];
  /** For each step, whether the next input is from the keyboard, which goes on with the entry in a field. */
  keysFollow: boolean[];
  expectsDownload: boolean;
}

export interface BaselineNeeds {
  /** Set if the page's text is needed, and not only its screenshot. */
  interest?: Interest;
  /** The frames that are painted from then on. */
  frames: boolean;
}

const ONLY_LOOKS = new Set<Action>([
  "wait",
  "wait_for",
  "wait_for_change",
  "expect",
  "screenshot",
  "pdf",
  "inspect",
  "observe",
  "find_text",
  "screen_diff",
  "diff",
]);

export function lookAhead({ steps, verify }: BrowserTask): Lookahead {
  return {
    gathersEvidence: verify !== undefined || steps.some(({ action }) => action === "expect"),
    baselines: steps.map((_, index) => needsOf(steps.slice(index + 1), verify)),
    expectsDownload: [verify, ...steps].some(
      (each) => each && "expect" in each && each.expect.some(({ type }) => type === "download"),
    ),
    keysFollow: steps.map((_, index) => {
      const next = steps.slice(index + 1).find(({ action }) => !ONLY_LOOKS.has(action))?.action;
      return next === "press_key" || next === "type";
    }),
  };
}

function needsOf(later: Step[], verify: BrowserTask["verify"]): BaselineNeeds | undefined {
  const nextInput = later.findIndex(({ action }) => !ONLY_LOOKS.has(action));
  const asking = later.slice(0, nextInput < 0 ? undefined : nextInput);
  const expect = asking.flatMap((each) => (each.action === "expect" ? each.expect : []));
  const watches = asking.filter((each) => each.action === "wait_for_change");
  if (expect.length + watches.length === 0) return undefined;

  const scopes = watches.flatMap(({ mode, selector }) => (mode === "text" && selector ? [selector] : []));
  const reads = expect.length > 0 || watches.some(({ mode }) => mode === "text");
  // The look also sets what is watched from here on, so it must serve a verification round this step too.
  const interest = interestOf([...expect, ...(verify?.expect ?? [])], [...scopes, ...(verify?.mask ?? [])]);
  return { interest: reads ? interest : undefined, frames: watches.length > 0 };
}
