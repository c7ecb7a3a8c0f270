// Turns what happens on a page between two looks into evidence. It can begin and end any number of times on one page,
// and does not know who acts in between, or how.

import { EVIDENCE_VERSION, type Evidence, type Input, type Look } from "../../contract/evidence.ts";
import type { Account } from "../../injected/look/account.ts";
import { endingOf } from "../../ledger/ending.ts";
import { unlessGone } from "../cdp/commands.ts";
import { searchFiles } from "../page/downloads/files.ts";
import { callInNewDocuments, inEveryFrame } from "../page/frames.ts";
import type { Journal } from "../page/journal.ts";
import { keepBodies } from "../page/traffic.ts";
import type { Visit } from "../page/visit.ts";
import { type Interest, scopesOf } from "../read/interest.ts";
import { lookAt, type View } from "../read/look.ts";
import { settle, stopIfStuck } from "../settle/settle.ts";

export interface Recording extends Pick<Evidence, "firstStep" | "stepCount" | "loaded" | "before" | "earlier"> {
  interest: Interest;
}

export interface Recorded {
  evidence: Evidence;
  /** The last look, with the way back to its elements. */
  view: View;
  /** When the page was done, or the wait for that ended. */
  settledAt: number;
}

/** From here on, an answer can still be read when the page has moved on. */
export async function keepAnswers({ page }: Visit): Promise<void> {
  if (!page.isSetUpFor("answers")) await page.setUpTabs("answers", (tab) => [keepBodies(tab)]);
}

/** From here on, text is noted as it appears in documents that are still to come. */
export const watchNewDocuments = ({ page }: Visit, interest: Interest): Promise<void> =>
  callInNewDocuments(page, "watchFromStart", scopesOf(interest));

/** Looks at the page, and from then on notes any other text that appears. */
export const lookAndWatch = async (visit: Visit, interest: Interest): Promise<Look> =>
  (await lookAt(visit, interest, { watch: true })).look;

export async function beginRecording(
  visit: Visit,
  terms: Omit<Recording, "before">,
  mayReuse = false,
): Promise<Recording> {
  return { ...terms, before: (await lookAt(visit, terms.interest, { watch: true, mayReuse })).look };
}

/** Closes the account of the last input, so that what follows is attributed to this one. */
export async function closeLastInput(visit: Visit): Promise<void> {
  noteAccounts(visit.page.journal, await inEveryFrame(visit, (frame) => frame.call("beforeInput")));
}

export function noteAccounts(journal: Journal, answers: Account[]): void {
  noteDomChanged(
    journal.inputs,
    answers.map(({ domChanged }) => domChanged),
  );
  for (const dialog of answers.flatMap(({ dialogs }) => dialogs))
    journal.add("openings", { ...dialog, step: journal.step });
}

/** Waits until the page is done, at most until `until`, and looks again. It may be called again for a later look. */
export async function endRecording(visit: Visit, recording: Recording, until: number): Promise<Recorded> {
  const { journal } = visit.page;
  const { pending } = await settle(visit, until);
  const settledAt = Date.now();
  if (pending.length > 0) await stopIfStuck(visit);
  const view = await lookAt(visit, recording.interest);
  noteDomChanged(journal.inputs, await inEveryFrame(visit, (frame) => frame.call("takeDomChanged")));

  const unseen = await unseenFrames(visit, view);
  searchFiles(journal, recording.interest.inFiles);
  const decisive = pending.filter((each) => each.decisive).map(({ what }) => what);
  const evidence = evidenceOf(journal, recording, view.look, decisive);
  evidence.sightings = evidence.sightings.filter(({ frameId = "" }) => !unseen.includes(frameId));
  return { evidence, view, settledAt };
}

/** What the journal holds now, between the recording's first look and `after`. */
export function evidenceOf(
  journal: Journal,
  { interest: _, ...start }: Recording,
  after: Look,
  pending: string[],
): Evidence {
  const { navigations, exceptions, dialogs, downloads, sightings, openings, inputs } = journal;
  const requests = [...new Set([...journal.requests, ...journal.held])];
  return {
    version: EVIDENCE_VERSION,
    dropped: [...journal.overflowed].filter((list) => list !== "console"),
    ...start,
    ...structuredClone({ requests, navigations, exceptions, dialogs, downloads, sightings, openings, inputs }),
    lateFailures: structuredClone(journal.unreported.filter((write) => endingOf(write).failure)),
    after,
    endedAt: Date.now(),
    pending: [...new Set(pending)].slice(0, 5),
    likeness: [],
  };
}

function noteDomChanged(inputs: Input[], inEachFrame: boolean[]): void {
  const last = inputs.at(-1);
  if (last) last.domChanged ||= inEachFrame.includes(true);
}

/** The ids of the frames that have reported text, and cannot tell that their parent hides or covers them. */
async function unseenFrames({ page: { journal } }: Visit, { frames }: View): Promise<string[]> {
  const reporting = new Set(journal.sightings.map(({ frameId }) => frameId));
  const unseen = frames.map(async ({ frame, holder, shown }) => {
    if (!holder || !reporting.has(frame.id)) return [];
    const isSeen = shown && (await unlessGone(holder.placed.frame.call("factsOf", [holder.owner])))?.count !== 0;
    return isSeen ? [] : [frame.id];
  });
  return (await Promise.all(unseen)).flat();
}
