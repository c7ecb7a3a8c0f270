import type { StepOf } from "../../contract/browsing/steps.ts";
import { type TitledTab, titledTabs, writeTabs } from "../outline/tabs.ts";
import { countdown } from "../page/locate.ts";
import { isNavigating } from "../page/tab.ts";
import { StepFailure } from "../page/visit.ts";
import type { Call } from "./call.ts";
import { beforeInput } from "./input.ts";

const POLL_MS = 50;

export async function turnToTab(step: StepOf<"tab">, call: Call, index: number): Promise<undefined> {
  const { page } = call;
  // The tab may be about to open, or to get its title.
  for (const left = countdown(step); ; await page.journal.news(POLL_MS)) {
    call.deadline.signal.throwIfAborted();
    const tabs = await titledTabs(page);
    const [meant, another] = tabsNamed(tabs, String(step.tab));
    if (meant && !another) {
      await beforeInput(call, { step: index, commits: false });
      page.turnTo(meant.tab);
      return show(call);
    }
    const asked = `${JSON.stringify(step.tab)}. ${writeTabs(tabs, page.tab)}`;
    if (another) throw new StepFailure("ambiguous_selector", `Several tabs fit ${asked}`);
    if (left() === 0) throw new StepFailure("not_found", `No tab fits ${asked}`);
  }
}

/** By number, then by the whole title, then by words of the title, and last by those of the address too. */
function tabsNamed(tabs: TitledTab[], given: string): TitledTab[] {
  const wanted = given.normalize().toLowerCase();
  const hasWords = (text: string) => wanted.split(/\s+/).every((word) => text.normalize().toLowerCase().includes(word));
  // A small number is never looked for in addresses, where the port or an id would fit it.
  const ways: ((each: TitledTab) => boolean)[] = /^\d\d?$/.test(given)
    ? [({ tab }) => tab.number === Number(given)]
    : [
        ({ title }) => title.normalize().toLowerCase() === wanted,
        ({ title }) => hasWords(title),
        ({ title, tab }) => hasWords(`${title} ${tab.url}`),
      ];
  return ways.map((fits) => tabs.filter(fits)).find(({ length }) => length > 0) ?? [];
}

export async function closeTab(_: StepOf<"close_tab">, call: Call, index: number): Promise<undefined> {
  const { page } = call;
  if (page.tabs.length === 1)
    throw new StepFailure("not_actionable", "This is the only tab: close the session instead");
  await beforeInput(call, { step: index, commits: false });
  await page.closeTab(page.tab);
  await show(call);
}

/** A browser with windows draws only the tab in front. */
async function show({ page: { tab } }: Call): Promise<undefined> {
  if (!isNavigating(tab)) await tab.session.send("Page.bringToFront");
}
