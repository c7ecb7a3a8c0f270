import { deadlineAt } from "../../contract/deadline.ts";
import type { BrowserTask, StepOutcome } from "../../contract/workers/browser-task.ts";
import type { EncodedImage, Workspace } from "../../contract/workers/work.ts";
import type { PaintedFrames } from "../capture/painted-frames.ts";
import { StepFailure } from "../page/visit.ts";
import type { Context, ContextVisit } from "../pool/context.ts";
import type { Recording } from "../record/recorder.ts";
import type { Earlier } from "../record/since-mark.ts";
import { type Lookahead, lookAhead } from "./lookahead.ts";

/** One task's steps being carried out on a page. */
export interface Call extends ContextVisit {
  task: BrowserTask;
  lookahead: Lookahead;
  workspace: Workspace;
  /** Screenshots that later steps may name. */
  named: Map<string, Buffer>;
  /** Input was sent, and nobody has waited for its outcome yet. */
  inputPending: boolean;
  lastInputAt?: number;
  /** The page just before the last input, where a later step will ask what changed. */
  baseline?: Baseline;
  /** On a live page that has been opened. */
  earlier?: Earlier;
  /** Its page options have been applied. */
  isSetUp?: boolean;
  /** Settles when the steps have stopped, which may be after the deadline. */
  stopped?: Promise<unknown>;
}

export interface Baseline {
  step: number;
  /** False for `navigate`, after which a change is measured from the page as loaded. */
  isAction: boolean;
  screen: EncodedImage;
  recording?: Recording;
  /** Running since before the input, so that even an instant change is there to be seen. */
  frames?: PaintedFrames;
}

export function callOn(context: Context, task: BrowserTask, workspace: Workspace): Call {
  const { page } = context;
  const lookahead = lookAhead(task);
  return {
    context,
    page,
    deadline: deadlineAt(workspace.deadline.at, AbortSignal.any([workspace.deadline.signal, page.broken])),
    options: task.page,
    gathersEvidence: lookahead.gathersEvidence,
    task,
    lookahead,
    workspace,
    named: new Map(),
    inputPending: false,
  };
}

export const closesAfter = ({ task, page }: Call): boolean => task.live === undefined && page.owner.mayInterrupt;

/** What a step adds to its outcome. */
export type Made = Pick<StepOutcome, "result" | "product" | "secret">;

/** An earlier screenshot by its name, or an image that came with the task. */
export function bytesOf({ task, named, workspace }: Call, reference: string): Promise<Buffer> {
  const source = task.images?.[reference];
  const own = named.get(reference);
  if (own) return Promise.resolve(own);
  if (source) return workspace.read(source);
  return Promise.reject(new StepFailure("not_found", `The screenshot ${reference} was not taken`));
}
