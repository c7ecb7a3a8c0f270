// Which step caused an event, and what is new since.
import type { Evidence, Input, Look, Passage } from "../../contract/evidence.ts";
import { signature } from "../../evidence/passages.ts";

export const hasSteps = (analysis: Evidence): boolean =>
  analysis.firstStep >= 0 && analysis.stepCount > analysis.firstStep;

/** Whether the judged steps caused it or, if there are none, whatever came before them. */
export const isFromSteps = (analysis: Evidence, { step }: { step: number }): boolean =>
  !hasSteps(analysis) || step >= analysis.firstStep;

/** Whether `setup` or `steps` caused it or, without either, the load. */
export const isJudged = (analysis: Evidence, { step }: { step: number }): boolean =>
  analysis.stepCount === 0 || step >= 0;

export const EMPTY_LOOK: Look = {
  url: "",
  title: "",
  document: "",
  passages: [],
  drafts: [],
  stored: [],
  drew: [],
  dialogs: [],
  invalid: [],
  challenges: [],
  elements: [],
  touched: [],
  ambient: [],
  painted: [],
};

/** The starting page, whose errors the steps did not cause. */
export const startingLook = (analysis: Evidence): Look =>
  analysis.stepCount === 0 ? EMPTY_LOOK : (analysis.loaded ?? analysis.before);

export const judgedInputs = (analysis: Evidence): Input[] =>
  analysis.inputs.filter(({ step }) => step >= analysis.firstStep);

/** The last step that could submit something. A script after a click is usually only reading the result. */
export function decisiveInput(analysis: Evidence): Input | undefined {
  const commits = judgedInputs(analysis).filter((input) => input.commits);
  return commits.findLast(({ action }) => action !== "evaluate") ?? commits[0];
}

export const seen = (passages: Passage[]): Passage[] => passages.filter(({ doubtful }) => !doubtful);

/** The passages of `later` that `earlier` did not have. A text that is there once more counts. */
export function added(earlier: Passage[], later: Passage[]): Passage[] {
  const [had, has] = [new Set(earlier.map(signature)), new Set(later.map(signature))];
  // A page that draws itself again has the same texts in new elements.
  const displaced = Map.groupBy(
    earlier.filter((passage) => !has.has(signature(passage))),
    ({ text }) => text,
  );
  return later.filter((passage) => !had.has(signature(passage)) && !displaced.get(passage.text)?.pop());
}

export const isNewDocument = (earlier: Look, later: Look): boolean => earlier.document !== later.document;
