// Applies a task's page options to a fresh context, and opens its source.

import type { BrowserTask } from "../../contract/browser-task.ts";
import { invalidRequest } from "../../contract/errors.ts";
import type { Step } from "../../contract/steps.ts";
import { DOCUMENT_ORIGIN } from "../../egress/proxy.ts";
import { emulate, screenOf } from "../open/emulation.ts";
import { restoreIdentity, usesStorage } from "../open/identity.ts";
import { intercept } from "../open/interception.ts";
import { openPage } from "../open/open-page.ts";
import { callInNewDocuments } from "../page/frames.ts";
import type { Call } from "../steps/call.ts";
import { checkKeys } from "../steps/keys.ts";
import { checkSelectors } from "./check-selectors.ts";

export async function prepareContext(call: Call): Promise<void> {
  const { page, options, task } = call;
  const target = targetOf(task);
  checkKeys(task);
  page.screen = screenOf(options, task.state?.screen);
  page.acceptsDialogs = options.dialogs === "accept";
  await Promise.all([
    checkSelectors(call),
    emulate(call),
    intercept(call, new URL(target).origin, usesStorage(options, task.state)),
    options.blockBanners && callInNewDocuments(page, "watchBanners"),
  ]);
  await restoreIdentity(call, task.state, target);
  if (options.injectCss || options.hideSelectors?.length)
    await callInNewDocuments(page, "clean", options.injectCss ?? "", options.hideSelectors ?? []);
}

/** The address whose origin gets the caller's headers and cookies. */
function targetOf({ page, state, steps }: BrowserTask): string {
  if (page.html !== undefined) return DOCUMENT_ORIGIN;
  const [firstUrl] = steps.flatMap((step) =>
    step.action === "navigate" && step.url.startsWith("http") ? step.url : [],
  );
  const target = page.url ?? (opensElsewhere(steps) ? firstUrl : (state?.url ?? firstUrl));
  if (target) return target;
  const why = state ? ", since this session has not been to a page yet" : " before a path can be followed";
  throw invalidRequest([{ path: "url", message: `is required${why}` }]);
}

const opensElsewhere = ([first]: Step[]): boolean => first?.action === "navigate" && first.url.startsWith("http");

/** Opens `url` or `html`, or a session's last page unless the steps begin by going elsewhere. */
export async function openSource(call: Call): Promise<void> {
  const { page, state, steps } = call.task;
  const [first] = steps;
  const resumed = opensElsewhere(steps) ? undefined : state?.url;
  const url = page.html === undefined ? (page.url ?? resumed) : call.context.proxy.serveDocument(page.html);
  if (url) await openPage(call, url, { ignoreTimers: first?.action === "wait_for_change" && !first.since });
}
