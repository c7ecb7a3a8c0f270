import { LATE, within } from "../cdp/commands.ts";
import { inEveryFrame } from "../page/frames.ts";
import type { Visit } from "../page/visit.ts";

const ANSWERS_WITHIN_MS = 1000;

export async function warnOfMotion(visit: Visit): Promise<void> {
  const names = await within(
    ANSWERS_WITHIN_MS,
    inEveryFrame(visit, (frame) => frame.call("whatMoves")),
  );
  const listed = names === LATE ? "" : names.flat().slice(0, 4).join(", ");
  visit.page.journal.warn("not_settled", `Part of the page keeps changing by itself${listed && `: ${listed}`}.`);
}
