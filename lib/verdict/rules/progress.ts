// Rules about steps that did not run, did nothing or did not finish, and about evidence that was cut short.
import { EVIDENCE_LIMITS } from "../../contract/evidence-limits.ts";
import { describeRequest } from "../explain/wording.ts";
import { answeredSince, realRegions, showsResult } from "../reading/effects.ts";
import { decisiveInput, judgedInputs } from "../reading/steps.ts";
import type { ExcuseId } from "./excuses.ts";
import type { Hearing, Rule } from "./rule.ts";

export const failedStep: Rule<ExcuseId> = {
  id: "failed-step",
  code: "step_failed",
  strength: "fact",
  find({ failedStep }) {
    if (!failedStep) return [];
    const { phase, step_index, action, error } = failedStep;
    return [{ message: `${phase === "setup" ? "Setup step" : "Step"} ${step_index} (${action}) failed: ${error}` }];
  },
  unless: [],
};

export const stillWaiting: Rule<ExcuseId> = {
  id: "still-waiting",
  code: "not_settled",
  strength: "fact",
  find({ pending, writes }) {
    if (pending.length === 0) return [];
    const request = writes.find(({ endedAt }) => endedAt === undefined);
    const message = `The page was still waiting for ${pending.slice(0, 3).join(", ")}`;
    return [{ message, request, outcome: request && "unknown" }];
  },
  unless: ["expected-waiting"],
};

export const noEffect: Rule<ExcuseId> = {
  id: "no-effect",
  code: "no_effect",
  strength: "fact",
  find(hearing) {
    const [first] = judgedInputs(hearing);
    if (!first || hearing.failedStep || hearing.pending.length > 0) return [];
    if (hearing.fromImages) return hearing.regions.length > 0 ? [] : [{ message: "The two images show no change" }];
    const decisive = decisiveInput(hearing);
    const { step, action, target, askedForFile } = decisive ?? first;
    if (answeredSince(hearing, step) || refusedForm(hearing) || (!decisive && realRegions(hearing).length > 0))
      return [];
    // Enter has nothing left to do after a search that filters as one types.
    if (action === "press_key" && step !== first.step && showsResult(hearing)) return [];
    const [after, selector] = [`after ${action}${target ? ` on ${target.selector}` : ""}`, target?.selector];
    return askedForFile
      ? [{ message: `The page asked for a file ${after}. Use the step upload on it`, selector, outcome: "asks" }]
      : [{ message: `Nothing happened ${after}`, selector }];
  },
  unless: ["expected-stillness"],
};

/** The browser's own refusal of a form is an effect, though it changes no node. */
const refusedForm = ({ before, after }: Hearing): boolean =>
  after.invalid.some(({ key }) => !before.invalid.some((old) => old.key === key));

const TRUNCATED = {
  text: `more than ${EVIDENCE_LIMITS.passages} runs of text`,
  frames: `more than ${EVIDENCE_LIMITS.frames} frames`,
};

export const evidenceCut: Rule<ExcuseId> = {
  id: "evidence-cut",
  code: "evidence_cut",
  strength: "fact",
  find: ({ after: { truncated, url }, dropped, writes }) => [
    ...(truncated ? [{ message: `The page has ${TRUNCATED[truncated]}, and the rest was not read` }] : []),
    ...dropped.map((list) => ({
      message: `There were more than ${EVIDENCE_LIMITS[list]} ${list}, and some were not kept`,
    })),
    ...writes
      .filter(({ answerUnread }) => answerUnread)
      .map((request) => ({ message: `${describeRequest(request, url)}, with more than can be read`, request })),
  ],
  unless: [],
};
