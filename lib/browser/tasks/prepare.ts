// Applies a task's page options to its context, and opens its source.

import type { Step } from "../../contract/browsing/steps.ts";
import { invalidRequest } from "../../contract/errors.ts";
import type { BrowserTask } from "../../contract/workers/browser-task.ts";
import { DOCUMENT_ORIGIN } from "../../egress/proxy.ts";
import { lendClipboard } from "../open/clipboard.ts";
import { emulate, screenOf } from "../open/emulation.ts";
import { restoreIdentity, usesStorage } from "../open/identity.ts";
import { intercept } from "../open/interception.ts";
import { finishOpening, openPage } from "../open/open-page.ts";
import { prepareWindow } from "../open/window.ts";
import { callInNewDocuments, inEveryFrame } from "../page/frames.ts";
import type { Call } from "../steps/call.ts";
import { concealVariables } from "../steps/fields/variables.ts";
import { checkKeys } from "../steps/keys.ts";
import { keepDrawings } from "../steps/pdf.ts";
import { checkSelectors } from "./check-selectors.ts";

export async function prepareContext(call: Call): Promise<void> {
  const { page, options, task, earlier } = call;
  const target = targetOf(task, earlier?.keepsPage ? page.tab.url : undefined);
  checkKeys(task);
  page.acceptsDialogs = options.dialogs === "accept";
  page.promptText = options.promptText;
  const prints = !earlier && page.owner.mayEmulate && task.steps.some(({ action }) => action === "pdf");
  const isSetUp = earlier?.setUpWith === settingsOf(task);
  await Promise.all([checkSelectors(call), isSetUp || setUp(call, target), prints && keepDrawings(call)]);
  // A live page has its session's cookies and storage already.
  await restoreIdentity(call, earlier ? undefined : task.state, target, earlier !== undefined);
  const styles = [options.injectCss ?? "", options.hideSelectors ?? []] as const;
  if (!isSetUp && (options.injectCss ?? options.hideSelectors) !== undefined) {
    await callInNewDocuments(page, "clean", ...styles);
    if (earlier?.keepsPage) await inEveryFrame(call, (frame) => frame.call("clean", ...styles));
  }
  await concealVariables(call);
  call.isSetUp = true;
}

/** All that a live page is set up with. */
export const settingsOf = ({ state }: BrowserTask): string =>
  JSON.stringify([state?.screen, state?.options, state?.headersOrigin]);

function setUp(call: Call, target: string): Promise<unknown> {
  const { page, options, task } = call;
  page.screen = screenOf(options, task.state?.screen);
  return Promise.all([
    emulate(call),
    // A person pastes from the machine's own clipboard.
    options.headed ? prepareWindow(call) : lendClipboard(page),
    intercept(call, task.state?.headersOrigin ?? new URL(target).origin, usesStorage(options, task.state)),
    options.blockBanners && callInNewDocuments(page, "watchBanners"),
  ]);
}

/** The address whose origin gets the caller's headers and cookies. `here` is a live page's current URL. */
export function targetOf({ page, state, steps, sweep }: BrowserTask, here?: string): string {
  if (page.html !== undefined) return DOCUMENT_ORIGIN;
  const [firstUrl] = steps.flatMap((step) =>
    step.action === "navigate" && step.url.startsWith("http") ? step.url : [],
  );
  const target =
    page.url ?? sweep?.targets[0]?.url ?? (opensElsewhere(steps) ? firstUrl : (here ?? state?.url ?? firstUrl));
  if (target) return target;
  const why = state ? ", since this session has not been to a page yet" : " before a path can be followed";
  throw invalidRequest([{ path: "url", message: `is required${why}` }]);
}

const opensElsewhere = ([first]: Step[]): boolean => first?.action === "navigate" && first.url.startsWith("http");

/** Opens `url` or `html`, or a session's last page unless the steps begin by going elsewhere. */
export async function openSource(call: Call): Promise<void> {
  const { page, state, steps } = call.task;
  if (call.earlier?.keepsPage) return opensElsewhere(steps) ? undefined : finishOpening(call);
  const [first] = steps;
  const resumed = opensElsewhere(steps) ? undefined : state?.url;
  const url = page.html === undefined ? (page.url ?? resumed) : call.context.proxy.serveDocument(page.html);
  if (url) await openPage(call, url, { ignoreTimers: first?.action === "wait_for_change" && !first.since });
}
