import type { RULE_IDS } from "../../contract/browsing/rule-ids.ts";
import type { Judgement, Problem } from "../../contract/browsing/verify.ts";
import type { Exception, OpenDialog, PageRequest } from "../../contract/evidence.ts";
import type { Checked } from "../expectations/checks.ts";
import type { Message } from "../reading/messages.ts";
import type { Scene } from "../scene.ts";

/** A scene, and how the expectations fared in it. */
export interface Hearing extends Scene {
  checks: Checked[];
}

/** Something that a rule found, with the piece of evidence that it is about. */
export interface Suspect extends Pick<Problem, "message" | "selector"> {
  /** What it means for the outcome, if anything. */
  outcome?: Extract<Judgement["outcome"], "asks" | "refused" | "unknown">;
  request?: PageRequest;
  said?: Message;
  dialog?: OpenDialog;
  exception?: Exception;
  /** Names the element or the native dialog, as an expectation's finding does. */
  key?: string;
}

export interface Rule<ExcuseId extends string = string> {
  id: (typeof RULE_IDS)[number];
  code: Problem["code"];
  strength: Problem["strength"];
  find(hearing: Hearing): Suspect[];
  unless: ExcuseId[];
}

/** Turns a problem into a note. It is never weaker than a rule that it excuses. */
export interface Excuse {
  strength: Problem["strength"];
  /** Ends the sentence "This did not count, since…". */
  reason: string;
  /** The caller asked for it. It happened all the same, and the outcome says so. */
  isForeseen?: boolean;
  applies(suspect: Suspect, hearing: Hearing): boolean;
}
