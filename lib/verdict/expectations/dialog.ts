import type { ExpectationOf } from "../../contract/browsing/expectations.ts";
import type { OpenDialog } from "../../contract/evidence.ts";
import { EVIDENCE_LIMITS } from "../../contract/evidence-limits.ts";
import { isDenied } from "../../lexicon/meaning.ts";
import { textMatcher } from "../../text/match.ts";
import type { Analysis } from "../analysis.ts";
import { quoted } from "../explain/wording.ts";
import { hasSteps, isFromSteps } from "../reading/steps.ts";
import type { CheckDetail } from "./detail.ts";

const firstLine = ({ text }: OpenDialog) => text.split("\n")[0];

export const isSameDialog = (a: OpenDialog, b: OpenDialog): boolean =>
  a.text === b.text || (a.key === b.key && firstLine(a) === firstLine(b));

/** A native dialog has no element, so its text names it. */
export const nativeKey = ({ text }: { text: string }): string => `native ${text}`;

export function findDialog({ text, not }: ExpectationOf<"dialog">, analysis: Analysis): CheckDetail {
  const match = text === undefined ? undefined : textMatcher(text);
  // A dialog asks and warns, so "will be deleted" is a match for "deleted" here.
  const says = (dialog: { text: string }) => !match || match(dialog.text).some((span) => !isDenied(dialog.text, span));
  const earlier = hasSteps(analysis) ? analysis.before.dialogs : [];
  // For `not`, a dialog that stayed open is as bad as one that opened, and one that the steps closed is fine.
  const inPage = analysis.after.dialogs.filter((dialog) => not || !earlier.some((old) => isSameDialog(old, dialog)));
  const closed = not
    ? []
    : dialogsOnTheWay(analysis).filter((dialog) => !earlier.some(({ key }) => key === dialog.key));
  const native = analysis.dialogs.filter((dialog) => isFromSteps(analysis, dialog));
  const opened = [...inPage, ...native, ...closed];
  const found = opened.find(says);
  const shown = found ?? opened[0];
  const none = earlier.some(says) && !not ? "that dialog was open already" : "no dialog opened";
  return {
    holds: found !== undefined,
    unknown: !found && !!match && opened.some((dialog) => dialog.text.length >= EVIDENCE_LIMITS.textChars),
    passages: analysis.messages.flatMap((said) => (found?.text.includes(said.text) ? said.passages : [])),
    heldBefore: !!not && earlier.some(says),
    seenEarlier: [...earlier, ...analysis.openings].some(says),
    transient: closed.some((dialog) => dialog === found),
    keys: [...inPage.filter(says).map(({ key }) => key), ...native.filter(says).map(nativeKey)],
    boxes: inPage.filter(says).map(({ box }) => box),
    actual: shown ? `a dialog says ${quoted(shown.text)}` : none,
  };
}

/** Those that a later step found open, and those that closed by themselves. */
function dialogsOnTheWay(analysis: Analysis): { key: string; text: string }[] {
  const sighted = analysis.sightings.filter((each) => each.dialog && !each.ambient && isFromSteps(analysis, each));
  const brief = [...Map.groupBy(sighted, ({ dialog = "" }) => dialog)]
    .filter(([key]) => !analysis.after.dialogs.some((open) => open.key === key))
    .map(([key, passages]) => ({ key, text: passages.map(({ text }) => text).join("\n") }));
  return [...analysis.openings.filter((dialog) => isFromSteps(analysis, dialog)), ...brief];
}
