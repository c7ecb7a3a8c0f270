import { remainingMs } from "../../contract/deadline.ts";
import type { StepOutcome } from "../../contract/workers/browser-task.ts";
import type { StoredImage, Workspace } from "../../contract/workers/work.ts";
import { LATE, within } from "../cdp/commands.ts";
import { reread, topFrame } from "../page/frames.ts";
import type { Visit } from "../page/visit.ts";
import { stopIfStuck } from "../settle/settle.ts";
import { keepInline } from "./keep.ts";
import { shoot } from "./shoot.ts";

const LONGEST_MS = 4000;

/** The page with the error written across its top. A page that no longer draws gives a warning instead. */
export async function screenshotOfFailure(
  visit: Visit,
  workspace: Workspace,
  { step_index, action, error }: StepOutcome,
): Promise<StoredImage | undefined> {
  const take = async () => {
    await stopIfStuck(visit);
    await reread(visit, async () =>
      (await topFrame(visit)).call("showNotice", `Step ${step_index} (${action}) failed: ${error}`),
    );
    return shoot(visit);
  };
  const shot = await within(Math.min(LONGEST_MS, remainingMs(visit.deadline) - 100), take());
  if (shot !== LATE) return keepInline(workspace, shot.image);
  visit.page.journal.warn("no_failure_picture", "The page could not be drawn after the step failed.");
  return undefined;
}
