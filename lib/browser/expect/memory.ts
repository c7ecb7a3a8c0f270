// Carries what a verdict must know from one call on a live page to the next, also through calls that ask for none.
import type { BrowserResult, BrowserTask } from "../../contract/workers/browser-task.ts";
import { EMPTY_LOOK } from "../../verdict/reading/steps.ts";
import { remember } from "../../verdict/remember.ts";
import type { Journal } from "../page/journal.ts";
import { interestOf } from "../read/interest.ts";
import { evidenceOf } from "../record/recorder.ts";
import type { Earlier, Mark } from "../record/since-mark.ts";

interface Ended {
  page: { journal: Journal };
  task: BrowserTask;
  earlier?: Earlier;
}

/** Reads the journal before it is reset, and gives the function that completes the call's mark. */
export function memoryOf({ page: { journal }, task, earlier }: Ended, { gathered }: BrowserResult) {
  const last = earlier?.keepsPage ? earlier.mark : undefined;
  const before = last?.look ?? EMPTY_LOOK;
  const terms = { interest: interestOf([]), firstStep: 0, stepCount: task.steps.length, before, earlier: last?.memory };
  const acted = !gathered && journal.inputs.length > 0 ? evidenceOf(journal, terms, before, []) : undefined;
  return (mark?: Mark): Mark | undefined => {
    const evidence = gathered?.evidence ?? (acted && mark && { ...acted, after: mark.look });
    const memory = evidence ? remember(evidence, task.verify?.expect, task.verify?.allow) : last?.memory;
    return mark && { ...mark, memory };
  };
}
