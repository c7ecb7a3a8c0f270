// Rules about a page whose own code is broken, or says that something is.
import { quoted } from "../explain/wording.ts";
import type { ExemptionId } from "./exemptions.ts";
import type { Rule, Test } from "./rule.ts";

export const standingProblem: Rule<ExemptionId> = {
  id: "standing-problem",
  code: "page_error",
  strength: "fact",
  find: ({ standing }) => (standing ? [{ message: standing.message, place: standing }] : []),
};

const OVERLAY = /^[^ ]*(?:-error-overlay|nextjs-portal|dev-server-client-overlay)/;

/** A dev server's overlay is one standing problem, and not also a dialog, an error message and red text of the app's. */
export const isOfOverlay: Test = ({ selector = "" }, { standing }) => !!standing && OVERLAY.test(selector);

export const loggedError: Rule<ExemptionId> = {
  id: "logged-error",
  code: "page_error",
  strength: "hint",
  find: ({ logged }) =>
    (logged?.lines ?? [])
      .filter(({ level, thrown }) => level === "error" && !thrown)
      .map((line) => ({ message: `The page logged the error ${quoted(line.text)}`, place: line })),
  onlyNotes: "pages log errors that do no harm",
};
