// The waits between steps.

import { dismissBanners } from "../banners/banners.ts";
import { isNavigating, waitsForRelease } from "../page/tab.ts";
import { holds } from "../page/visit.ts";
import { finishOpenWork } from "../settle/open-work.ts";
import { listPending, pendingOutside, settle, stopIfStuck } from "../settle/settle.ts";
import type { Call } from "./call.ts";

/**
 * What a step waits for, after an earlier one has sent input. One that looks at the page waits until the page is done,
 * and one that leaves it also for a delayed save; an action waits for navigation and briefly for requests; a wait is the caller's own timing.
 */
export type Waits = "until done" | "until saved" | "briefly" | "for itself";

const LONGEST_REST_MS = 5000;
/** Long enough for an ordinary save, and short enough to go on to click Cancel on a slow one. */
const BETWEEN_ACTIONS_MS = 1500;

const hasArrived = ({ page }: Call): boolean => !isNavigating(page.tab) || waitsForRelease(page.journal);

export async function waitBefore(call: Call, waits: Waits): Promise<void> {
  const { page } = call;
  if (waits === "until done") await rest(call);
  else if (waits === "until saved") await restBeforeLeaving(call);
  else if (waits === "for itself") call.inputPending = false;
  else if (call.inputPending) {
    await holds(call, Date.now() + call.options.navigationTimeout, () => hasArrived(call) && !page.isOpeningTab);
    // A new page is a load: its controls do nothing until its scripts have run.
    if (page.tab.arrivedAt >= (call.lastInputAt ?? 0)) await rest(call);
    else if (page.journal.inputs.at(-1)?.commits)
      await holds(call, Date.now() + BETWEEN_ACTIONS_MS, () => !pendingOutside(call).some(({ decisive }) => decisive));
  }
}

/** The page's timers end with it, and one of them may be the save. */
export async function restBeforeLeaving(call: Call): Promise<void> {
  await rest(call);
  if (call.lastInputAt === undefined) return;
  const until = Date.now() + LONGEST_REST_MS;
  const { wrote } = await finishOpenWork(call, { since: Date.now(), until, isLastChance: true });
  if (wrote) await settle(call, until);
}

/** Waits for the outcome of the last input, unless somebody already has. */
export async function rest(call: Call): Promise<void> {
  if (!call.inputPending) return;
  const { page } = call;
  call.inputPending = false;
  await holds(call, Date.now() + call.options.navigationTimeout, () => hasArrived(call));
  if (waitsForRelease(page.journal)) return;
  const { pending } = await settle(call, Date.now() + LONGEST_REST_MS, call.options.waitUntil !== "auto");
  if (page.tab.error)
    page.journal.warn("navigation_failed", `A step led to a page that could not be opened (${page.tab.error}).`);
  if (pending.length === 0) return dismissBanners(call);
  page.journal.warn(
    "not_settled",
    `After step ${page.journal.step} the page was still waiting for ${listPending(pending)}.`,
  );
  await stopIfStuck(call);
}
