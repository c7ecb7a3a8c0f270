import type { ElementFacts, Look, Passage } from "../../contract/evidence.ts";
import { EVIDENCE_LIMITS } from "../../contract/evidence-limits.ts";
import type { Box } from "../../contract/values.ts";
import { changes, observeAll } from "../changes/changes.ts";
import { ambientBoxes } from "../changes/motion.ts";
import { ask } from "../channel.ts";
import { readAppearances } from "../dom/appearance.ts";
import { documentKey, elementOf, keyOf } from "../dom/handles.ts";
import { boxOf, inViewport } from "../dom/rect.ts";
import { fieldValue, isChecked, isDisabled, isPassword, standIns } from "../dom/roles.ts";
import { isLaidOut, isSeen } from "../dom/sight.ts";
import { allRoots, contains, queryAll, type Root } from "../dom/tree.ts";
import { describer } from "../selectors/describe.ts";
import { resolveScopes, type Scope, scopesInFrames } from "../selectors/scopes.ts";
import { holderOf, passageReader } from "../text/passages.ts";
import { keepRuns } from "../text/spans.ts";
import { BUTTONS, challenges, invalidFields, isModal, openDialogs, seenText } from "./landmarks.ts";
import { readPage } from "./reading.ts";
import { isStriking, sample, signature } from "./sightings.ts";

export type FrameLook = Omit<Look, "elements"> & { scopesInFrames: Record<number, Scope[]> };

const MOST_NAMED = 150;
const MOST_COVERED = 300;
const LONGEST_COVERED = 300;
const MOST_DRAFTS = 50;
const LONGEST_DRAFT = 5000;
let lastSeen = new Set<string>();

export function look(scopes: Scope[], mayReuse = false): FrameLook {
  observeAll();
  sample();
  const [describe, roots] = [describer(), allRoots()];
  const { appearanceOf, runs, covered } = readPage(roots, mayReuse);
  const locate = (element: Element) => ({ key: keyOf(element), selector: describe(element), box: boxOf(element) });
  const dialogs = openDialogs(roots, appearanceOf);
  const passages = runs.map(passageReader({ appearanceOf, dialogs, scopes: resolveScopes(scopes) }));
  keepRuns(runs);

  // Selectors are costly, and wanted only for what is new or striking.
  const earlier = lastSeen;
  lastSeen = new Set(passages.map(signature));
  const isNew = (passage: Passage) => !earlier.has(signature(passage));
  const worthNaming = passages.entries().filter(([, passage]) => (earlier.size > 0 ? isNew : isStriking)(passage));
  for (const [index, passage] of worthNaming.take(MOST_NAMED))
    passage.selector = runs[index] && describe(holderOf(runs[index]));

  const touched = changes.touched
    .values()
    .filter((element) => element.isConnected && isLaidOut(element) && inViewport(element.getBoundingClientRect()));
  return {
    url: location.href,
    title: document.title,
    document: documentKey,
    passages,
    covered: covered.slice(0, MOST_COVERED).map((text) => text.slice(0, LONGEST_COVERED)),
    truncated: runs.length >= EVIDENCE_LIMITS.passages ? "text" : undefined,
    language: document.documentElement?.lang.toLowerCase().split(/[-_]/)[0] || undefined,
    drafts: drafts(roots),
    stored: ask("stored") ?? [],
    drew: [...changes.drew],
    dialogs: dialogs.map((dialog) => ({
      ...locate(dialog),
      text: seenText(dialog, appearanceOf).slice(0, EVIDENCE_LIMITS.textChars),
      modal: isModal(dialog, appearanceOf),
      buttons: [...dialog.querySelectorAll(`${BUTTONS}, a.btn`)].filter(isChoice).length,
    })),
    invalid: invalidFields(roots, appearanceOf).map(({ field, message }) => ({ ...locate(field), message })),
    challenges: challenges(roots, appearanceOf).map(({ element, kind }) => ({ ...locate(element), kind })),
    touched: [...touched.take(MOST_NAMED).map(locate)],
    ambient: ambientBoxes(),
    painted: queryAll("canvas, video", roots).map(boxOf),
    scopesInFrames: scopesInFrames(scopes),
  };
}

const drafts = (roots: Root[]): string[] =>
  queryAll(`textarea, input:not([type]), input:is([type=text], [type=email], [type=search]), [contenteditable]`, roots)
    .values()
    .filter((field) => !isPassword(field) && isLaidOut(field))
    .map((field) => fieldValue(field)?.slice(0, LONGEST_DRAFT) ?? "")
    .filter(Boolean)
    .take(MOST_DRAFTS)
    .toArray();

/** A button with words on it, as against a cross that only closes. */
const isChoice = (button: Element): boolean =>
  isLaidOut(button) && /\p{L}{2}/u.test(button.textContent || (button as HTMLInputElement).value || "");

/** How many of the elements a person could see, and facts about the first of those. */
export function factsOf(ids: number[]): { count: number; facts: ElementFacts[] } {
  const [appearanceOf, describe] = [readAppearances(), describer()];
  const dialogs = openDialogs(allRoots(), appearanceOf);
  const seen = ids.map(elementOf).filter((element) => {
    // A transparent tick box is the usual way to draw one's own.
    const drawnOver =
      isChecked(element) !== undefined && isLaidOut(element) && element.parentElement ? [element.parentElement] : [];
    return [element, ...standIns(element), ...drawnOver].some((each) => isSeen(each, appearanceOf));
  });
  const facts = seen.slice(0, EVIDENCE_LIMITS.elements).map((element, index) => {
    const dialog = dialogs.find((each) => contains(each, element) || contains(element, each));
    const chosen =
      element instanceof HTMLSelectElement
        ? [...element.selectedOptions].map(({ label }) => label).join("\n")
        : undefined;
    return {
      key: keyOf(element),
      selector: index < 10 ? describe(element) : element.localName,
      box: boxOf(element),
      text: chosen ?? seenText(element, appearanceOf).slice(0, EVIDENCE_LIMITS.textChars),
      value: fieldValue(element),
      secret: isPassword(element) || undefined,
      checked: isChecked(element),
      disabled: isDisabled(element),
      dialog: dialog && !element.matches("html, body") ? keyOf(dialog) : undefined,
    };
  });
  return { count: seen.length, facts };
}

export const boxesOf = (ids: number[]): Box[] => ids.map(elementOf).filter(isLaidOut).map(boxOf);
