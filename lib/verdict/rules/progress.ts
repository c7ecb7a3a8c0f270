// Rules about steps that did not run, did nothing or did not finish, and about evidence that was cut short.
import { EVIDENCE_LIMITS } from "../../contract/evidence-limits.ts";
import type { JudgeContext } from "../context.ts";
import { describeRequest } from "../explain/wording.ts";
import { answeredSince, realRegions, showsResult } from "../reading/effects.ts";
import { decisiveInput, judgedInputs } from "../reading/steps.ts";
import type { ExemptionId } from "./exemptions.ts";
import { isExpectedStillness, isExpectedWait } from "./expected.ts";
import type { Rule } from "./rule.ts";

export const failedStep: Rule<ExemptionId> = {
  id: "failed-step",
  code: "step_failed",
  strength: "fact",
  find({ failedStep }) {
    if (!failedStep) return [];
    const { phase, step_index, action, error } = failedStep;
    return [{ message: `${phase === "setup" ? "Setup step" : "Step"} ${step_index} (${action}) failed: ${error}` }];
  },
};

export const stillWaiting: Rule<ExemptionId> = {
  id: "still-waiting",
  code: "not_settled",
  strength: "fact",
  find({ pending, writes }) {
    if (pending.length === 0) return [];
    const request = writes.find(({ endedAt }) => endedAt === undefined);
    const message = `The page was still waiting for ${pending.slice(0, 3).join(", ")}`;
    return [{ message, request, outcome: request && "unknown" }];
  },
  isExpected: isExpectedWait,
};

export const noEffect: Rule<ExemptionId> = {
  id: "no-effect",
  code: "no_effect",
  strength: "fact",
  find(context) {
    const [first] = judgedInputs(context);
    if (!first || context.failedStep || context.pending.length > 0) return [];
    if (context.fromImages) return context.regions.length > 0 ? [] : [{ message: "The two images show no change" }];
    const decisive = decisiveInput(context);
    const { step, action, target, askedForFile } = decisive ?? first;
    if (answeredSince(context, step) || refusedForm(context) || (!decisive && realRegions(context).length > 0))
      return [];
    // Enter has nothing left to do after a search that filters as one types.
    if (action === "press_key" && step !== first.step && showsResult(context)) return [];
    const [after, selector] = [`after ${action}${target ? ` on ${target.selector}` : ""}`, target?.selector];
    return askedForFile
      ? [{ message: `The page asked for a file ${after}. Use an upload step on it`, selector, outcome: "asks" }]
      : [{ message: `Nothing happened ${after}`, selector }];
  },
  isExpected: isExpectedStillness,
};

/** The browser's own refusal of a form is an effect, though it changes no node. */
const refusedForm = ({ before, after }: JudgeContext): boolean =>
  after.invalid.some(({ key }) => !before.invalid.some((old) => old.key === key));

const TRUNCATED = {
  text: `more than ${EVIDENCE_LIMITS.passages} runs of text`,
  frames: `more than ${EVIDENCE_LIMITS.frames} frames`,
};

export const evidenceCut: Rule<ExemptionId> = {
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
      .map((request) => ({ message: `${describeRequest(request, url)}, with a response too large to read`, request })),
  ],
};
