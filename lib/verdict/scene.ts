// Evidence, with what every rule and expectation wants to know of it worked out once.
import type { Region } from "../contract/browsing/diff.ts";
import type { StepResult } from "../contract/browsing/sequence.ts";
import type { Evidence, PageRequest, Try } from "../contract/evidence.ts";
import { triesRepeated, withEarlier } from "./reading/earlier.ts";
import { type Message, messagesIn } from "./reading/messages.ts";
import { actionWrites } from "./reading/requests.ts";

export interface Scene extends Evidence {
  /** Where the after image differs from the before image. */
  regions: Region[];
  /** The step that stopped the others, if one did. */
  failedStep?: StepResult;
  /** The writes that are the action's own. */
  writes: PageRequest[];
  /** The failed tries of earlier calls that the steps repeat. */
  repeated: Try[];
  /** What the page has said since `setup` began. */
  messages: Message[];
}

export function sceneOf(recorded: Evidence, regions: Region[] = [], failedStep?: StepResult): Scene {
  const writes = actionWrites(recorded);
  const repeated = triesRepeated(recorded, writes);
  const evidence = withEarlier(recorded, repeated);
  return { ...evidence, regions, failedStep, writes, repeated, messages: messagesIn(evidence, writes) };
}
