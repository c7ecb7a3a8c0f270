import type { RULE_IDS } from "../../contract/browsing/rule-ids.ts";
import type { Judgement, Problem } from "../../contract/browsing/verify.ts";
import type { CodePlace } from "../../contract/diagnosis/problems.ts";
import type { Exception, OpenDialog } from "../../contract/evidence.ts";
import type { Entry } from "../../ledger/ledger.ts";
import type { JudgeContext } from "../context.ts";
import type { Message } from "../reading/messages.ts";

/** Something that a rule found, with the piece of evidence that it is about. */
export interface Finding extends Pick<Problem, "message" | "selector"> {
  /** What it means for the outcome, if anything. */
  outcome?: Extract<Judgement["outcome"], "asks" | "refused" | "unknown">;
  request?: Entry;
  said?: Message;
  dialog?: OpenDialog;
  exception?: Exception;
  place?: CodePlace;
  /** Names the element or the native dialog, as an expectation's detail does. */
  key?: string;
}

export type Test = (finding: Finding, context: JudgeContext) => boolean;

export interface Rule<ExemptionId extends string = string> {
  id: (typeof RULE_IDS)[number];
  code: Problem["code"];
  strength: Problem["strength"];
  find(context: JudgeContext): Finding[];
  /** Whether an expectation asks for it. It is no problem then, and the outcome still says that it happened. */
  isExpected?: Test;
  unless?: ExemptionId[];
  /** Why what it finds never counts. */
  onlyNotes?: string;
}

export interface RuleFinding extends Finding {
  rule: Rule;
  /** Set if it does not count. */
  exemption?: { id: string; reason: string };
}

/** Turns a problem into a note. It is never weaker than a rule that it applies to. */
export interface Exemption {
  strength: Problem["strength"];
  /** Ends the sentence "This did not count, because…". */
  reason: string;
  applies: Test;
}
