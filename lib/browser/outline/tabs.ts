import { shortUrl, withoutQuery } from "../../text/short-url.ts";
import { unlessGone } from "../cdp/commands.ts";
import type { Page } from "../page/page.ts";
import type { Tab } from "../page/tab.ts";
import { cutBetweenWords, quoted } from "./write.ts";

export interface TitledTab {
  tab: Tab;
  title: string;
}

const LONGEST_TITLE = 60;

/** In the order of their numbers. The browser knows the titles, so a tab that is busy holds nothing up. */
export async function titledTabs({ tabs }: Page): Promise<TitledTab[]> {
  const titled = tabs.map(async (tab) => {
    const { title = "", url = "" } = (await unlessGone(tab.session.send("Target.getTargetInfo")))?.targetInfo ?? {};
    // A page with no title is given its address for one, with the query and any secret in it.
    const isAddress = title.startsWith(URL.parse(url)?.host || url);
    return { tab, title: isAddress && /[/:]/.test(title) ? "" : title };
  });
  return (await Promise.all(titled)).sort((a, b) => a.tab.number - b.tab.number);
}

export function writeTabs(tabs: TitledTab[], current: Tab): string {
  const listed = tabs.map(({ tab, title }) => {
    const name = quoted(cutBetweenWords(title, LONGEST_TITLE) || shortUrl(withoutQuery(tab.url)));
    return `${tab.number} ${name}${tab === current ? " (current)" : ""}`;
  });
  return `tabs: ${listed.join(", ")}`;
}
