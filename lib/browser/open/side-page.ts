import { before, deadlineAt } from "../../contract/deadline.ts";
import { LIMITS } from "../../contract/limits.ts";
import { holds, StepFailure } from "../page/visit.ts";
import type { ContextVisit } from "../pool/context.ts";

/** Works in a blank page beside the caller's, which neither notices it nor has it in its evidence. */
export function inSidePage<T>(
  visit: ContextVisit,
  use: (side: ContextVisit) => Promise<T>,
  isApart = false,
): Promise<T> {
  const { context, deadline, options } = visit;
  if (!visit.page.hasRoomForTab) throw new StepFailure("too_large", `A call may have ${LIMITS.tabs} tabs open`);
  return context[isApart ? "withPageApart" : "withSidePage"](async (page) => {
    const ends = deadlineAt(deadline.at, AbortSignal.any([deadline.signal, page.broken]));
    const side = { context, page, deadline: ends, options, gathersEvidence: false, opened: true };
    await holds(side, deadline.at, () => page.tab.frames.size > 0);
    return before(ends, use(side));
  });
}
