// Evidence, with what every rule and expectation wants to know of it worked out once.
import type { Region } from "../contract/browsing/diff.ts";
import type { StepResult } from "../contract/browsing/sequence.ts";
import type { Evidence, Try } from "../contract/evidence.ts";
import { ledgerOf } from "../ledger/ledger.ts";
import { triesRepeated, withEarlier } from "./reading/earlier.ts";
import { type Message, messagesIn } from "./reading/messages.ts";
import type { Entered } from "./reading/requests.ts";

export interface Analysis extends Entered {
  /** Where the after image differs from the before image. */
  regions: Region[];
  /** The step that stopped the others, if one did. */
  failedStep?: StepResult;
  /** The failed tries of earlier calls that the steps repeat. */
  repeated: Try[];
  /** What the page has said since `setup` began. */
  messages: Message[];
}

export function analyse(recorded: Evidence, regions: Region[] = [], failedStep?: StepResult): Analysis {
  const ledger = ledgerOf({ ...recorded, pageUrl: recorded.after.url });
  const repeated = triesRepeated(recorded, ledger.writes);
  const evidence = { ...withEarlier(recorded, repeated), ...ledger };
  return { ...evidence, regions, failedStep, repeated, messages: messagesIn(evidence) };
}
