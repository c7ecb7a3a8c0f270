// A borrowed page answers nothing while a dialog waits for its owner or a navigation hangs, and we may end neither.

import { deadlineAt } from "../../contract/deadline.ts";
import { awaitExpectations, type Ending, type Wanted } from "../expect/await-expectations.ts";
import { isHeldUp, waitsForRelease } from "../page/tab.ts";
import { holds, type Visit } from "../page/visit.ts";
import { evidenceOf, type Recording } from "../record/recorder.ts";
import { pendingOutside } from "../settle/settle.ts";

/** A navigation or a dialog that has only just begun when the time is up gets this long. */
const GRACE_MS = 500;

/** Where the page is held up past the time, the first look is used as the last, and the evidence says what it waits for. */
export async function awaitUnlessHeldUp(visit: Visit, recording: Recording, wanted: Wanted): Promise<Ending> {
  const { page, deadline } = visit;
  const calledOff = new AbortController();
  const bounded = { ...visit, deadline: deadlineAt(deadline.at, AbortSignal.any([deadline.signal, calledOff.signal])) };

  const isHeld = () => waitsForRelease(page.journal);

  async function giveUp(): Promise<Ending> {
    do
      await holds(
        bounded,
        Number.POSITIVE_INFINITY,
        () => isHeld() || (Date.now() >= wanted.until && isHeldUp(page.tab)),
      );
    while (!isHeld() && (await holds(bounded, Date.now() + GRACE_MS, () => !isHeldUp(page.tab))));
    const pending = page.tab.openDialog ? [page.tab.openDialog] : pendingOutside(visit).map(({ what }) => what);
    const evidence = evidenceOf(page.journal, recording, structuredClone(recording.before), pending);
    const shot = wanted.screen && { image: wanted.screen, masked: [], unmatched: [] };
    return { evidence, shot, checks: [], compared: [], isHeldUp: true };
  }

  try {
    return await Promise.race([awaitExpectations(bounded, recording, wanted), giveUp()]);
  } finally {
    calledOff.abort();
  }
}
