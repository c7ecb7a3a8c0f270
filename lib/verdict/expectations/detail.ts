import type { Look, Passage } from "../../contract/evidence.ts";
import type { Box } from "../../contract/values.ts";

/** What one expectation's subject turned out to be, before `not` is applied. */
export interface CheckDetail {
  holds: boolean;
  heldBefore: boolean;
  /** What was found, in words that can follow "but". */
  actual: string;
  boxes?: Box[];
  transient?: boolean;
  /** The subject showed at some earlier time in the call, so its absence now means something. */
  seenEarlier?: boolean;
  /** The page wrote it again because of the steps. */
  renewed?: boolean;
  /** Why it is no evidence of success, though it holds. */
  doubt?: string;
  /** The evidence cannot settle it either way. */
  unknown?: boolean;
  /** The text that satisfies it. */
  passages?: Passage[];
  /** Where the subject was in an earlier look. */
  locate?(look: Look): Passage[];
  /** The keys of the elements and dialogs that satisfy it. */
  keys?: string[];
}
