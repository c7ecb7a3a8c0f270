// The expectations about what the browser shows round the page: its address and its title.
import type { ExpectationOf } from "../../contract/browsing/expectations.ts";
import { textMatcher } from "../../text/match.ts";
import { shortUrl } from "../../text/short-url.ts";
import { matchesUrl } from "../../text/url-pattern.ts";
import type { Analysis } from "../analysis.ts";
import { quoted } from "../explain/wording.ts";
import type { CheckDetail } from "./detail.ts";
import { affirms } from "./mentions.ts";

export function findUrl({ url }: ExpectationOf<"url">, { before, after, loaded, navigations }: Analysis): CheckDetail {
  const heldBefore = matchesUrl(url, before.url);
  const unopened = navigations.at(-1)?.error !== undefined;
  const holds = matchesUrl(url, after.url);
  const lacksLastPart = !holds && url.endsWith("/*") && matchesUrl(url.slice(0, -1), after.url);
  const hint = lacksLastPart ? `, and /* requires more after the slash: ${url.slice(0, -2)}* would match` : "";
  return {
    holds: holds && !unopened,
    heldBefore,
    seenEarlier: heldBefore || [...navigations, ...(loaded ? [loaded] : [])].some((each) => matchesUrl(url, each.url)),
    actual: unopened
      ? `${shortUrl(after.url)} could not be opened`
      : `the page is at ${after.url.slice(0, 300)}${hint}`,
  };
}

export function findTitle({ text, regex }: ExpectationOf<"title">, { before, after, loaded }: Analysis): CheckDetail {
  const match = textMatcher(text, { regex });
  const heldBefore = affirms(before.title, match);
  return {
    holds: affirms(after.title, match),
    heldBefore,
    seenEarlier: heldBefore || affirms(loaded?.title ?? "", match),
    actual: `the title is ${quoted(after.title)}`,
  };
}
