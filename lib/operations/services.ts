import type { Deadline } from "../contract/deadline.ts";
import type { RecordedAction } from "../contract/resources/checks.ts";
import type { Report } from "../contract/resources/reports.ts";
import type { SavedState } from "../contract/resources/saved-state.ts";
import type { LiveTerms, SessionRequest } from "../contract/resources/sessions.ts";
import type { ImageReference } from "../contract/values.ts";
import type { BrowserResult, BrowserTask } from "../contract/workers/browser-task.ts";
import type { VisionResult, VisionTaskName, VisionTasks } from "../contract/workers/vision-task.ts";
import type { ImageSource, StoredImage } from "../contract/workers/work.ts";
import type { Secrets } from "../secrets/gather.ts";
import type { AuditFindings } from "../storage/audits.ts";
import type { SweepStore } from "../storage/sweeps.ts";

/**
 * What one call of one account works with. HTTP, jobs and MCP all hand this to the same operations. The call's
 * secrets are hidden for them: in what they answer, throw and give to `saveReport`.
 */
export interface Services {
  deadline: Deadline;
  /** Calls left this month, this one counted. */
  remainingCalls: number;
  /** Never retried: steps may have run. */
  browser(task: BrowserTask): Promise<BrowserResult>;
  vision<Name extends VisionTaskName>(name: Name, task: VisionTasks[Name]): Promise<VisionResult<Name>>;
  images: {
    /** Turns a caller's image reference into something a function can read. Errors name `field`. */
    resolve(reference: string, field: string): Promise<ImageSource>;
    /** The image with its signed link, and without `data`. */
    reference(image: Pick<StoredImage, "id" | "width" | "height">): ImageReference;
  };
  /** The signed link to a file that a page downloaded during this call. */
  linkToFile(id: string): string;
  /** The secrets that the call has met so far, in its browser tasks and its images' addresses. */
  secrets(): Secrets;
  /** Stores a report, lists it in the history, and answers with its id and its signed link. */
  saveReport(report: Report): Promise<{ reportId: string; reportUrl: string }>;
  /** Stores an audit's report, and answers with its signed link. */
  saveAudit(found: AuditFindings): Promise<string>;
  /** The account's own. It stores what it is given, secrets and all. */
  sweeps: SweepStore;
  /** Keeps what a call did in a session. It never throws: the steps have run, and their answer must get out. */
  saveAction?(sessionId: string, action: RecordedAction, reportId?: string): Promise<void>;
  /** Holds a session for the rest of the call: `not_found` if it is not this account's, `in_progress` if it is held. */
  openSession(id: string): Promise<OpenSession>;
  /** Answers with the id of a session that gives way to a new one, once its page has gone. */
  startSession(request: SessionRequest, how?: { opensTab: boolean }): Promise<string>;
  endSession(id: string): Promise<void>;
}

export interface OpenSession extends AsyncDisposable {
  state: SavedState;
  live?: LiveTerms;
  /** Past the size limit it keeps the earlier state, and answers `too_large`. */
  save(state: SavedState, page?: "kept" | "unopened"): Promise<"saved" | "too_large">;
  /** Records that the caller has been told that its page is gone, so that the next call opens another. */
  lose(): Promise<void>;
}
