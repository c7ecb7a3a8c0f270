// One running Chromium: opening contexts in it, handing each new tab to its context, and telling whether it still answers.

import { join } from "node:path";
import type { EgressGuard } from "../../egress/guard.ts";
import { inBackground, LATE, unlessGone, within } from "../cdp/commands.ts";
import { removeFolder } from "../chromium/cache-folder.ts";
import { type Chromium, launchChromium } from "../chromium/launch.ts";
import type { ChromiumSettings } from "../chromium/settings.ts";
import { DEFAULT_SCREEN, sizeScreen } from "../page/screen.ts";
import { Context } from "./context.ts";

export interface Running {
  chromium: Chromium;
  contexts: Map<string, Context>;
}

const TICK_MS = 500;
const ANSWERS_WITHIN_MS = 5000;
/** Generous, since a new tab is a new process and the machine may be busy. */
const SLOWEST_MS = 20_000;

export async function startRunning(settings: ChromiumSettings): Promise<Running> {
  const chromium = await launchChromium(settings);
  const { connection } = chromium;
  const contexts = new Map<string, Context>();
  connection.on("Target.attachedToTarget", ({ sessionId, targetInfo }) => {
    const session = connection.session(sessionId);
    if (session) contexts.get(targetInfo.browserContextId ?? "")?.adopt(targetInfo, session);
  });
  connection.on("Target.detachedFromTarget", ({ targetId = "" }) => {
    for (const context of contexts.values()) context.forget(targetId);
  });
  void chromium.exited.then(() => {
    for (const context of contexts.values()) {
      context.break("The browser stopped during the call.");
      inBackground(context[Symbol.asyncDispose]());
    }
    contexts.clear();
  });
  const filter = [{ type: "page" }, { type: "shared_worker" }];
  const tabs = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter };
  await unlessGone(connection.send("Target.setAutoAttach", tabs));
  return { chromium, contexts };
}

export async function answers({ chromium }: Running): Promise<boolean> {
  const version = await whileAwake(ANSWERS_WITHIN_MS, unlessGone(chromium.connection.send("Browser.getVersion")));
  return version !== undefined && version !== LATE;
}

/** Undefined if Chromium has gone or hangs. */
export async function openContext(running: Running, guard: EgressGuard): Promise<Context | undefined> {
  const context = await unlessHung(running, unlessGone(createContext(running, guard)));
  return context === LATE ? undefined : context;
}

/** Kills a Chromium that cannot close a context, since its pages would otherwise run on. */
export async function closeContext(running: Running, context: Context): Promise<void> {
  running.contexts.delete(context.id);
  if ((await unlessHung(running, context[Symbol.asyncDispose]())) === LATE) await running.chromium.kill();
  if (context.page.downloadPlace) await removeFolder(context.page.downloadPlace.folder);
}

async function createContext({ chromium, contexts }: Running, guard: EgressGuard): Promise<Context> {
  const { connection, profile } = chromium;
  const context = await Context.create(connection, guard);
  const browserContextId = context.id;
  contexts.set(browserContextId, context);
  const folder = join(profile, "downloads", browserContextId);
  context.page.downloadPlace = { folder, browserContextId };
  const saving = { behavior: "allowAndName", downloadPath: folder, eventsEnabled: true } as const;
  await Promise.all([
    connection.send("Browser.setDownloadBehavior", { ...saving, browserContextId }),
    context.openFirstTab(),
  ]);
  await Promise.all(sizeScreen(context.page.tab, DEFAULT_SCREEN));
  return context;
}

/** Slow work is given longer, as long as Chromium answers anything at all. */
async function unlessHung<T>(running: Running, work: Promise<T>): Promise<T | typeof LATE> {
  const result = await whileAwake(TICK_MS * 2, work);
  return result === LATE && (await answers(running)) ? whileAwake(SLOWEST_MS, work) : result;
}

/** Counts time in short waits, since the hours that Lambda keeps us frozen are no fault of Chromium's. */
async function whileAwake<T>(ms: number, command: Promise<T>): Promise<T | typeof LATE> {
  for (let waited = 0; waited < ms; waited += TICK_MS) {
    const answer = await within(TICK_MS, command);
    if (answer !== LATE) return answer;
  }
  return LATE;
}
