// Steps that move between pages, or about one.

import type { StepOf } from "../../contract/browsing/steps.ts";
import { BLANK_PATH } from "../open/interception.ts";
import { load, loadAgain } from "../open/navigate.ts";
import { finishOpening, openPage } from "../open/open-page.ts";
import { reread, topFrame } from "../page/frames.ts";
import { waitForElement } from "../page/locate.ts";
import { StepFailure } from "../page/visit.ts";
import type { Call } from "./call.ts";
import { beforeInput } from "./input.ts";
import { turnWheel } from "./pointer/wheel.ts";

export async function goTo({ url, timeout }: StepOf<"navigate">, call: Call, index: number): Promise<undefined> {
  const address = URL.parse(url, call.page.tab.url);
  if (!address?.protocol.startsWith("http"))
    throw new StepFailure("invalid_request", `${url} is a path, and no page is open to follow it from`);
  await travel(call, index, () => openPage(call, address.href, { timeout }));
}

export async function reload({ timeout }: StepOf<"reload">, call: Call, index: number): Promise<undefined> {
  await travel(call, index, async () => {
    await load(call, call.page.tab.url, { timeout }, () => loadAgain(call.page));
    await finishOpening(call);
  });
}

export async function back({ timeout }: StepOf<"back">, call: Call, index: number): Promise<undefined> {
  const { session } = call.page.tab;
  const { entries, currentIndex } = await session.send("Page.getNavigationHistory");
  const earlier = entries[currentIndex - 1];
  if (!earlier?.url.startsWith("http") || earlier.url.endsWith(BLANK_PATH))
    throw new StepFailure("navigation_failed", "There is no earlier page to go back to");
  await travel(call, index, async () => {
    await load(call, earlier.url, { timeout }, () =>
      session.send("Page.navigateToHistoryEntry", { entryId: earlier.id }),
    );
    await finishOpening(call);
  });
}

async function travel(call: Call, index: number, go: () => Promise<void>): Promise<void> {
  await beforeInput(call, { step: index, commits: false });
  // Outside a verification a new page is a plain load, with nothing to attribute to an action.
  if (!call.task.verify) call.page.journal.actionAt = undefined;
  await go();
  call.inputPending = false;
}

export async function scroll(step: StepOf<"scroll">, call: Call, index: number): Promise<undefined> {
  const { selector, nth, x, y, timeout } = step;
  if ((step.dx ?? step.dy) !== undefined) return turnWheel(step, call, index);
  const match =
    selector === undefined
      ? undefined
      : await waitForElement(call, { selector, nth, timeout }, 1, async (found) => found);
  await beforeInput(call, { step: index, commits: false });
  if (!match) await reread(call, async () => (await topFrame(call)).call("scrollToPoint", x, y));
  else if ((x ?? y) === undefined) await match.placed.frame.call("scrollToElement", match.id, false);
  else await match.placed.frame.call("scrollToPoint", x, y, match.id);
}
